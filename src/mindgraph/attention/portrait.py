"""The person's lasting facts and preferences, as text to edit and paste into any chat tool."""

import re
from dataclasses import dataclass

from mindgraph.attention.framing import Section, as_line, fit, lay_out
from mindgraph.model.memories import Kind, Memory
from mindgraph.sources.text import INJECTED_TAG
from mindgraph.store import Store
from mindgraph.store.candidates import Candidates
from mindgraph.store.sighted import View

_CANDIDATES = 300  # of each sort
_LONGEST_LINE = 240
_OWN_VOICE = re.compile(r"\b(?:I|my|me)\b", re.IGNORECASE)
_WHO_I_AM = re.compile(
    r"\bmy (?:name|job|role|wife|husband|partner|son|daughter|kids|children|pronouns|time ?zone)\b|"
    r"\ballergic\b|"
    r"\bI (?:live|work (?:as|at|for|in)|speak|was born|study|teach|(?:have )?moved to)\b|"
    r"\bI(?:['’]?m| am) (?:an? |based |from |\d|\w+(?:arian|gan)\b)",
    re.IGNORECASE,
)
_HOW_TO_HELP = re.compile(
    r"^(?:please )?(?:always|never|don['’]?t)\b|^I (?:prefer|always|never)\b|\b(?:answers?|repl(?:y|ies))\b",
    re.IGNORECASE,
)
_PASSING = re.compile(
    r"(?:\b(?:am|is|are)|['’](?:m|re)) \w+ing\b|\b(?:will|(?:this|next|last) (?:week|month|year)|tomorrow)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Portrait:
    text: str
    memories: list[Memory]


def portray(store: Store, view: View, *, budget: int) -> Portrait:
    """Disputed memories are left out, since pasted text cannot be corrected later."""
    candidates = store.table(Candidates)
    ids = candidates.lasting(view, most=_CANDIDATES)
    disputed = candidates.disputed(ids, view)
    memories = sorted((m for m in store.memories.get(ids).values() if m.id not in disputed), key=_standing)
    own = [memory for memory in memories if view.project and memory.project == view.project]
    general = [memory for memory in memories if not view.project or memory.project != view.project]
    parts = [
        ("About me:", [m for m in general if m.kind in (Kind.FACT, Kind.DECISION)], 0.12 if own else 0.5),
        ("My preferences:", [m for m in general if _is_preference(m)], 0.13 if own else 0.5),
    ]
    if view.project:
        name = as_line(store.projects.all()[view.project].name, _LONGEST_LINE // 4)
        parts[:0] = [
            (f"About {name}:", [m for m in own if not _is_preference(m)], 0.5),
            (f"Preferences and rules in {name}:", [m for m in own if _is_preference(m)], 0.25),
        ]
    sections = [
        Section(heading, [f"- {as_line(memory.text, _LONGEST_LINE)}" for memory in found], share)
        for heading, found, share in parts
    ]
    # The frame keeps a pasted portrait from being remembered again when that chat is imported.
    head, tail = f"<{INJECTED_TAG}>\nBackground about me, as of {view.at.date()}.\n", f"</{INJECTED_TAG}>"
    kept = fit(sections, budget - len(head) - len(tail))
    shown = [found[at] for (_, found, _), chosen in zip(parts, kept, strict=True) for at in chosen]
    return Portrait(head + (lay_out(sections, kept) or "\nNothing is known yet.\n") + tail, shown)


def _is_preference(memory: Memory) -> bool:
    return memory.kind in (Kind.PREFERENCE, Kind.PRINCIPLE)


def is_about_helping(memory: Memory) -> bool:
    """Whether it tells an assistant how to behave, wherever it works."""
    return _is_preference(memory) and bool(_HOW_TO_HELP.search(memory.text))


def _standing(memory: Memory) -> tuple[bool, float, str]:
    """Time plays no part: where someone lives matters as much after a year."""
    is_telling = is_about_helping(memory) or bool(_WHO_I_AM.search(memory.text))
    worth = memory.signal + 0.1 * min(memory.mentions - 1, 3) + 0.5 * is_telling
    worth -= 0.3 * bool(_PASSING.search(memory.text))
    worth += 0.1 * bool(_OWN_VOICE.search(memory.text)) + 0.1 * (memory.project is None)
    return not memory.pinned, -worth, memory.id

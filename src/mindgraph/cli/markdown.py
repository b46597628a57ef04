"""An export's records as Markdown, for reading. Stored text is escaped or fenced: it is never markup."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from mindgraph.cli.root import Json
from mindgraph.cli.terminal import plain

_MARKUP = re.compile(r"([\\`*_\[\]<>#|~&!])")
_HANDOFF_LISTS = {"key_decisions": "Decided", "open_questions": "Open", "next_actions": "Next"}


def markdown(records: Iterable[Json]) -> Iterator[str]:
    """Conversations pass straight through. The rest is gathered by project."""
    gathered: dict[str, dict[str, list[str]]] = {record_type: defaultdict(list) for record_type in _SECTIONS}
    heading = iter(["# Conversations"])  # only if there are any
    for record in records:
        if record["type"] == "conversation":
            yield from heading
            yield f"\n## {_inline(record['title'] or 'Untitled')}\n"
            yield _inline(", ".join(filter(None, (record["source"], record["project"]))))
        elif record["type"] == "message":
            fence = "`" * max(3, max(map(len, re.findall("`+", record["text"])), default=0) + 1)
            yield f"\n**{_inline(record.get('speaker') or record['role'])}**, {record['at']}\n"
            yield f"{fence}text\n{plain(record['text'])}\n{fence}"
        elif record["type"] in _SECTIONS:
            gathered[record["type"]][record["project"] or "General"].append(
                _SECTIONS[record["type"]][1](record)
            )
    for record_type, (title, _) in _SECTIONS.items():
        if gathered[record_type]:
            yield f"\n# {title}"
        for project, lines in sorted(gathered[record_type].items()):
            yield f"\n## {_inline(project)}\n"
            yield from lines


def _inline(text: str) -> str:
    return _MARKUP.sub(r"\\\1", plain(" ".join(text.split())))


def _memory(record: Json) -> str:
    end = f" to {record['valid_to'][:10]}, {record['ending']}" if record["valid_to"] else ""
    return f"- {record['valid_from'][:10]}{end}: {_inline(record['text'])} ({record['kind']})"


def _directive(record: Json) -> str:
    state = ", retired" if record["retired_at"] else ", superseded" if record["superseded_by"] else ""
    return f"- Since {record['since'][:10]}{state}: {_inline(record['text'])}"


def _entry(record: Json) -> str:
    return f"- {record['at'][:10]}, {record['result']}: {_inline(record['lesson'])}"


def _handoff(record: Json) -> str:
    items = (
        f"  - {label}: {_inline(item)}" for name, label in _HANDOFF_LISTS.items() for item in record[name]
    )
    return "\n".join([f"- {record['at'][:10]}: {_inline(record['active_work'])}", *items])


_SECTIONS: dict[str, tuple[str, Callable[[Json], str]]] = {
    "memory": ("Memories", _memory),
    "directive": ("Directives", _directive),
    "entry": ("Wins and mistakes", _entry),
    "handoff": ("Handoffs", _handoff),
}

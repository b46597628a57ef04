"""Fitting lines of stored text into a budget, inside a frame that they cannot close."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from mindgraph.model.ids import SHORT_ID_LENGTH
from mindgraph.sources.text import INJECTED_TAG

_JOINERS = "\u200c\u200d"  # part of the spelling in some scripts
_TAG = re.compile(rf"[<＜﹤](?=[\s/\\]*(?:{INJECTED_TAG}|system|/))|[<＜﹤](?=\s*/)", re.IGNORECASE)
_HASH = re.compile(r"[0-9a-f]{16}")
_LONGEST_ID = 80


@dataclass(frozen=True, slots=True)
class Section:
    heading: str
    lines: Sequence[str]  # the most important first
    share: float  # of the budget, which it gets before any section gets more


def as_line(text: str, longest: int) -> str:
    """Stored text as one line with nothing invisible in it, which opens and closes no frame."""
    line = " ".join(text[: longest * 4].split())
    if not line.isprintable():
        line = "".join(c for c in line if unicodedata.category(c) not in ("Cc", "Cf", "Cs") or c in _JOINERS)
    line = _TAG.sub("‹", line)
    if len(line) <= longest:
        return line
    cut = line[: longest - 1]
    return (cut.rpartition(" ")[0] if " " in cut[-20:] else cut) + "…"


def short_id(record_id: str) -> str:
    """Ids that came from an imported file need not differ in their first characters."""
    return record_id[:SHORT_ID_LENGTH] if _HASH.fullmatch(record_id) else as_line(record_id, _LONGEST_ID)


def fit(sections: Sequence[Section], budget: int) -> list[list[int]]:
    """Which lines of each section to keep, so that `lay_out` gives at most `budget` characters."""
    kept: list[list[int]] = [[] for _ in sections]
    left = budget
    for is_first_round in (True, False):
        for section, chosen in zip(sections, kept, strict=True):
            allowed = min(left, int(budget * section.share)) if is_first_round else left
            for number, line in enumerate(section.lines):
                cost = len(line) + 1 + (0 if chosen else len(section.heading) + 2)
                # A section's first line may take more than its share, or a small budget would lose it.
                if number not in chosen and cost <= (allowed if chosen else left):
                    chosen.append(number)
                    allowed, left = allowed - cost, left - cost
    return [sorted(chosen) for chosen in kept]


def lay_out(sections: Sequence[Section], kept: Sequence[Sequence[int]]) -> str:
    """Each section follows a blank line, and the whole ends with a line break."""
    return "".join(
        f"\n{section.heading}\n" + "".join(f"{section.lines[number]}\n" for number in chosen)
        for section, chosen in zip(sections, kept, strict=True)
        if chosen
    )

"""Groups the ledger's entries into patterns: by the identifier given, or else by meaning.

Entries are taken in the order in which they were said, so the order of storing them does not matter.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from mindgraph.attention.ledger_stance import Stance, are_opposed, differ_in_one_part, stance
from mindgraph.distill.wording import words
from mindgraph.language.english import is_english
from mindgraph.model.ids import content_id
from mindgraph.model.ledger import Entry, Result
from mindgraph.model.vectors import DIMENSIONS

_ALIKE = 0.62
_TERSE = 2  # with so few terms, likeness is all in the frame: "use pnpm" is close to "use yarn"
_SHARED = 0.4  # of the shorter one's terms
_CANDIDATES = 12
_BLOCK = 256

_is_english = lru_cache(8192)(is_english)  # every lesson is met again at each grouping


@dataclass(eq=False)
class _Pattern:
    entries: list[Entry] = field(default_factory=list)
    stances: set[Stance] = field(default_factory=set)

    def admits(self, new: Stance) -> bool:
        if any(are_opposed(new, known) for known in self.stances):
            return False
        is_contained = any(known.terms <= new.terms or new.terms <= known.terms for known in self.stances)
        return is_contained or not any(differ_in_one_part(new, known) for known in self.stances)


def stance_of(entry: Entry) -> Stance:
    return stance(entry.lesson, of_mistake=entry.result is Result.MISTAKE)


def group_entries(entries: Sequence[Entry], vectors: Mapping[str, NDArray[np.int8]]) -> dict[str, str]:
    """Each entry's pattern. An entry without a vector joins those with the same terms only."""
    # Those with an identifier go first, so that the others can join them. Two identifiers never join.
    ordered = sorted(entries, key=lambda entry: (not entry.pattern, entry.at, entry.id))
    named: dict[str, _Pattern] = defaultdict(_Pattern)
    worded: dict[Stance | str, _Pattern] = {}
    sided: dict[tuple[bool, frozenset[str]], dict[Stance, _Pattern]] = defaultdict(dict)
    patterns: list[_Pattern] = []
    for entry, nearest in zip(ordered, _nearest_before(ordered, vectors), strict=True):
        own = stance_of(entry)
        # The rules that tell opposites apart know English alone.
        is_understood = bool(own.terms) and _is_english(entry.lesson)
        wording = own if is_understood else " ".join(words(entry.lesson)) or entry.lesson
        pattern = named[_identifier(entry.pattern)] if entry.pattern else worded.get(wording)
        if pattern is None and is_understood:
            candidates = [*sided[True, own.wanted].values()]
            candidates += [patterns[n] for n in nearest if _agree(own, stance_of(ordered[n]))]
            # "Don't use npm" goes with "use pnpm, not npm", but that does not go with "use bun, not npm".
            candidates += [
                p for other, p in sided[False, own.ruled_out].items() if not (own.wanted and other.wanted)
            ]
            pattern = next((p for p in dict.fromkeys(candidates) if p.admits(own)), None)
        pattern = pattern or _Pattern()
        pattern.entries.append(entry)
        pattern.stances.add(own)
        patterns.append(pattern)
        worded.setdefault(wording, pattern)
        for side in ((True, own.wanted), (False, own.ruled_out)):
            if side[1] and is_understood:
                sided[side].setdefault(own, pattern)
    ids = {p: content_id("directive", min((e.at, e.id) for e in p.entries)[1]) for p in set(patterns)}
    return {entry.id: ids[pattern] for entry, pattern in zip(ordered, patterns, strict=True)}


def _identifier(given: str) -> str:
    return " ".join(re.findall(r"[^\W_]+[+#]*", given.casefold())) or given


def _agree(a: Stance, b: Stance) -> bool:
    """Given that they are close in meaning."""
    shared, fewest = len(a.terms & b.terms), min(len(a.terms), len(b.terms))
    return shared == fewest > 0 if fewest <= _TERSE else shared >= max(_TERSE, _SHARED * fewest)


def _nearest_before(entries: Sequence[Entry], vectors: Mapping[str, NDArray[np.int8]]) -> Iterator[list[int]]:
    """For each entry, the places of the earlier ones that are alike, the most alike first."""
    matrix = np.zeros((len(entries), DIMENSIONS), np.float32)  # whole numbers, whose products are exact
    for row, entry in zip(matrix, entries, strict=True):
        row[:] = vectors.get(entry.id, 0)
    lengths = np.maximum(np.linalg.norm(matrix, axis=1), 1)
    for start in range(0, len(entries), _BLOCK):
        end = start + _BLOCK
        block = matrix[start:end] @ matrix[:end].T / np.outer(lengths[start:end], lengths[:end])
        for place, similarity in enumerate(block, start):
            alike = np.flatnonzero(similarity[:place] >= _ALIKE)
            yield alike[np.argsort(-similarity[alike], kind="stable")[:_CANDIDATES]].tolist()

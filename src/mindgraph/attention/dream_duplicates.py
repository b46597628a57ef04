"""Which current memories say the same thing. A wrong union hides a true memory, so doubt keeps them apart."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from mindgraph.attention.ledger_stance import are_opposed, stance, stems
from mindgraph.distill.neighbours import tie_break
from mindgraph.distill.wording import are_identical, differ_in_substance, words
from mindgraph.language.english import is_english
from mindgraph.language.judge import Judge
from mindgraph.model.memories import Kind, Relation
from mindgraph.search.english import STOP_WORDS
from mindgraph.store import Store
from mindgraph.store.dreams import Dreams, Outline

_CLOSE = 0.85
_JUDGED_SAME = 0.5  # lower than the judge needs alone, since the vectors and the words must agree too
_SHARED_TERMS = 0.6
_FILLER = frozenset(
    ["a", "an", "the", "that", "really", "actually", "basically", "btw", "fyi", "also", "please"]
)
_SPELLED_OUT = {"n't": " not", "'m": " am", "'re": " are", "'ve": " have", "'ll": " will"}
_CONTRACTION = re.compile("|".join(_SPELLED_OUT))
# Small words that search ignores and that change what is claimed. Words of one group count as the same.
_TELLING = (
    "was were had did used|will going|might may could maybe|if unless|only|some sometimes|he him his|she her|"
    "they them their|you your|from|over|under|by|or|before|after|first|want wants|need needs"
)
_FRAMING = stems("call name happen take place")
_NAME_OR_NUMBER = re.compile(r"\b[A-Z0-9]\w*")
_TELLING_GROUPS = [frozenset(group.split()) for group in _TELLING.split("|")]


@dataclass(eq=False)
class _Union:
    first: Outline
    members: set[str] = field(default_factory=set)
    spared: bool = False


def find_duplicates(store: Store, memories: Mapping[str, Outline], judge: Judge | None) -> dict[str, str]:
    """Each memory that repeats an earlier one, with the earliest that it repeats."""
    dreams = store.table(Dreams)
    pairs = [
        (a, b)
        for a, b in dreams.close_pairs(_CLOSE)
        if a in memories and b in memories and _are_comparable(memories[a], memories[b])
    ]
    ids = {end for pair in pairs for end in pair}
    texts = {key: memory.text for key, memory in store.memories.get(ids).items()}
    vectors = store.statement_vectors.get(ids)
    apart = defaultdict(set)
    for a, b in dreams.kept_apart():
        apart[a].add(b)
        apart[b].add(a)

    def order(key: str) -> tuple[int, int]:
        return memories[key].first_said, tie_break(key)

    unions = {key: _Union(memories[key], {key}, memories[key].spared) for key in texts if key in vectors}
    pairs = sorted((p for p in pairs if unions.keys() >= set(p)), key=lambda p: sorted(map(order, p))[::-1])
    tried, has_changed = set(), True
    while has_changed:  # a union brings new pairs together, which a second dream would otherwise find
        has_changed = False
        for pair in pairs:
            old, new = sorted((unions[end] for end in pair), key=lambda union: order(union.first.id))
            kept, gone = old.first.id, new.first.id
            if old is new or (kept, gone) in tried or (old.spared and new.spared):
                continue
            tried.add((kept, gone))
            if (
                all(apart[member].isdisjoint(old.members) for member in new.members)
                and _cosine(vectors[kept][0], vectors[gone][0]) >= _CLOSE
                and say_the_same(texts[kept], texts[gone], judge)
            ):
                old.members |= new.members
                old.spared |= new.spared
                unions.update(dict.fromkeys(new.members, old))
                has_changed = True
    return {key: unions[key].first.id for key in sorted(unions, key=order) if unions[key].first.id != key}


def _are_comparable(a: Outline, b: Outline) -> bool:
    def setting(memory: Outline) -> tuple[object, ...]:
        return memory.project, memory.scope, memory.voice, memory.will_end, memory.kind is Kind.TASK

    return setting(a) == setting(b) and not (a.curated or b.curated or a.disputed or b.disputed)


def _cosine(a: NDArray[np.int8], b: NDArray[np.int8]) -> float:
    x, y = a.astype(np.float32), b.astype(np.float32)
    return float(x @ y / max(float(np.linalg.norm(x) * np.linalg.norm(y)), 1))


def say_the_same(kept: str, gone: str, judge: Judge | None) -> bool:
    """Whether the words of `kept` can stand for both, given that their vectors are close."""
    if are_identical(kept, gone):
        return True
    if differ_in_substance(kept, gone) or _signs(kept) != _signs(gone):
        return False
    if _plain_words(kept) == _plain_words(gone):
        return True
    if not (judge and is_english(kept) and is_english(gone)) or _are_unlike(kept, gone):
        return False
    return all(
        chances[Relation.SAME] >= _JUDGED_SAME for chances in judge.judge([(kept, gone), (gone, kept)])
    )


def _signs(text: str) -> list[str]:
    return sorted(re.findall(r"[<>=≠≤≥%$€£¥+#?]|(?<!\w)-(?=\w)", text))


def _plain_words(text: str) -> list[str]:
    spelled = _CONTRACTION.sub(lambda found: _SPELLED_OUT[found[0]], text.replace("’", "'"))
    return [word for word in words(spelled) if word not in _FILLER]


def _are_unlike(kept: str, gone: str) -> bool:
    first, second = (
        [word.removesuffix("'s") for word in _plain_words(text) if word not in ("is", "are")]
        for text in (kept, gone)
    )
    a, b = (stems(" ".join(each)) - _FRAMING for each in (first, second))
    names = {word.casefold() for word in _NAME_OR_NUMBER.findall(f"{kept} {gone}")} - STOP_WORDS
    return (
        bool(b - a)  # it would lose what only the later one says
        or len(b) < _SHARED_TERMS * len(a)
        or are_opposed(stance(kept), stance(gone))
        or any(group.isdisjoint(first) != group.isdisjoint(second) for group in _TELLING_GROUPS)
        or _are_swapped(first, second, names)
    )


def _are_swapped(first: list[str], second: list[str], names: set[str]) -> bool:
    """A phrase may move from one end to the other, but Ana reporting to Ben is not Ben reporting to Ana."""
    shared = names & set(first) & set(second)
    if [word for word in first if word in shared] != [word for word in second if word in shared]:
        return True
    is_rotated = any(first[n:] + first[:n] == second for n in range(len(first)))
    return sorted(first) == sorted(second) and not is_rotated

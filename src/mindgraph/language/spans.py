"""From the gate's odds for each word to whole spans, which begin and end where clauses do."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

_MID_CLAUSE = 10.0  # the log-odds that a boundary must gain to fall inside a clause
_ANY_SPAN = 0.5
_KEEPING = 0.8  # log-odds in favour of each word, since a clipped memory is worse than a wordy one

_JOINTS = "and but so because cos since as though tho btw fyi also anyway pls please lol"
_BEFORE_CLAUSE = frozenset(f"{_JOINTS} that when if out ok oh yeah remember mind given".split())
_CLAUSE_OPENERS = frozenset(["i", "im", "i'm", "ive", "i've", "we", "we're", "we've", "my", "our"])
_AFTER_CLAUSE = frozenset(f"{_JOINTS} how what whats what's which where why can could should any".split())
_NEVER_FIRST = frozenset(["who", "which", "of", "to", "or", "until", "unless", "except", "than", "not"])

_OUTSIDE, _BEGIN, _INSIDE = range(3)


def best_spans(words: Sequence[str], odds: NDArray[np.float32]) -> list[slice]:
    """`odds` has a row for each word: outside a span, beginning one, inside one. Viterbi's algorithm."""
    words = [word.lower().replace("’", "'") for word in words]
    gains = (np.log(odds + 1e-4) + np.array([0, _KEEPING, _KEEPING])).tolist()
    paths: list[tuple[float, list[int]]] = [(0.0, []), (-np.inf, []), (-np.inf, [])]
    for number, gain in enumerate(gains):
        before, word = words[number - 1] if number else ".", words[number]
        opening, closing = _opening_cost(before, word), _closing_cost(before, word)
        # To each state from each: no span is one word long, and none starts without its beginning.
        costs = ((0, np.inf, closing), (opening, np.inf, opening + closing), (np.inf, 0, 0))
        arrivals = [
            max((total - cost, path) for (total, path), cost in zip(paths, row, strict=True)) for row in costs
        ]
        paths = [(total + gain[state], [*path, state]) for state, (total, path) in enumerate(arrivals)]
    states = [*max(paths[_OUTSIDE], paths[_INSIDE])[1], _OUTSIDE]
    starts = [number for number, state in enumerate(states) if state == _BEGIN]
    return [
        slice(start, next(n for n in range(start + 1, len(states)) if states[n] != _INSIDE))
        for start in starts
    ]


def _is_punctuation(word: str) -> bool:
    return word in '.,;:!?()[]—–-"“”…*•'


def _opening_cost(before: str, word: str) -> float:
    if word in _NEVER_FIRST and before != ".":
        return _ANY_SPAN + 2 * _MID_CLAUSE
    is_natural = _is_punctuation(before) or before in _BEFORE_CLAUSE or word in _CLAUSE_OPENERS
    return _ANY_SPAN + (0 if is_natural else _MID_CLAUSE)


def _closing_cost(before: str, word: str) -> float:
    return 0 if _is_punctuation(word) or _is_punctuation(before) or word in _AFTER_CLAUSE else _MID_CLAUSE

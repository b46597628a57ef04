"""Arrays that one thread appends to while others read."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

Numbers = NDArray[Any]  # of rows or passages
Scores = NDArray[np.floating[Any]]

_AT_ONCE = 1_024


class Column:
    """`values` is replaced whole on each append, so a reader never sees it half filled."""

    def __init__(self, dtype: DTypeLike) -> None:
        self._room: NDArray[Any] = np.empty(0, dtype)
        self.values = self._room

    def extend(self, values: ArrayLike) -> None:
        added = np.asarray(values, self._room.dtype)
        start, end = len(self.values), len(self.values) + len(added)
        if end > len(self._room):
            self._room = np.empty(end * 3 // 2, self._room.dtype)
            self._room[:start] = self.values
        self._room[start:end] = added
        self.values = self._room[:end]


class Codes:
    """A small number for each distinct value. None is 0."""

    UNKNOWN = -1

    def __init__(self) -> None:
        self._codes: dict[Hashable, int] = {None: 0}

    def assign(self, values: Iterable[Hashable]) -> list[int]:
        codes = self._codes
        return [codes.setdefault(value, len(codes)) for value in values]

    def find(self, value: Hashable) -> int:
        return self._codes.get(value, self.UNKNOWN)


def ranges(starts: Numbers, ends: Numbers) -> tuple[Numbers, Numbers]:
    """All the numbers of several ranges, and for each the place of its range."""
    lengths = ends - starts
    owners = np.repeat(np.arange(len(starts)), lengths)
    return np.arange(len(owners)) + np.repeat(ends - np.cumsum(lengths), lengths), owners


def parts(passages: Numbers) -> list[Numbers]:
    """At least one, each so small that the work on it fits in the processor's cache."""
    return np.array_split(passages, len(passages) // _AT_ONCE + 1)


def distinct(numbers: Numbers) -> Numbers:
    """Sorted. `np.unique` hashes them first, which takes many times as long."""
    ordered = np.sort(numbers)
    return np.asarray(ordered[np.diff(ordered, prepend=ordered[:1] - 1) != 0])

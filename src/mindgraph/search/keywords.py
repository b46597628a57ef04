"""Passages by their terms: LanceDB finds candidates, and BM25 over all the tables scores them."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np

from mindgraph.search.columns import Column, Numbers, Scores, distinct, parts, ranges
from mindgraph.search.tables import Segments, keyword_table

_BUCKETS = 1 << 20  # of document counts; rare terms that share one lose next to nothing
_LARGEST_TABLE = 100_000  # passages; bounds the memory that a merge takes
_SATURATION = 1.2  # BM25's k1
_LENGTH_WEIGHT = 0.4  # BM25's b


class Keywords:
    def __init__(self) -> None:
        self.count = 0
        self._terms = Column(np.uint32)  # of all passages, end to end
        self._bounds = Column(np.int64)
        self._bounds.extend([0])
        self._erased = Column(np.bool_)
        self._holders = np.zeros(_BUCKETS, np.int32)
        self.tables = Segments(
            self._table, lambda passages: passages[~self._erased.values[passages]], _LARGEST_TABLE
        )

    def add(self, passages: Sequence[Sequence[int]]) -> None:
        """Passages are numbered in the order of their coming."""
        first = len(self._erased.values)
        lengths = np.fromiter(map(len, passages), np.int64, len(passages))
        self._terms.extend(np.fromiter(chain.from_iterable(passages), np.uint32, int(lengths.sum())))
        self._bounds.extend(self._bounds.values[-1] + np.cumsum(lengths))
        self._erased.extend(np.zeros(len(passages)))
        numbers = np.arange(first, first + len(passages))
        self._count(numbers, 1)
        self.tables.add(numbers)

    def erase(self, passages: Numbers) -> None:
        self._count(passages, -1)
        self._erased.values[passages] = True
        self._terms.values[self._places(passages)[0]] = 0

    def holders(self, terms: Numbers) -> Numbers:
        """How many passages hold each term."""
        return np.asarray(self._holders[terms % _BUCKETS])

    def length(self, starts: Numbers, ends: Numbers) -> Numbers:
        """How many terms each range of passages holds."""
        bounds = self._bounds.values
        return np.asarray(bounds[ends] - bounds[starts])

    def matches(self, passages: Numbers, terms: Numbers) -> Scores:
        """BM25's weight for each passage and each of the sorted `terms`: 1 for a usual single mention."""
        if not len(terms):
            return np.zeros((len(passages), 0))
        counts = np.concatenate([self._mentions(part, terms) for part in parts(passages)])
        bounds = self._bounds.values
        length = (bounds[passages + 1] - bounds[passages]) / max(bounds[-1] / max(len(bounds) - 1, 1), 1)
        damping = _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * length)
        return np.asarray(counts * (_SATURATION + 1) / (counts + damping[:, None]))

    def _mentions(self, passages: Numbers, terms: Numbers) -> Numbers:
        places, owners = self._places(passages)
        held = self._terms.values.take(places)
        wanted = np.zeros(1 << 16, np.bool_)  # rules out most terms far faster than a search
        wanted[terms.astype(np.uint16)] = True
        likely = np.flatnonzero(wanted.take(held.astype(np.uint16)))
        held, owners = held[likely], owners[likely]
        slots = np.searchsorted(terms, held).clip(max=len(terms) - 1)
        cells = (owners * len(terms) + slots)[terms[slots] == held]
        return np.bincount(cells, minlength=len(passages) * len(terms)).reshape(-1, len(terms))

    def _places(self, passages: Numbers) -> tuple[Numbers, Numbers]:
        bounds = self._bounds.values
        return ranges(bounds[passages], bounds[passages + 1])

    def _count(self, passages: Numbers, change: int) -> None:
        places, owners = self._places(passages)
        pairs = distinct(owners * _BUCKETS + self._terms.values[places] % _BUCKETS)
        np.add.at(self._holders, pairs % _BUCKETS, np.int32(change))
        self.count += change * len(passages)

    def _table(self, passages: Numbers) -> Any:
        places, owners = self._places(passages)
        return keyword_table(self._terms.values[places], np.bincount(owners, minlength=len(passages)))

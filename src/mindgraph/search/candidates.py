"""Gathers the passages worth scoring from a shelf's tables."""

from collections.abc import Callable
from concurrent.futures import Executor, Future
from functools import partial

import numpy as np
from numpy.typing import NDArray

from mindgraph.model.times import to_micros
from mindgraph.search.columns import Numbers, distinct
from mindgraph.search.queries import Query
from mindgraph.search.question import Question
from mindgraph.search.shelf import NO_ROW, Shelf
from mindgraph.search.tables import Segment, Segments

_BY_KEYWORD = 100  # from each table
_BY_MEANING = 200  # more, since sign bits are coarse
_LONGEST_LINEAGE = 50
_FEW_ROWS = 1_000  # so few are scored outright, however the tables would rank them


class Candidates:
    """Starts the keyword searches when made, so that they run while the question is embedded."""

    def __init__(self, shelf: Shelf, query: Query, question: Question, pool: Executor) -> None:
        self.shelf = shelf
        self._query, self._question, self._pool = query, question, pool
        self._visible, self._matchable = shelf.visibility(query)
        self._found: list[Numbers] = []
        self._searches: list[Future[Numbers]] = []
        count = int(np.count_nonzero(self._matchable))
        self._is_outright = not count or (count <= _FEW_ROWS and count * 2 < len(self._matchable))
        if self._is_outright:
            self._take_all(self._matchable)
            return
        self._share = count / len(self._matchable)
        self._enough = max(query.limit * 2, 20)
        if len(terms := question.terms[question.known]):
            self._search(shelf.keywords.tables, Segment.with_terms, terms, _BY_KEYWORD)
        self._take_favoured(query, question)

    def search_by_meaning(self) -> None:
        """Waits for the question's vector, and starts the searches with it."""
        if self._question.vector is not None and not self._is_outright:
            self._search(self.shelf.vectors.tables, Segment.near, self._question.vector.result(), _BY_MEANING)

    def passages(self) -> Numbers:
        found = [np.empty(0, np.int64), *self._found, *(search.result() for search in self._searches)]
        return self._seen(distinct(np.concatenate(found)))

    def may_see(self, rows: Numbers) -> NDArray[np.bool_]:
        return _look_up(self._visible, rows)

    def heir(self, row: int) -> int:
        """The visible memory that stands in the place of a superseded one, or NO_ROW."""
        for _ in range(_LONGEST_LINEAGE):
            row = self.shelf.rows.get(self.shelf.successors[row] or "", NO_ROW)
            if not 0 <= row < len(self._visible):
                break
            if self._visible[row]:
                return row
        return NO_ROW

    def _search(
        self, tables: Segments, method: Callable[[Segment, Numbers, int], Numbers], asked: Numbers, least: int
    ) -> None:
        segments, waiting = tables.state
        self._found.append(waiting)
        wanted = max(least, self._query.limit * 2)
        for segment in segments:
            search = partial(method, segment, asked)
            self._searches.append(self._pool.submit(self._widening, search, segment, wanted))

    def _seen(self, passages: Numbers) -> Numbers:
        return np.asarray(passages[_look_up(self._matchable, self.shelf.owner.values[passages])])

    def _widening(self, search: Callable[[int], Numbers], segment: Segment, wanted: int) -> Numbers:
        """The tables know nothing of filters, so ask for more until enough pass them."""
        limit = int(wanted / max(self._share, 0.1))
        while True:
            found = search(min(limit, len(segment.passages)))
            seen = self._seen(found)
            if len(found) < limit or len(seen) >= self._enough:
                return seen[:wanted]
            if len(passing := self._seen(segment.passages)) <= _FEW_ROWS:
                return passing
            limit *= 8

    def _take_favoured(self, query: Query, question: Question) -> None:
        """A small project or a short period could be crowded out of the tables' answers."""
        size = len(self._matchable)
        if query.boost_project is not None:
            self._take_all(self._matchable & self.shelf.labelled("project", query.boost_project, size))
        at = self.shelf.at.values[:size]
        for period in question.periods[:2]:
            self._take_all(self._matchable & (at >= to_micros(period.start)) & (at < to_micros(period.end)))

    def _take_all(self, rows: NDArray[np.bool_]) -> None:
        if np.count_nonzero(rows) <= _FEW_ROWS:
            self._found.append(self.shelf.passages(np.flatnonzero(rows))[0])


def _look_up(mask: NDArray[np.bool_], rows: Numbers) -> NDArray[np.bool_]:
    """False also for NO_ROW, and for rows that came after the search began."""
    found: NDArray[np.bool_] = (rows >= 0) & (rows < len(mask))
    found[found] = mask[rows[found]]
    return found

"""The search index: held in memory only, and filled from the store at each start."""

import threading
import time
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from mindgraph.search.candidates import Candidates
from mindgraph.search.entries import Entry, EntryType
from mindgraph.search.queries import Context, Hit, Query
from mindgraph.search.question import read_question
from mindgraph.search.ranking import Ranking
from mindgraph.search.reranking import rerank
from mindgraph.search.results import choose
from mindgraph.search.shelf import NO_ROW, Shelf
from mindgraph.search.vectors import Vectors

__all__ = ["Context", "Hit", "Index", "Query"]

_SCOPES: dict[str, tuple[EntryType, ...]] = {
    "all": ("memory", "message"),
    "memories": ("memory",),
    "messages": ("message",),
}


class Index:
    """Writes take turns. Searches wait neither for them nor for each other."""

    def __init__(self) -> None:
        self._shelves = {type: Shelf(type) for type in _SCOPES["all"]}
        self._writing = threading.Lock()
        self._pool = ThreadPoolExecutor(4, thread_name_prefix="index-search")

    @property
    def passage_count(self) -> int:
        return sum(shelf.keywords.count for shelf in self._shelves.values())

    def put(self, entries: Iterable[Entry]) -> None:
        """Adds or replaces. An entry whose text is unchanged keeps its vectors."""
        latest: dict[EntryType, dict[str, Entry]] = {}
        for entry in entries:
            latest.setdefault(entry.type, {})[entry.id] = entry
        with self._writing:
            for type, by_id in latest.items():
                self._shelves[type].put(list(by_id.values()))

    def put_vectors(self, type: EntryType, vectors: Mapping[str, bytes]) -> None:
        """For each entry, the int8 vectors of its passages, end to end.

        Embedding runs behind the writes, so vectors that fit no entry any more are passed over.
        """
        with self._writing:
            self._shelves[type].put_vectors(vectors)

    def clear_vectors(self) -> None:
        with self._writing:
            for shelf in self._shelves.values():
                cleared = Vectors()
                cleared.tables.is_held = shelf.vectors.tables.is_held
                shelf.vectors = cleared

    def hold_tables(self, held: bool) -> None:
        """While held, no table is built and a search scores every passage: slower, but without LanceDB."""
        with self._writing:
            for shelf in self._shelves.values():
                for tables in (shelf.keywords.tables, shelf.vectors.tables):
                    tables.is_held = held
                    tables.add(np.empty(0, np.int32))

    def remove(self, type: EntryType, ids: Iterable[str]) -> None:
        with self._writing:
            self._shelves[type].remove(ids)

    def drop_erased(self) -> None:
        with self._writing:
            for shelf in self._shelves.values():
                shelf.keywords.tables.drop_erased()
                shelf.vectors.tables.drop_erased()

    def turn_before(self, message: str) -> str | None:
        shelf = self._shelves["message"]
        row = shelf.rows.get(message)
        return None if row is None or (before := shelf.before.values[row]) == NO_ROW else shelf.ids[before]

    def search(self, query: Query, context: Context) -> list[Hit]:
        """The best hits first, or none if nothing bears on the question."""
        shelves = [shelf for type in _SCOPES[query.scope] if (shelf := self._shelves[type]).size]
        if not shelves or query.limit < 1 or not any(map(str.isalnum, query.text)):
            return []
        began = time.monotonic()
        question = read_question(query, shelves, context.embedder, self._pool)
        gathered = [Candidates(shelf, query, question, self._pool) for shelf in shelves]
        for candidates in gathered:
            candidates.search_by_meaning()
        matches = [
            match
            for candidates in gathered
            for match in Ranking(candidates, query, question).matches(context)
        ]
        matches.sort(key=lambda match: -match.score)
        reranker = context.reranker if query.rerank and question.english else None
        matches = rerank(matches, question, context, reranker, began)
        return choose(matches, question, query.limit)

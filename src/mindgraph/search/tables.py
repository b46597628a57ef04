"""The LanceDB tables, at memory://, that find candidate passages by keyword and by meaning."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from mindgraph.model.allocator import release_memory
from mindgraph.search.columns import Numbers
from mindgraph.search.lance import load_lancedb

_MOST_WAITING = 128
_BULK = 2_000
_CROWD = 5  # so many small segments are merged without waiting for a pause in the writes
_PAUSE_SECONDS = 10.0
_LOOK_SECONDS = 0.25
_TOKEN_LETTERS = 5  # of six bits each; terms that share a token only add candidates
_MERGE_RATIO = 8
_FRAGMENT_ROWS = 2**20  # past these Lance begins another fragment, and a row id is no row number


@dataclass(frozen=True, slots=True, eq=False)
class Segment:
    table: Any
    passages: Numbers  # by LanceDB's row id

    def with_terms(self, terms: Numbers, limit: int) -> Numbers:
        search = self.table.search(_tokens(terms).tobytes().decode(), query_type="fts", fts_columns="terms")
        return self._found(search.select(["_score"]), limit)

    def near(self, vector: NDArray[np.int8], limit: int) -> Numbers:
        search = self.table.search(sign_bits(vector), vector_column_name="code").distance_type("hamming")
        return self._found(search.select(["_distance"]), limit)

    def _found(self, search: Any, limit: int) -> Numbers:
        rows = search.with_row_id(True).limit(limit).to_arrow()["_rowid"]
        return np.asarray(self.passages[rows.to_numpy()])


class Segments:
    """Tables that never change once built, since adding to an indexed table rewrites it.

    The newest few passages wait outside any table and are candidates for every search. A thread
    merges small tables into larger ones. Each table has its own connection, and so is freed when
    the last search lets go of it.
    """

    def __init__(
        self, build: Callable[[Numbers], Any], alive: Callable[[Numbers], Numbers], largest: int
    ) -> None:
        self._build = build
        self._alive = alive
        self._largest = largest
        self._lock = threading.Lock()
        self._rebuilding = threading.Lock()
        self.is_held = False  # while it is, everything waits
        self._merging = False
        self._last_built = 0.0
        self.state: tuple[tuple[Segment, ...], Numbers] = ((), np.empty(0, np.int32))  # built, waiting

    def add(self, passages: Numbers) -> None:
        """For the one writer."""
        waiting = np.concatenate([self.state[1], passages], dtype=np.int32)
        built = []
        if len(waiting) > _MOST_WAITING and not self.is_held:
            parts = np.split(waiting, range(_FRAGMENT_ROWS, len(waiting), _FRAGMENT_ROWS))
            built, waiting = [Segment(self._build(part), part) for part in parts], waiting[:0]
            self._last_built = time.monotonic()
            if len(built[0].passages) > _BULK:
                release_memory()
        with self._lock:
            self.state = ((*self.state[0], *built), waiting)
            if built and not self._merging and self._mergeable():
                self._merging = True
                threading.Thread(target=self._merge, name="index-merge", daemon=True).start()

    def _mergeable(self) -> list[Segment]:
        """The smallest segments, up to the last that is not far larger than those before it."""
        segments = sorted(self.state[0], key=lambda segment: len(segment.passages))
        total = count = 0
        for n, segment in enumerate(segments):
            size = len(segment.passages)
            if total + size > self._largest:
                break
            if size <= total * _MERGE_RATIO:
                count = n + 1
            total += size
        return segments[:count]

    def _merge(self) -> None:
        while True:
            with self._lock:
                old = self._mergeable()
                if not old:
                    self._merging = False
                    return
            if time.monotonic() < self._last_built + _PAUSE_SECONDS:
                # More is coming: merge only what is small and getting in the way of searches.
                old = [segment for segment in old if len(segment.passages) <= len(old[0].passages) * 4]
                if len(old) < _CROWD or len(old[0].passages) > self._largest // 10:
                    time.sleep(_LOOK_SECONDS)
                    continue
            with self._rebuilding:
                self._rebuild([segment for segment in old if segment in self.state[0]])
            del old
            release_memory()

    def drop_erased(self) -> None:
        """Searches pass over erased passages, but the tables hold their terms and codes until built again."""
        with self._rebuilding:
            for segment in self.state[0]:
                if len(self._alive(segment.passages)) < len(np.unique(segment.passages)):
                    self._rebuild([segment])

    def _rebuild(self, old: list[Segment]) -> None:
        passages = self._alive(np.concatenate([segment.passages for segment in old])) if old else np.empty(0)
        merged = [Segment(self._build(passages), passages)] if len(passages) else []
        with self._lock:
            kept = [segment for segment in self.state[0] if segment not in old]
            self.state = ((*kept, *merged), self.state[1])


def sign_bits(vectors: NDArray[np.int8]) -> NDArray[np.uint8]:
    return np.packbits(vectors > 0, axis=-1)


def keyword_table(terms: Numbers, lengths: Numbers) -> Any:
    """A row for each passage, whose terms lie end to end in `terms`."""
    offsets = np.concatenate([[0], np.cumsum(lengths) * (_TOKEN_LETTERS + 1)]).astype(np.int32)
    texts = pa.StringArray.from_buffers(len(lengths), pa.py_buffer(offsets), pa.py_buffer(_tokens(terms)))
    field = pa.field("terms", pa.string(), metadata={"lance-encoding:compression": "none"})
    table = _table(pa.table([texts], schema=pa.schema([field])))
    from lancedb.index import FTS

    as_given = FTS(
        base_tokenizer="whitespace",
        lower_case=False,
        stem=False,
        remove_stop_words=False,
        ascii_folding=False,
    )
    table.create_index("terms", config=as_given)
    return table


def code_table(codes: NDArray[np.uint8]) -> Any:
    """Scanned in full: building a vector index would spill to the temp folder."""
    flat = pa.Array.from_buffers(pa.uint8(), codes.size, [None, pa.py_buffer(codes)])
    return _table(pa.table({"code": pa.FixedSizeListArray.from_arrays(flat, codes.shape[1])}))


def _table(data: pa.Table) -> Any:
    return load_lancedb().connect("memory://").create_table("passages", data)


def _tokens(terms: Numbers) -> NDArray[np.uint8]:
    """Terms as opaque ASCII tokens, each followed by a space. LanceDB never sees a word."""
    letters = np.full((len(terms), _TOKEN_LETTERS + 1), ord(" "), np.uint8)
    for n in range(_TOKEN_LETTERS):
        letters[:, n] = ord("0") + (terms >> 6 * n & 63)
    return letters

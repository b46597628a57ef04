"""Passages by their meaning: LanceDB scans sign bits for candidates, and the int8 vectors score them."""

from collections.abc import Iterator
from itertools import pairwise, starmap
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mindgraph.model.vectors import DIMENSIONS
from mindgraph.search.columns import Numbers, Scores, distinct, parts
from mindgraph.search.tables import Segments, code_table, sign_bits

_BLOCK = 8_192  # vectors lie in blocks, so that growing never copies them
_LARGEST_TABLE = 300_000  # passages; two cores can scan two tables at once


class Vectors:
    def __init__(self) -> None:
        self._blocks: dict[int, NDArray[np.int8]] = {}
        self.tables = Segments(self._table, self._present, _LARGEST_TABLE)

    def put(self, passages: Numbers, vectors: NDArray[np.int8]) -> None:
        order = np.argsort(passages)
        self._write(passages[order], vectors[order])
        self.tables.add(passages[order])

    def erase(self, passages: Numbers) -> None:
        self._write(passages, np.zeros((len(passages), DIMENSIONS), np.int8))

    def get(self, passages: Numbers) -> NDArray[np.int8]:
        """Zeros for a passage that has no vector."""
        vectors = np.zeros((len(passages), DIMENSIONS), np.int8)
        within = passages % _BLOCK
        for number, run in _runs(passages):
            if number in self._blocks:
                vectors[run] = self._blocks[number].take(within[run], axis=0)
        return vectors

    def cosines(self, passages: Numbers, vector: NDArray[np.int8]) -> Scores:
        """NaN for a passage that has no vector."""
        other = vector.astype(np.float32)
        return np.concatenate(
            [_cosines(self.get(part).astype(np.float32), other) for part in parts(passages)]
        )

    def _write(self, passages: Numbers, vectors: NDArray[np.int8]) -> None:
        for number, run in _runs(passages):
            if number not in self._blocks:
                self._blocks[number] = np.zeros((_BLOCK, DIMENSIONS), np.int8)
            self._blocks[number][passages[run] % _BLOCK] = vectors[run]

    def _present(self, passages: Numbers) -> Numbers:
        return np.concatenate([part[self.get(part).any(axis=1)] for part in parts(distinct(passages))])

    def _table(self, passages: Numbers) -> Any:
        return code_table(np.concatenate([sign_bits(self.get(part)) for part in parts(passages)]))


def _cosines(rows: Scores, other: Scores) -> Scores:
    # einsum, unlike @, wakes no pool of BLAS threads
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows) * np.einsum("j,j", other, other))
    return np.asarray(np.einsum("ij,j->i", rows, other) / np.where(lengths > 0, lengths, np.nan))


def _runs(passages: Numbers) -> Iterator[tuple[int, slice]]:
    """Each stretch of `passages` that lies in one block, with that block's number. Sorted ones make few."""
    blocks = passages // _BLOCK
    starts = np.flatnonzero(np.diff(blocks, prepend=-1))
    return zip(
        blocks[starts].tolist(), starmap(slice, pairwise([*starts.tolist(), len(blocks)])), strict=True
    )

"""Passages by their meaning: LanceDB scans sign bits for candidates, and the int8 vectors score them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mindgraph.model.vectors import DIMENSIONS
from mindgraph.search.columns import Numbers, Scores, distinct
from mindgraph.search.tables import Segments, code_table, sign_bits

_BLOCK = 8_192  # vectors lie in blocks, so that growing never copies them
_AT_ONCE = 2_048  # so many fit in the processor's cache
_LARGEST_TABLE = 300_000  # passages; two cores can scan two tables at once


class Vectors:
    def __init__(self) -> None:
        self._blocks: dict[int, NDArray[np.int8]] = {}
        self.tables = Segments(self._table, self._present, _LARGEST_TABLE)

    def put(self, passages: Numbers, vectors: NDArray[np.int8]) -> None:
        self._write(passages, vectors)
        self.tables.add(passages)

    def erase(self, passages: Numbers) -> None:
        self._write(passages, np.zeros((len(passages), DIMENSIONS), np.int8))

    def get(self, passages: Numbers) -> NDArray[np.int8]:
        """Zeros for a passage that has no vector."""
        vectors = np.zeros((len(passages), DIMENSIONS), np.int8)
        for number, places in _by_block(passages):
            if number in self._blocks:
                vectors[places] = self._blocks[number][passages[places] % _BLOCK]
        return vectors

    def cosines(self, passages: Numbers, vector: NDArray[np.int8]) -> Scores:
        """NaN for a passage that has no vector."""
        other = vector.astype(np.float32)
        return np.concatenate(
            [_cosines(self.get(part).astype(np.float32), other) for part in _parts(passages)]
        )

    def _write(self, passages: Numbers, vectors: NDArray[np.int8]) -> None:
        for number, places in _by_block(passages):
            if number not in self._blocks:
                self._blocks[number] = np.zeros((_BLOCK, DIMENSIONS), np.int8)
            self._blocks[number][passages[places] % _BLOCK] = vectors[places]

    def _present(self, passages: Numbers) -> Numbers:
        return np.concatenate([part[self.get(part).any(axis=1)] for part in _parts(distinct(passages))])

    def _table(self, passages: Numbers) -> Any:
        return code_table(np.concatenate([sign_bits(self.get(part)) for part in _parts(passages)]))


def _cosines(rows: Scores, other: Scores) -> Scores:
    # einsum, unlike @, wakes no pool of BLAS threads
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows) * np.einsum("j,j", other, other))
    return np.asarray(np.einsum("ij,j->i", rows, other) / np.where(lengths > 0, lengths, np.nan))


def _parts(passages: Numbers) -> list[Numbers]:
    return np.array_split(passages, len(passages) // _AT_ONCE + 1)


def _by_block(passages: Numbers) -> list[tuple[int, Numbers]]:
    blocks = passages // _BLOCK
    return [(int(number), np.flatnonzero(blocks == number)) for number in np.flatnonzero(np.bincount(blocks))]

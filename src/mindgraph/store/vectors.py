"""Sealed embeddings. Each row is an int8 matrix with a line per passage."""

from collections.abc import Collection, Mapping, Sequence
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from mindgraph.model.chunks import chunks
from mindgraph.model.vectors import DIMENSIONS
from mindgraph.store.database import AMONG
from mindgraph.store.table import Table

_AT_ONCE = 10_000


class _Vectors(Table):
    subject: ClassVar[str]

    def pending(self, limit: int) -> list[str]:
        """What has no vector yet, the newest first."""
        return self._db.column(
            f"SELECT id FROM {self.subject} WHERE NOT embedded ORDER BY said_at DESC LIMIT ?", limit
        )

    def put(self, vectors: Mapping[str, NDArray[np.int8]]) -> list[str]:
        """Keep the vectors of those that still exist and lack one, and return their ids."""
        ids = self._db.column(f"SELECT id FROM {self.subject} WHERE NOT embedded AND id {AMONG}", vectors)
        seal = self._sealer.seal
        self._db.insert(
            self.name, [{"id": i, "sealed": seal(vectors[i].tobytes(), f"{self.name}/{i}")} for i in ids]
        )
        self._db.run(f"UPDATE {self.subject} SET embedded = true WHERE id {AMONG}", ids)
        return ids

    def get(self, ids: Collection[str]) -> dict[str, NDArray[np.int8]]:
        return {
            key: np.ndarray((len(data) // DIMENSIONS, DIMENSIONS), np.int8, data)
            for key, data in self.as_bytes(ids).items()
        }

    def as_bytes(self, ids: Collection[str]) -> dict[str, bytes]:
        """For those who join many: making an array of each takes as long as unsealing it."""
        unseal, name = self._sealer.unseal, self.name
        rows = self._db.rows(f"SELECT id, sealed FROM {name} WHERE id {AMONG}", ids)
        return {key: unseal(sealed, f"{name}/{key}") for key, sealed in rows}

    def matrix(self, ids: Sequence[str]) -> NDArray[np.int8]:
        """The first passage's vector for each id, and zeros for one that has none yet."""
        matrix = np.zeros((len(ids), DIMENSIONS), np.int8)
        for rows in chunks(range(len(ids)), _AT_ONCE):
            found = self.get([ids[row] for row in rows])
            for row in rows:
                if ids[row] in found:
                    matrix[row] = found[ids[row]][0]
        return matrix

    def discard(self, ids: Collection[str]) -> None:
        self._db.run(f"DELETE FROM {self.name} WHERE id {AMONG}", ids)
        self._db.run(f"UPDATE {self.subject} SET embedded = false WHERE id {AMONG}", ids)

    def discard_all(self) -> None:
        self._db.run(f"DELETE FROM {self.name}")
        self._db.run(f"UPDATE {self.subject} SET embedded = false")


class MessageVectors(_Vectors):
    name = "message_vectors"
    subject = "messages"


class StatementVectors(_Vectors):
    name = "statement_vectors"
    subject = "statements"

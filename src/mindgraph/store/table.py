"""What the store's subjects have in common."""

import json
from collections.abc import Collection, Iterable
from typing import Any, ClassVar

from mindgraph.store.database import AMONG, Database
from mindgraph.vault.sealing import Sealer


class Table:
    name: ClassVar[str]

    def __init__(self, db: Database, sealer: Sealer) -> None:
        self._db = db
        self._sealer = sealer

    def count(self) -> int:
        return int(self._db.value(f"SELECT count(*) FROM {self.name}"))

    def absent(self, ids: Collection[str]) -> set[str]:
        if not ids:
            return set()
        return set(ids).difference(self._db.column(f"SELECT id FROM {self.name} WHERE id {AMONG}", ids))

    def _seal(self, row_id: str, value: Any) -> bytes:
        return self._sealer.seal_json(value, f"{self.name}/{row_id}")

    def _unseal(self, row_id: str, sealed: bytes) -> Any:
        return self._sealer.unseal_json(sealed, f"{self.name}/{row_id}")

    def _unseal_all(self, rows: Iterable[tuple[Any, ...]]) -> list[Any]:
        """Each row begins with its id and ends with what is sealed. One parse is faster than many."""
        unseal, name = self._sealer.unseal, self.name
        values = b",".join([unseal(row[-1], f"{name}/{row[0]}") for row in rows])
        return list(json.loads(b"[" + values + b"]"))

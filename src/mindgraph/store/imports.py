"""Imports, kept so that they can be resumed and undone, and how far each watched file has been read."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any

from mindgraph.model.times import from_micros, to_micros
from mindgraph.store.table import Table


class ImportState(StrEnum):
    READING = "reading"
    READ = "read"
    CANCELLED = "cancelled"


@dataclass(frozen=True, slots=True)
class Import:
    id: str
    started_at: datetime
    paths: list[str]
    scripted: bool = False
    state: ImportState = ImportState.READING


class Imports(Table):
    name = "imports"

    def put(self, record: Import) -> None:
        self._db.run(
            "INSERT OR REPLACE INTO imports VALUES (?, ?, ?, ?)",
            record.id,
            to_micros(record.started_at),
            record.state.value,
            self._seal(record.id, [record.paths, record.scripted]),
        )

    def all(self) -> list[Import]:
        records = []
        for import_id, started_at, state, sealed in self._db.rows("FROM imports ORDER BY started_at"):
            paths, scripted = self._unseal(import_id, sealed)
            records.append(Import(import_id, from_micros(started_at), paths, scripted, ImportState(state)))
        return records

    def added_by(self, import_id: str) -> dict[str, int]:
        """How many conversations, messages and memories were new with this import."""
        (counts,) = self._db.rows(
            """SELECT (SELECT count(*) FROM conversations WHERE import_id = $1),
                      (SELECT count(*) FROM messages WHERE import_id = $1),
                      (SELECT count(*) FROM statements JOIN memories USING (id) WHERE import_id = $1)""",
            import_id,
        )
        return dict(zip(("conversations", "messages", "memories"), counts, strict=True))


class Bookmarks(Table):
    name = "bookmarks"

    def get(self, path: str) -> dict[str, Any] | None:
        key = self._sealer.fingerprint(path)
        sealed = self._db.value("SELECT sealed FROM bookmarks WHERE id = ?", key)
        return None if sealed is None else dict(self._unseal(key, sealed))

    def put(self, states: Mapping[str, dict[str, Any]]) -> None:
        keyed = {self._sealer.fingerprint(path): state for path, state in states.items()}
        rows = [{"id": key, "sealed": self._seal(key, state)} for key, state in keyed.items()]
        self._db.insert(self.name, rows, replace=True)

    def clear(self) -> None:
        self._db.run("DELETE FROM bookmarks")

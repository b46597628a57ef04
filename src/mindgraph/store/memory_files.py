"""The files of the API memory tool, word for word."""

from collections.abc import Collection
from dataclasses import dataclass

from mindgraph.store.database import AMONG
from mindgraph.store.table import Table


@dataclass(frozen=True, slots=True)
class MemoryFile:
    path: str
    size: int
    note: str  # the key of the note through which it is recalled


@dataclass(frozen=True, slots=True)
class FileVersion:
    path: str
    text: str | None  # None once deleted
    note: str
    request: str
    revision: int

    @property
    def precedence(self) -> tuple[int, str, str]:
        return self.revision, self.request, self.text or ""


class MemoryFiles(Table):
    name = "memory_files"

    def all(self) -> dict[str, MemoryFile]:
        rows = self._db.rows("SELECT id, path, size, note FROM memory_files WHERE size IS NOT NULL")
        files = (MemoryFile(self._unseal(f"{key}/path", path), *rest) for key, path, *rest in rows)
        return {file.path: file for file in files}

    def text(self, path: str) -> str:
        key = self.key(path)
        sealed = self._db.value("SELECT sealed FROM memory_files WHERE id = ?", key)
        return "" if sealed is None else str(self._unseal(key, sealed))

    def put(self, path: str, text: str | None, note: str, request: str) -> None:
        """`text` None deletes. The row stays, so that a retry of the request is known."""
        latest = self._db.value("SELECT revision FROM memory_files WHERE id = ?", self.key(path))
        self._store(FileVersion(path, text, note, request, (latest or 0) + 1))

    def merge(self, version: FileVersion) -> None:
        if all(version.precedence > own.precedence for own in self.versions([self.key(version.path)])):
            self._store(version)

    def versions(self, keys: Collection[str] | None = None) -> list[FileVersion]:
        """With the files that were deleted."""
        only, parameters = ("", ()) if keys is None else (f"WHERE id {AMONG}", (keys,))
        rows = self._db.rows(
            f"SELECT id, path, sealed, note, request, revision FROM memory_files {only}", *parameters
        )
        found = [
            FileVersion(self._unseal(f"{key}/path", path), sealed and self._unseal(key, sealed), *rest)
            for key, path, sealed, *rest in rows
        ]
        return sorted((version for version in found if version.path), key=lambda version: version.path)

    def _store(self, version: FileVersion) -> None:
        key, text = self.key(version.path), version.text
        content = (None, None) if text is None else (len(text.encode()), self._seal(key, text))
        self._db.run(
            "INSERT OR REPLACE INTO memory_files VALUES (?, ?, ?, ?, ?, ?, ?)",
            *(key, version.note, version.request, self._seal(f"{key}/path", version.path), *content),
            version.revision,
        )

    def has_done(self, request: str) -> bool:
        return bool(self._db.value("SELECT count(*) FROM memory_files WHERE request = ?", request))

    def key(self, path: str) -> str:
        return self._sealer.fingerprint(f"memory-file/{path}")

"""The files of the API memory tool, word for word."""

from dataclasses import dataclass

from mindgraph.store.table import Table


@dataclass(frozen=True, slots=True)
class MemoryFile:
    path: str
    size: int
    note: str  # the key of the note through which it is recalled


class MemoryFiles(Table):
    name = "memory_files"

    def all(self) -> dict[str, MemoryFile]:
        rows = self._db.rows("SELECT id, path, size, note FROM memory_files WHERE size IS NOT NULL")
        files = (MemoryFile(self._unseal(f"{key}/path", path), *rest) for key, path, *rest in rows)
        return {file.path: file for file in files}

    def text(self, path: str) -> str:
        key = self._key(path)
        sealed = self._db.value("SELECT sealed FROM memory_files WHERE id = ?", key)
        return "" if sealed is None else str(self._unseal(key, sealed))

    def put(self, path: str, text: str | None, note: str, request: str) -> None:
        """`text` None deletes. The row stays, so that a retry of the request is known."""
        key = self._key(path)
        content = (None, None) if text is None else (len(text.encode()), self._seal(key, text))
        self._db.run(
            "INSERT OR REPLACE INTO memory_files VALUES (?, ?, ?, ?, ?, ?)",
            *(key, note, request, self._seal(f"{key}/path", path if text is not None else ""), *content),
        )

    def has_done(self, request: str) -> bool:
        return bool(self._db.value("SELECT count(*) FROM memory_files WHERE request = ?", request))

    def _key(self, path: str) -> str:
        return self._sealer.fingerprint(f"memory-file/{path}")

"""A profile's settings, sealed since they name folders and projects."""

from typing import Any

from mindgraph.store.table import Table


class Settings(Table):
    name = "settings"

    def get(self, key: str, default: Any) -> Any:
        sealed = self._db.value("SELECT sealed FROM settings WHERE key = ?", key)
        return default if sealed is None else self._unseal(key, sealed)

    def put(self, key: str, value: Any) -> None:
        self._db.run("INSERT OR REPLACE INTO settings VALUES (?, ?)", key, self._seal(key, value))

"""Finding the sealed values that no longer open, and taking them out of the way."""

from collections.abc import Collection
from dataclasses import dataclass

from mindgraph.store.database import AMONG
from mindgraph.store.table import Table
from mindgraph.vault.sealing import BrokenSealError

_AT_ONCE = 5_000
_UNNAMED = "Project whose name was lost"


@dataclass(frozen=True, slots=True)
class Seal:
    table: str
    place: str = ""  # what it is bound to, if not `table/key`
    column: str = "sealed"
    key: str = "id"


_PLAINLY_SEALED = (
    *("projects", "conversations", "messages", "statements", "memories", "decisions", "handoffs", "ledger"),
    *("message_vectors", "statement_vectors", "sketches", "forms", "imports", "bookmarks"),
    *("terminals", "hook_events", "deliveries", "memory_files", "topic_marks"),
)
SEALS = (
    *map(Seal, _PLAINLY_SEALED),
    Seal("settings", key="key"),
    Seal("project_aliases", "projects/{}"),
    Seal("ledger", "ledger_vectors/{}", column="vector"),
    Seal("memory_files", "memory_files/{}/path", column="path"),
)


class Damage(Table):
    name = "messages"

    def find(self) -> dict[Seal, list[str]]:
        """The keys of the rows that do not open. It reads every sealed value."""
        return {seal: keys for seal in SEALS if (keys := self._broken(seal))}

    def _broken(self, seal: Seal) -> list[str]:
        place, broken = seal.place or f"{seal.table}/{{}}", []
        for start in range(0, (self._db.value(f"SELECT max(rowid) FROM {seal.table}") or 0) + 1, _AT_ONCE):
            for key, sealed in self._db.rows(
                f"SELECT {seal.key}::VARCHAR, {seal.column} FROM {seal.table} "
                f"WHERE {seal.column} IS NOT NULL AND rowid >= ? AND rowid < ?",
                *(start, start + _AT_ONCE),
            ):
                try:
                    self._sealer.unseal(sealed, place.format(key))
                except BrokenSealError:
                    broken.append(key)
        return broken

    def clear(self, seal: Seal, keys: Collection[str]) -> None:
        """A row that others rest on stays, without its words. What was derived is derived again."""
        match seal.table:
            case "conversations":
                self._reseal(seal, keys, None)
            case "projects":
                self._reseal(seal, keys, _UNNAMED)
            case "decisions":  # a wall or a forgetting must hold, and has no words
                worded = "action IN ('edit', 'reword', 'rename')"
                self._db.run(f"DELETE FROM decisions WHERE {worded} AND id {AMONG}", keys)
                self._reseal(seal, keys, None)
            case "ledger" if seal.column == "vector":
                self._db.run(f"UPDATE ledger SET vector = NULL, embedder = NULL WHERE id {AMONG}", keys)
            case "forms":
                for texts in ("statements", "messages"):
                    self._db.run(
                        f"UPDATE {texts} SET forms = NULL WHERE list_has_any(forms::VARCHAR[], ?)", keys
                    )
                self._db.run(f"DELETE FROM forms WHERE id::VARCHAR {AMONG}", keys)
            case _:
                self._db.run(f"DELETE FROM {seal.table} WHERE {seal.key} {AMONG}", keys)

    def distill_again(self, statements: Collection[str]) -> None:
        self._db.run(
            "UPDATE messages SET distilled = false WHERE NOT exempt AND role IN ('user', 'note') "
            f"AND id IN (SELECT message FROM citations WHERE statement {AMONG})",
            statements,
        )

    def targets_of(self, decisions: Collection[str]) -> list[str]:
        return self._db.column(f"SELECT target FROM decisions WHERE id {AMONG}", decisions)

    def _reseal(self, seal: Seal, keys: Collection[str], value: str | None) -> None:
        for key in keys:
            sealed = self._sealer.seal_json(value, f"{seal.table}/{key}")
            self._db.run(f"UPDATE {seal.table} SET sealed = ? WHERE id = ?", sealed, key)

"""What sync knows to be in the shared storage, and which records it has yet to look at. It holds no text."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from mindgraph.store.database import AMONG
from mindgraph.store.selections import KEYS
from mindgraph.store.table import Table

_KEPT = "sync-kept"
_WORDED = ("project", "decision", "conversation", "message", "memory", "handoff", "entry", "file", "topic")


@dataclass(frozen=True, slots=True)
class Unchecked:
    type: str
    key: str
    state: int


@dataclass(frozen=True, slots=True)
class Held:
    type: str
    key: str
    digest: str


class Checked(Table):
    """The state that each key had when its records were last seen to be in the storage."""

    name = "sync_checked"

    def unchecked(self) -> list[Unchecked]:
        """In the order of writing, with a conversation's messages together."""
        found = []
        for record_type, keys in KEYS.items():
            changed = f"""SELECT id, state::UBIGINT AS state FROM ({keys}) AS keys(id, state)
                          ANTI JOIN (FROM sync_checked WHERE type = ?) USING (id, state)"""
            if record_type == "message":
                changed = f"""SELECT id, state FROM ({changed}) JOIN messages USING (id)
                              ORDER BY conversation, position"""
            found += [Unchecked(record_type, *row) for row in self._db.rows(changed, record_type)]
        return found

    def note(self, keys: Sequence[Unchecked]) -> None:
        rows = [{"type": each.type, "id": each.key, "state": str(each.state)} for each in keys]
        self._db.run_with(
            rows, "DELETE FROM sync_checked c USING batch b WHERE c.type = b.type AND c.id = b.id"
        )
        self._db.insert(self.name, rows)

    def uncheck(self, record_type: str, keys: Collection[str]) -> None:
        """For records whose words have changed, which their state does not show."""
        if keys:
            self._db.run(f"DELETE FROM sync_checked WHERE type = ? AND id {AMONG}", record_type, keys)

    def clear(self) -> None:
        self._db.run("DELETE FROM sync_checked")


class Holdings(Table):
    """The records of each batch that has been read or written."""

    name = "sync_held"

    def digest(self, text: str) -> str:
        return self._sealer.fingerprint(f"record/{text}")

    def known(self, digests: Collection[str]) -> set[str]:
        return set(self._db.column(f"SELECT digest FROM sync_held WHERE digest {AMONG}", digests))

    def add(self, batches: Iterable[tuple[str, int, Iterable[Held]]]) -> None:
        self._db.insert(
            self.name,
            [
                {
                    "machine": machine,
                    "number": number,
                    "type": held.type,
                    "id": held.key,
                    "digest": held.digest,
                }
                for machine, number, records in batches
                for held in records
            ],
        )

    def release(self, machine: str, number: int | None = None) -> None:
        """One batch, or all of a machine's. Their records count as unsent, unless another holds them."""
        among = "machine = ? AND number = coalesce(?, number)"
        self._db.run(
            f"DELETE FROM sync_checked c USING sync_held h WHERE c.type = h.type AND c.id = h.id AND {among}",
            machine,
            number,
        )
        self._db.run(f"DELETE FROM sync_held WHERE {among}", machine, number)

    def holding(self, record_type: str, keys: Collection[str]) -> set[tuple[str, int]]:
        """The batches, each as its machine and number."""
        if not keys:
            return set()
        return set(
            self._db.rows(
                f"SELECT DISTINCT machine, number FROM sync_held WHERE type = ? AND id {AMONG}",
                record_type,
                keys,
            )
        )

    def keys(self, record_type: str) -> list[str]:
        return self._db.column("SELECT DISTINCT id FROM sync_held WHERE type = ?", record_type)

    def lacking(self) -> list[tuple[str, str]]:
        """The type and key of each record with words that is in the storage and not in this store."""
        return [
            (record_type, key)
            for record_type in _WORDED
            for key in self._db.column(
                "SELECT id FROM sync_held WHERE type = ? "
                f"EXCEPT SELECT id FROM ({KEYS[record_type]}) AS keys(id, state)",
                record_type,
            )
        ]

    def clear(self) -> None:
        self._db.run("DELETE FROM sync_held")


class KeptProjects(Table):
    """The projects that are kept on this machine only."""

    name = "settings"

    def chosen(self) -> set[str]:
        sealed = self._db.value("SELECT sealed FROM settings WHERE key = ?", _KEPT)
        return set(self._unseal(_KEPT, sealed) if sealed else ())

    def present(self) -> set[str]:
        """As they are now: a project is kept if any that has merged into it was."""
        return set(self._db.column(f"SELECT merged_into FROM projects WHERE id {AMONG}", self.chosen()))

    def choose(self, projects: Collection[str]) -> None:
        self._db.run(
            "INSERT OR REPLACE INTO settings VALUES (?, ?)", _KEPT, self._seal(_KEPT, sorted(projects))
        )

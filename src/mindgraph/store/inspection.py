"""Looking at a database without changing a byte of it. No owner may have it open."""

from dataclasses import dataclass
from pathlib import Path

from mindgraph.store.database import Database
from mindgraph.store.migrations import pending_migrations, table_names
from mindgraph.vault.sealing import BrokenSealError, Sealer

# Each with the column that its seals are bound to.
_CONTENT = dict.fromkeys(("statements", "messages", "conversations", "projects", "handoffs", "ledger"), "id")
_SEALED = _CONTENT | {"settings": "key"}
_SAMPLES = 3


@dataclass(frozen=True, slots=True)
class Findings:
    pending: list[str]  # the migrations that it lacks
    is_new: bool  # it has had none
    is_empty: bool  # of chats, memories and all else that a person would miss
    opens: bool | None  # with the given sealer; None if nothing in it is sealed


def inspect_database(path: Path, sealer: Sealer | None = None) -> Findings:
    """Refuses one that a newer version wrote."""
    if not path.exists():
        return Findings([], is_new=True, is_empty=True, opens=None)
    db = Database(path, read_only=True)
    try:
        pending, tables = pending_migrations(db), table_names(db)
        return Findings(
            pending,
            is_new=tables <= {"migrations"},
            is_empty=not any(db.rows(f"SELECT 1 FROM {t} LIMIT 1") for t in _CONTENT if t in tables),
            opens=_opens(db, tables, sealer) if sealer else None,
        )
    finally:
        db.close()


def settle_database(path: Path) -> None:
    """Fold in the log that a crash has left beside it, so that the file alone holds everything."""
    db = Database(path)
    try:
        db.run("CHECKPOINT")
    finally:
        db.close()


def _opens(db: Database, tables: set[str], sealer: Sealer) -> bool | None:
    """One good seal is proof. Several are tried, lest a damaged record be taken for a wrong key."""
    verdict = None
    for table, key in _SEALED.items():
        rows = db.rows(f"SELECT {key}, sealed FROM {table} LIMIT {_SAMPLES}") if table in tables else []
        for row_id, sealed in rows:
            try:
                sealer.unseal(sealed, f"{table}/{row_id}")
            except BrokenSealError:
                verdict = False
            else:
                return True
    return verdict

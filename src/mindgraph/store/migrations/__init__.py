"""Numbered migrations: modules named `m001_initial` and so on, each with `migrate(db)`.

Append new ones; never edit one that has been released.
"""

import importlib
import pkgutil

from mindgraph.model.errors import NewerDataError
from mindgraph.model.times import now, to_micros
from mindgraph.store.database import Database

_RECORD = "CREATE TABLE IF NOT EXISTS migrations (name VARCHAR PRIMARY KEY, applied_at BIGINT NOT NULL)"


def known_migrations() -> list[str]:
    return sorted(module.name for module in pkgutil.iter_modules(__path__))


def table_names(db: Database) -> set[str]:
    return set(db.column("SELECT table_name FROM duckdb_tables()"))


def pending_migrations(db: Database) -> list[str]:
    """Only reads."""
    applied = set(db.column("SELECT name FROM migrations") if "migrations" in table_names(db) else ())
    known = known_migrations()
    if applied.difference(known):
        raise NewerDataError(f"{db.path} was written by a newer MindGraph: upgrade to open it")
    return [name for name in known if name not in applied]


def migrate(db: Database) -> None:
    for name in pending_migrations(db):
        with db.transaction():
            db.run(_RECORD)
            importlib.import_module(f"{__name__}.{name}").migrate(db)
            db.run("INSERT INTO migrations VALUES (?, ?)", name, to_micros(now()))

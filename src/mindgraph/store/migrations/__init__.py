"""Numbered migrations: modules named `m001_initial` and so on, each with `migrate(db)`.

Append new ones; never edit one that has been released.
"""

import importlib
import pkgutil

from mindgraph.model.errors import StoreError
from mindgraph.model.times import now, to_micros
from mindgraph.store.database import Database


def known_migrations() -> list[str]:
    return sorted(module.name for module in pkgutil.iter_modules(__path__))


def migrate(db: Database) -> None:
    db.run("CREATE TABLE IF NOT EXISTS migrations (name VARCHAR PRIMARY KEY, applied_at BIGINT NOT NULL)")
    applied, known = set(db.column("SELECT name FROM migrations")), known_migrations()
    if applied.difference(known):
        raise StoreError(f"{db.path} was written by a newer MindGraph: upgrade to open it")
    for name in known:
        if name not in applied:
            with db.transaction():
                importlib.import_module(f"{__name__}.{name}").migrate(db)
                db.run("INSERT INTO migrations VALUES (?, ?)", name, to_micros(now()))

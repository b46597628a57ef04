"""Handoffs. Which of them are open is worked out on reading."""

from mindgraph.store.database import Database


def migrate(db: Database) -> None:
    db.run(
        """CREATE TABLE handoffs (id VARCHAR PRIMARY KEY, written_at BIGINT NOT NULL, home VARCHAR,
            terminal VARCHAR, started_at BIGINT, automatic BOOLEAN NOT NULL, conversation VARCHAR,
            replaces VARCHAR, import_id VARCHAR, sealed BLOB NOT NULL)"""
    )

"""The ledger of wins and mistakes. Directives are worked out from it on reading."""

from mindgraph.store.database import Database

_SCHEMA = """
CREATE TABLE ledger (id VARCHAR PRIMARY KEY, said_at BIGINT NOT NULL, result VARCHAR NOT NULL, home VARCHAR,
    message VARCHAR, conversation VARCHAR, import_id VARCHAR, sealed BLOB NOT NULL,
    -- derived
    pattern VARCHAR, outdated_at BIGINT,
    embedder VARCHAR, vector BLOB);  -- sealed

ALTER TABLE messages ADD COLUMN searched_for_corrections BOOLEAN DEFAULT false;
"""


def migrate(db: Database) -> None:
    db.run(_SCHEMA)

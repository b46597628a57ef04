"""What dreams change is kept as decisions. This holds their reports, and what the fold makes of archiving."""

from mindgraph.store.database import Database

_SCHEMA = """
CREATE TABLE dreams (id VARCHAR PRIMARY KEY,  -- its step
    dreamt_at BIGINT NOT NULL, automatic BOOLEAN NOT NULL);

ALTER TABLE memories ADD COLUMN archived BOOLEAN DEFAULT false;
ALTER TABLE memories ADD COLUMN archived_at BIGINT;
"""


def migrate(db: Database) -> None:
    db.run(_SCHEMA)

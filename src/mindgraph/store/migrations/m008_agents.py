"""What hooks bring and what agents are given."""

from mindgraph.store.database import Database

_SCHEMA = """
CREATE TABLE hook_events (id VARCHAR PRIMARY KEY, sealed BLOB NOT NULL);  -- only until they are dealt with

CREATE TABLE terminals (id VARCHAR PRIMARY KEY,  -- keyed hash of the session
    conversation VARCHAR, seen_at BIGINT NOT NULL, sealed BLOB NOT NULL);
CREATE TABLE offshoots (id VARCHAR PRIMARY KEY, parent VARCHAR NOT NULL);  -- teammates' conversations

CREATE TABLE deliveries (id VARCHAR PRIMARY KEY, given_at BIGINT NOT NULL, tokens INTEGER NOT NULL,
    sealed BLOB NOT NULL);

CREATE TABLE memory_files (id VARCHAR PRIMARY KEY,  -- keyed hash of the path
    note VARCHAR NOT NULL, request VARCHAR NOT NULL, path BLOB NOT NULL,  -- sealed
    size INTEGER, sealed BLOB);  -- null once deleted
"""


def migrate(db: Database) -> None:
    db.run(_SCHEMA)

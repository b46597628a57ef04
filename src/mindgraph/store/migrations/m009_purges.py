"""What has been purged, as hashes, so that it is not taken in again."""

from mindgraph.store.database import Database

_SCHEMA = """
CREATE TABLE purges (id VARCHAR PRIMARY KEY, purged_at BIGINT NOT NULL,
    scrubbed BOOLEAN NOT NULL);  -- the file has been rewritten since, and automatic backups dropped
CREATE TABLE purge_marks (mark VARCHAR NOT NULL, purge VARCHAR NOT NULL,
    portable BOOLEAN NOT NULL);  -- or else a keyed hash of words, which stays in this profile
"""


def migrate(db: Database) -> None:
    db.run(_SCHEMA)

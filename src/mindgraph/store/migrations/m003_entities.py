"""Entities, and how well each memory is connected. All of it is derived."""

from mindgraph.store.database import Database

# The forms lie in their text's own row, so they move, hide and are erased with it.
_SCHEMA = """
ALTER TABLE statements ADD COLUMN forms BIGINT[];  -- null until it has been read for names
ALTER TABLE messages ADD COLUMN forms BIGINT[];

CREATE TABLE forms (id BIGINT NOT NULL, entity BIGINT NOT NULL,  -- both are keyed hashes
    kind VARCHAR,  -- null unless the entity is established
    closes BOOLEAN NOT NULL, sealed BLOB NOT NULL);
CREATE TABLE rare_mentions (entity BIGINT NOT NULL, memory VARCHAR NOT NULL, said_at BIGINT NOT NULL,
    sharers BIGINT NOT NULL);
CREATE TABLE depths (id VARCHAR NOT NULL, links FLOAT NOT NULL);
"""


def migrate(db: Database) -> None:
    db.run(_SCHEMA)

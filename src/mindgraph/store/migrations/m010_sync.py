"""What lets two histories merge in either order, and what sync keeps track of."""

from mindgraph.store.database import Database

_SCHEMA = """
ALTER TABLE projects ADD COLUMN revision INTEGER DEFAULT 0;
ALTER TABLE projects ADD COLUMN twin_of VARCHAR;  -- derived: the same project, made earlier elsewhere
ALTER TABLE conversations ADD COLUMN title_revision INTEGER DEFAULT 0;
ALTER TABLE conversations ADD COLUMN place_revision INTEGER DEFAULT 0;
ALTER TABLE messages ADD COLUMN ordinal INTEGER;  -- its position where it was first stored; null if the same
ALTER TABLE messages ADD COLUMN revision INTEGER DEFAULT 0;
ALTER TABLE decisions ADD COLUMN synced BOOLEAN DEFAULT false;  -- made on another machine
ALTER TABLE memory_files ADD COLUMN revision INTEGER DEFAULT 0;

-- Two machines' projects may have the same alias.
CREATE TABLE single_aliases AS FROM project_aliases;
DROP TABLE project_aliases;
CREATE TABLE project_aliases (id VARCHAR, project VARCHAR, sealed BLOB NOT NULL, PRIMARY KEY (id, project));
INSERT INTO project_aliases FROM single_aliases;
DROP TABLE single_aliases;

CREATE TABLE topic_marks (id VARCHAR PRIMARY KEY,  -- keyed hash of the topic
    mark VARCHAR, revision INTEGER NOT NULL, sealed BLOB NOT NULL);

CREATE TABLE sync_checked (type VARCHAR NOT NULL, id VARCHAR NOT NULL, state UBIGINT NOT NULL);
CREATE TABLE sync_held (machine VARCHAR NOT NULL, number INTEGER NOT NULL, type VARCHAR NOT NULL,
    id VARCHAR NOT NULL, digest VARCHAR NOT NULL);  -- keyed hash of the record
"""


def migrate(db: Database) -> None:
    db.run(_SCHEMA)

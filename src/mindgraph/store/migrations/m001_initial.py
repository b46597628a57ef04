"""Times are microseconds since 1970, UTC. Every `sealed` column is AES-256-GCM."""

from mindgraph.store.database import Database

_SCHEMA = """
CREATE TABLE settings (key VARCHAR PRIMARY KEY, sealed BLOB NOT NULL);

CREATE TABLE imports (id VARCHAR PRIMARY KEY, started_at BIGINT NOT NULL, state VARCHAR NOT NULL,
    sealed BLOB NOT NULL);
CREATE TABLE bookmarks (id VARCHAR PRIMARY KEY, sealed BLOB NOT NULL);

CREATE TABLE projects (id VARCHAR PRIMARY KEY, created_at BIGINT NOT NULL, inferred BOOLEAN NOT NULL,
    sealed BLOB NOT NULL,
    merged_into VARCHAR NOT NULL);  -- derived; its own id unless merged
CREATE TABLE project_aliases (id VARCHAR PRIMARY KEY, project VARCHAR NOT NULL, sealed BLOB NOT NULL);

CREATE TABLE conversations (id VARCHAR PRIMARY KEY, source VARCHAR NOT NULL, import_id VARCHAR,
    home VARCHAR, placement VARCHAR, complete_at BIGINT, sealed BLOB NOT NULL,
    project VARCHAR, scope VARCHAR);  -- derived from home, moves and merges

CREATE TABLE messages (id VARCHAR PRIMARY KEY, conversation VARCHAR NOT NULL, position INTEGER NOT NULL,
    role VARCHAR NOT NULL, said_at BIGINT NOT NULL, kind VARCHAR, import_id VARCHAR, withdrawn_at BIGINT,
    exempt BOOLEAN NOT NULL,  -- never to be distilled
    sealed BLOB NOT NULL,
    distilled BOOLEAN NOT NULL, embedded BOOLEAN NOT NULL DEFAULT false);

CREATE TABLE statements (id VARCHAR PRIMARY KEY, kind VARCHAR NOT NULL, signal DOUBLE NOT NULL,
    said_at BIGINT NOT NULL, stored_at BIGINT NOT NULL, origin VARCHAR NOT NULL, home VARCHAR,
    conversation VARCHAR, import_id VARCHAR, lapses_at BIGINT, lineage VARCHAR,
    voice VARCHAR,  -- keyed hash of the speaker
    sealed BLOB NOT NULL,
    project VARCHAR, scope VARCHAR,  -- derived
    embedded BOOLEAN NOT NULL DEFAULT false,
    linking VARCHAR NOT NULL DEFAULT 'new',  -- new, stale or done
    threshold DOUBLE NOT NULL DEFAULT 0);  -- how similar an earlier statement must be to change its pairs
CREATE TABLE citations (statement VARCHAR NOT NULL, message VARCHAR NOT NULL);

CREATE TABLE message_vectors (id VARCHAR PRIMARY KEY, sealed BLOB NOT NULL);
CREATE TABLE statement_vectors (id VARCHAR PRIMARY KEY, sealed BLOB NOT NULL);

CREATE TABLE pairs (earlier VARCHAR NOT NULL, later VARCHAR NOT NULL, similarity DOUBLE NOT NULL,
    relation VARCHAR, confidence DOUBLE, judged_at BIGINT,  -- null until judged
    imported BOOLEAN NOT NULL DEFAULT false);
CREATE TABLE links (start_id VARCHAR NOT NULL, end_id VARCHAR NOT NULL, kind VARCHAR NOT NULL);

CREATE TABLE decisions (id VARCHAR PRIMARY KEY, step VARCHAR NOT NULL, decided_at BIGINT NOT NULL,
    action VARCHAR NOT NULL, target VARCHAR NOT NULL, other VARCHAR, is_reversal BOOLEAN NOT NULL,
    sealed BLOB NOT NULL,
    undone BOOLEAN NOT NULL DEFAULT false);  -- derived

-- All that follows is derived by folding statements, pairs and decisions in time order.
CREATE TABLE memories (id VARCHAR PRIMARY KEY, kind VARCHAR NOT NULL, signal DOUBLE NOT NULL,
    origin VARCHAR NOT NULL, project VARCHAR, valid_from BIGINT NOT NULL, last_said BIGINT NOT NULL,
    mentions INTEGER NOT NULL, valid_to BIGINT, ending VARCHAR, superseded_by VARCHAR,
    pinned BOOLEAN NOT NULL, sealed BLOB NOT NULL);
CREATE TABLE members (statement VARCHAR PRIMARY KEY, memory VARCHAR NOT NULL);
CREATE TABLE disputes (earlier VARCHAR NOT NULL, later VARCHAR NOT NULL, confidence DOUBLE NOT NULL);
"""


def migrate(db: Database) -> None:
    db.run(_SCHEMA)

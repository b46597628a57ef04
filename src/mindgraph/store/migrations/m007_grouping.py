"""What grouping knows of each conversation. It holds no text."""

from mindgraph.store.database import Database


def migrate(db: Database) -> None:
    db.run(
        """CREATE TABLE sketches (id VARCHAR PRIMARY KEY,  -- the conversation
            searched VARCHAR,  -- stamp of the messages and project names with which it was last searched
            embedded VARCHAR,  -- stamp of the opening and the embedder that gave the vector
            sealed BLOB,  -- the vector; null for a language that the embedder does not know
            weighed BOOLEAN NOT NULL DEFAULT false)  -- compared with the others since it last changed"""
    )

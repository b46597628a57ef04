"""Where each memory lies in the brain."""

from mindgraph.store.database import Database


def migrate(db: Database) -> None:
    db.run(
        """CREATE TABLE positions (id VARCHAR NOT NULL,
            lobe VARCHAR NOT NULL,  -- the project in which it was placed, or ''
            x FLOAT NOT NULL, y FLOAT NOT NULL, z FLOAT NOT NULL,
            settled BOOLEAN NOT NULL)  -- placed by its meaning, and not for the time being"""
    )

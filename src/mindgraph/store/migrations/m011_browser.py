"""Which messages the browser brought, since Takeout may bring the same turns under other ids."""

from mindgraph.store.database import Database


def migrate(db: Database) -> None:
    db.run("ALTER TABLE messages ADD COLUMN seen_in_browser BOOLEAN DEFAULT false")

"""Every recall follows the links of its best memories, and would otherwise read these tables whole."""

from mindgraph.store.database import Database

_SCHEMA = """
CREATE INDEX pairs_by_later ON pairs (later);
CREATE INDEX rare_mentions_by_memory ON rare_mentions (memory);
CREATE INDEX rare_mentions_by_entity ON rare_mentions (entity);
"""


def migrate(db: Database) -> None:
    db.run(_SCHEMA)

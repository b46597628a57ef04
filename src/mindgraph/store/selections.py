"""Parts of the store, named by the keys of their records: all of it, or all that is in some projects."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from mindgraph.store.database import AMONG
from mindgraph.store.table import Table

# The keys of each type of record. A verdict goes by its later statement, and a link by its start.
Selection = dict[str, set[str]]

# For each type, in the order in which records are written: its keys, each with a number that changes
# whenever its records may have. Decisions go first, so that nothing arrives before the wall around it.
KEYS = {
    "project": """SELECT p.id, hash(created_at, inferred, revision, count(a.id)) FROM projects p
                  LEFT JOIN project_aliases a ON a.project = p.id
                  GROUP BY p.id, created_at, inferred, revision""",
    "decision": "SELECT id, 0 FROM decisions",
    "purge": "SELECT id, 0 FROM purges",
    "conversation": """SELECT id, hash(source, home, placement, complete_at, title_revision,
                                       place_revision, parent)
                       FROM conversations LEFT JOIN offshoots USING (id)""",
    "message": "SELECT id, hash(coalesce(ordinal, position), exempt, revision) FROM messages",
    "memory": "SELECT id, hash(stored_at) FROM statements",
    "verdict": """SELECT later, bit_xor(hash(earlier, relation, confidence)) FROM pairs
                  WHERE confidence IS NOT NULL GROUP BY later""",
    "link": "SELECT start_id, hash(count(*)) FROM links GROUP BY start_id",
    "handoff": "SELECT id, hash(written_at) FROM handoffs",
    "entry": "SELECT id, 0 FROM ledger",
    "file": "SELECT id, hash(revision, request) FROM memory_files",
    "topic": "SELECT id, hash(revision, mark) FROM topic_marks",
    "dream": "SELECT id, 0 FROM dreams",
}

_IN_PROJECTS = f"""
    WITH wanted AS (SELECT id FROM projects WHERE merged_into {AMONG}),
    chats AS (SELECT id FROM conversations WHERE project IN (FROM wanted))
    SELECT 'project', id FROM wanted
    UNION ALL SELECT 'conversation', id FROM chats
    UNION ALL SELECT 'message', id FROM messages WHERE conversation IN (FROM chats)
    UNION ALL SELECT unnest(['memory', 'verdict', 'link']), id FROM statements WHERE project IN (FROM wanted)
    UNION ALL SELECT 'handoff', h.id FROM handoffs h LEFT JOIN conversations c ON c.id = h.conversation
              WHERE coalesce(c.project, h.home) IN (FROM wanted)
    UNION ALL SELECT 'entry', l.id FROM ledger l LEFT JOIN conversations c ON c.id = l.conversation
              WHERE coalesce(l.home, c.project) IN (FROM wanted)"""


def selection_of(keys: Iterable[tuple[str, ...]]) -> Selection:
    """From (type, key). A type that is not among them has no keys."""
    selection: Selection = defaultdict(set)
    for record_type, key in keys:
        selection[record_type].add(key)
    return selection


class Selections(Table):
    name = "projects"

    def everything(self) -> Selection:
        return selection_of(
            (record_type, key) for record_type, keys in KEYS.items() for key in self._db.column(keys)
        )

    def in_projects(self, projects: Collection[str]) -> Selection:
        """Without the decisions, files and topics, which follow from these."""
        return selection_of(self._db.rows(_IN_PROJECTS, projects))

    def among(self, ids: Collection[str]) -> Selection:
        """Those of the ids that are messages, memories, handoffs or ledger entries."""
        return selection_of(
            self._db.rows(
                f"""SELECT 'message', id FROM messages WHERE id {AMONG}
                    UNION ALL SELECT unnest(['memory', 'verdict', 'link']), statement FROM members
                              WHERE memory {AMONG}
                    UNION ALL SELECT 'handoff', id FROM handoffs WHERE id {AMONG}
                    UNION ALL SELECT 'entry', id FROM ledger WHERE id {AMONG}""",
                *[ids] * 4,
            )
        )

    def decision_ends(self) -> list[tuple[str, str, str, str | None]]:
        """Each decision's id, step, target and other, the oldest first."""
        return self._db.rows("SELECT id, step, target, other FROM decisions ORDER BY decided_at, id")

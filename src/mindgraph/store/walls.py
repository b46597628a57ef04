"""What has been walled or made private, and all that would give it away."""

from collections.abc import Collection
from dataclasses import dataclass

from mindgraph.store.database import AMONG
from mindgraph.store.table import Table


@dataclass(frozen=True, slots=True)
class Restriction:
    type: str  # project, conversation or memory
    id: str  # as it is now, after any merge
    project: str | None
    is_private: bool  # or else walled


def _among(number: int) -> str:
    return f"IN (SELECT unnest(${number}::VARCHAR[]))"


# $1 holds hidden projects, $2 hidden conversations and $3 hidden memories.
_SECRETS = f"""
    chats AS (SELECT id FROM conversations WHERE id {_among(2)}
              UNION SELECT id FROM offshoots WHERE parent {_among(2)}),
    secrets AS (
        SELECT id FROM memories WHERE id {_among(3)}
        UNION SELECT id FROM statements JOIN memories USING (id) WHERE conversation IN (FROM chats)
        UNION SELECT m.id FROM memories m JOIN citations ON statement = m.id
              JOIN messages ON messages.id = message WHERE conversation IN (FROM chats))"""

_DECIDED = "SELECT memory FROM members JOIN decisions ON target = statement WHERE NOT undone AND action"

# A successor that was known before the memory that it replaced gives nothing of that away.
# A dispute lapses when either memory is replaced, so a doubt also goes by the verdict that raised it.
# It is cleared by keeping both, and not by keeping the old one, which outdates the new in the same step.
_HEIRS = f"""
    WITH RECURSIVE {_SECRETS},
    enclosed AS (SELECT id FROM memories WHERE project {_among(1)}),
    cleared AS (
        SELECT least(a.memory, b.memory), greatest(a.memory, b.memory) FROM decisions d
        JOIN members a ON a.statement = d.target JOIN members b ON b.statement = d.other
        WHERE action = 'keep-both' AND NOT undone
          AND step NOT IN (SELECT step FROM decisions WHERE action = 'outdate')),
    ties AS (
        SELECT id AS earlier, superseded_by AS later, 'folded' AS tie FROM memories WHERE later IS NOT NULL
        UNION ALL SELECT earlier, later, 'folded' FROM disputes
        UNION ALL SELECT memory, later, relation FROM pairs JOIN members ON statement = earlier
                  WHERE relation IN ('same', 'replaces', 'contradicts')),
    follows AS MATERIALIZED (
        FROM (SELECT old.id AS old, heir.id AS heir
              FROM ties JOIN memories old ON old.id = earlier JOIN memories heir ON heir.id = later
              WHERE tie = 'same' OR heir.valid_from >= old.valid_from AND (
                  tie = 'folded' OR old.project IS NOT DISTINCT FROM heir.project
                  AND (least(earlier, later), greatest(earlier, later)) NOT IN (FROM cleared)))
        WHERE heir NOT IN ({_DECIDED} IN ('share', 'wall', 'hide'))),
    heirs(id) AS (
        SELECT heir FROM follows
        WHERE old IN (FROM secrets) OR old IN (FROM enclosed) AND heir NOT IN ({_DECIDED} = 'move')
        UNION SELECT heir FROM follows JOIN heirs ON old = id)
    FROM heirs EXCEPT FROM secrets EXCEPT FROM enclosed"""

_BETRAYING = f"""
    WITH {_SECRETS},
    stating AS (
        SELECT said.conversation, said.position, statement = m.id OR m.id {_among(3)} AS closes
        FROM memories m JOIN members ON memory = m.id JOIN citations USING (statement)
        JOIN messages said ON said.id = message JOIN conversations c ON c.id = said.conversation
        WHERE (m.id IN (FROM secrets) OR m.project {_among(1)})
          AND NOT coalesce(c.project {_among(1)}, false)),
    closed AS (SELECT conversation FROM stating WHERE closes
               UNION SELECT id FROM offshoots WHERE parent IN (SELECT conversation FROM stating WHERE closes)
               UNION FROM chats),
    touched AS (FROM closed UNION SELECT conversation FROM stating)
    FROM chats UNION FROM secrets
    UNION SELECT id FROM messages WHERE conversation IN (FROM closed)
    UNION SELECT m.id FROM messages m JOIN stating s USING (conversation)
          WHERE abs(m.position - s.position) <= 1 OR m.role = 'summary'
    UNION SELECT id FROM handoffs WHERE conversation IN (FROM touched)
    UNION SELECT id FROM ledger WHERE conversation IN (FROM touched)"""


class Walls(Table):
    name = "decisions"

    def restrictions(self) -> list[Restriction]:
        """Where things with different restrictions have merged, each of those is given."""
        latest = dict(
            self._db.kept_rows(
                """SELECT target, arg_max(action, (decided_at, id)) AS level FROM decisions
                   WHERE action IN ('share', 'wall', 'hide') AND NOT undone
                   GROUP BY target HAVING level <> 'share'"""
            )
        )
        if not latest:
            return []
        rows = self._db.rows(
            f"""SELECT id, 'project', merged_into, merged_into FROM projects WHERE id {_among(1)}
                UNION ALL SELECT id, 'conversation', id, project FROM conversations WHERE id {_among(1)}
                UNION ALL SELECT statement, 'memory', id, project FROM members JOIN memories ON id = memory
                          WHERE statement {_among(1)}""",
            latest,
        )
        return [
            Restriction(kind, key, project, latest[target] == "hide") for target, kind, key, project in rows
        ]

    def merged_into(self, project: str) -> list[str]:
        """With itself."""
        return self._db.column("SELECT id FROM projects WHERE merged_into = ?", project)

    def folders(self) -> list[tuple[str, str]]:
        """Every folder that is known, with its project."""
        rows = self._db.rows(
            "SELECT a.id, a.sealed, merged_into FROM project_aliases a JOIN projects p ON p.id = a.project"
        )
        aliases = ((self._sealer.unseal_json(sealed, f"projects/{key}"), p) for key, sealed, p in rows)
        return [(alias.removeprefix("folder:"), p) for alias, p in aliases if alias.startswith("folder:")]

    def betraying(
        self, projects: Collection[str], conversations: Collection[str], memories: Collection[str]
    ) -> set[str]:
        """The ids to withhold when these are hidden, beyond what lies in the projects themselves.

        A chat that stated a hidden memory may repeat it anywhere, so all its messages go, with the handoffs
        and lessons drawn from it. Where it only restated one that is hidden by its place, the turns around
        that and the summaries go.
        """
        memories = self.heirs(projects, conversations, memories).union(memories)
        return set(self._db.column(_BETRAYING, projects, conversations, memories))

    def heirs(
        self, projects: Collection[str], conversations: Collection[str], memories: Collection[str]
    ) -> set[str]:
        """The memories elsewhere that replace, may replace or restate what these hold, or their heirs.

        One with a setting of its own inherits nothing, and one that was moved leaves its project's wall.
        """
        return set(self._db.column(_HEIRS, projects, conversations, memories))

    def placed(self, ids: Collection[str]) -> dict[str, str | None]:
        """The project of each of these that is a memory, a message or a conversation."""
        return dict(
            self._db.rows(
                f"""SELECT id, project FROM memories WHERE id {_among(1)}
                    UNION ALL SELECT id, project FROM conversations WHERE id {_among(1)}
                    UNION ALL SELECT m.id, project FROM messages m JOIN conversations c ON c.id = conversation
                              WHERE m.id {_among(1)}""",
                ids,
            )
        )

    def messages_by_conversation(self, conversations: Collection[str]) -> dict[str, list[str]]:
        return dict(
            self._db.rows(
                f"SELECT conversation, list(id) FROM messages WHERE conversation {AMONG} GROUP BY 1",
                conversations,
            )
        )

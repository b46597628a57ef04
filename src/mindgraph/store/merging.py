"""The rows of the store as they are kept, without what is derived: for export, and for merging histories.

Where two histories hold different versions of one row, the same version wins whichever came first. What can
change counts its changes in a revision, so that no clock decides.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from mindgraph.model.conversations import Message
from mindgraph.model.memories import Statement
from mindgraph.model.times import from_micros, to_micros
from mindgraph.store.database import AMONG, micros, moment
from mindgraph.store.messages import Messages
from mindgraph.store.projects import Projects
from mindgraph.store.statements import Statements
from mindgraph.store.table import Table


@dataclass(frozen=True, slots=True)
class ProjectRow:
    id: str
    name: str  # before any rename
    created_at: datetime
    inferred: bool
    revision: int  # of the name
    aliases: frozenset[str]

    def merged(self, other: "ProjectRow") -> "ProjectRow":
        return replace(
            max(self, other, key=lambda row: (row.revision, row.name)),
            created_at=min(self.created_at, other.created_at),
            inferred=self.inferred and other.inferred,
            aliases=self.aliases | other.aliases,
        )


class ProjectRows(Projects):
    def rows(self) -> dict[str, ProjectRow]:
        """With those that were merged away, the oldest first."""
        aliases = self.own_aliases()
        return {
            key: ProjectRow(
                key, self._unseal(key, sealed), from_micros(at), inferred, revision, frozenset(aliases[key])
            )
            for key, sealed, at, inferred, revision in self._db.rows(
                "SELECT id, sealed, created_at, inferred, revision FROM projects ORDER BY created_at, id"
            )
        }

    def merge(self, rows: Sequence[ProjectRow]) -> bool:
        """Whether anything changed, in which case the projects are to be settled."""
        known = self.rows()
        merged = dict(known)
        for row in rows:
            merged[row.id] = merged.get(row.id, row).merged(row)
        changed = [row for key, row in merged.items() if row != known.get(key)]
        self._db.run_with(
            [
                {"id": row.id, "created_at": to_micros(row.created_at), "inferred": row.inferred}
                | {"revision": row.revision, "sealed": self._seal(row.id, row.name)}
                for row in changed
            ],
            """INSERT INTO projects BY NAME SELECT *, id AS merged_into FROM batch
               ON CONFLICT DO UPDATE SET created_at = excluded.created_at, inferred = excluded.inferred,
                                         revision = excluded.revision, sealed = excluded.sealed""",
        )
        self._db.run_with(
            [self._alias_row(row.id, alias) for row in changed for alias in row.aliases],
            "INSERT OR IGNORE INTO project_aliases BY NAME FROM batch",
        )
        return bool(changed)


@dataclass(frozen=True, slots=True)
class MessageState:
    ordinal: int  # its position where it was first stored
    exempt: bool
    withdrawn_at: datetime | None
    revision: int  # of the withdrawal and the ordinal

    def merged(self, other: "MessageState") -> "MessageState":
        later = max(self, other, key=lambda s: (s.revision, micros(s.withdrawn_at) or 0, s.ordinal))
        return replace(later, exempt=self.exempt and other.exempt)


class MessageRows(Messages):
    def states(self, ids: Collection[str]) -> dict[str, MessageState]:
        rows = self._db.rows(
            "SELECT id, coalesce(ordinal, position), exempt, withdrawn_at, revision "
            f"FROM messages WHERE id {AMONG}",
            ids,
        )
        return {
            key: MessageState(ordinal, exempt, moment(withdrawn), revision)
            for key, ordinal, exempt, withdrawn, revision in rows
        }

    def put_states(self, states: Mapping[str, MessageState]) -> None:
        self._db.run_with(
            [
                {"id": key, "ordinal": state.ordinal, "exempt": state.exempt}
                | {"withdrawn_at": micros(state.withdrawn_at), "revision": state.revision}
                for key, state in states.items()
            ],
            """UPDATE messages SET ordinal = batch.ordinal, exempt = batch.exempt, revision = batch.revision,
                                   withdrawn_at = batch.withdrawn_at
               FROM batch WHERE messages.id = batch.id""",
        )

    def rewrite(self, messages: Sequence[Message]) -> None:
        self._db.run_with(
            [
                {"id": m.id, "conversation": m.conversation, "said_at": to_micros(m.at)}
                | {"sealed": self._seal(m.id, [m.text, m.speaker])}
                for m in messages
            ],
            """UPDATE messages SET sealed = batch.sealed, said_at = batch.said_at, forms = NULL,
                                   conversation = batch.conversation
               FROM batch WHERE messages.id = batch.id""",
        )

    def reorder(self, conversations: Collection[str]) -> list[str]:
        """Returns those that moved. A conversation that went on in two places is put in time order."""
        rows = self._db.rows(
            f"""SELECT id, first, if(count(DISTINCT first) OVER chat = count(*) OVER chat, first,
                                     row_number() OVER (chat ORDER BY said_at, first, id) - 1) AS place
                FROM (SELECT id, conversation, said_at, position, coalesce(ordinal, position) AS first
                      FROM messages WHERE conversation {AMONG})
                WINDOW chat AS (PARTITION BY conversation) QUALIFY place <> position""",
            conversations,
        )
        self._db.run_with(
            [{"id": key, "ordinal": first, "position": place} for key, first, place in rows],
            "UPDATE messages SET ordinal = batch.ordinal, position = batch.position "
            "FROM batch WHERE messages.id = batch.id",
        )
        return [row[0] for row in rows]


class StatementRows(Statements):
    def rewrite(self, statements: Sequence[Statement]) -> None:
        """Their verdicts and decisions stay."""
        columns = (
            "kind",
            "signal",
            "said_at",
            "origin",
            "home",
            "conversation",
            "lapses_at",
            "lineage",
            "voice",
        )
        self._db.run_with(
            [self._row(statement, None) for statement in statements],
            f"UPDATE statements SET {', '.join(f'{name} = batch.{name}' for name in columns)}, "
            "sealed = batch.sealed, forms = NULL FROM batch WHERE statements.id = batch.id",
        )
        self._db.run(f"DELETE FROM citations WHERE statement {AMONG}", [s.id for s in statements])
        self._db.insert(
            "citations", [{"statement": s.id, "message": m} for s in statements for m in s.sources]
        )


class Ties(Table):
    """Columns that the other subjects' records do not show."""

    name = "offshoots"

    def lesson_homes(self, ids: Collection[str]) -> dict[str, str | None]:
        """The project that each handoff or ledger entry was given, before any move or merge."""
        return dict(
            self._db.rows(
                f"""SELECT id, home FROM handoffs WHERE id {AMONG}
                    UNION ALL SELECT id, home FROM ledger WHERE id {AMONG}""",
                ids,
                ids,
            )
        )

    def parents(self, conversations: Collection[str]) -> dict[str, str]:
        return dict(self._db.rows(f"SELECT id, parent FROM offshoots WHERE id {AMONG}", conversations))

    def add_parents(self, parents: Mapping[str, str]) -> None:
        self._db.run_with(
            [{"id": key, "parent": parent} for key, parent in parents.items()],
            """INSERT INTO offshoots BY NAME FROM batch
               ON CONFLICT DO UPDATE SET parent = least(parent, excluded.parent)""",
        )

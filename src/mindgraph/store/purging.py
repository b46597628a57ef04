"""Finding all that a purge reaches, and deleting what `Erasure` leaves to the background or to the fold.

A new table that holds a person's words, or anything drawn from them, belongs here.
tests/purging/test_coverage.py fails until it has been accounted for.
"""

from collections.abc import Collection
from datetime import datetime

from mindgraph.model.times import to_micros
from mindgraph.store.database import AMONG, micros
from mindgraph.store.table import Table

_BY_THEN = "<= coalesce(?::BIGINT, 9223372036854775807)"
_HOMES = "(SELECT id FROM projects WHERE merged_into = ?)"
_VISIBILITY = "action IN ('share', 'wall', 'hide')"


class Reach(Table):
    """Ids only: nothing here is unsealed."""

    name = "messages"

    def with_offshoots(self, conversations: Collection[str]) -> set[str]:
        children = self._db.column(f"SELECT id FROM offshoots WHERE parent {AMONG}", conversations)
        return {*conversations, *children}

    def conversations_of(self, messages: Collection[str]) -> set[str]:
        return self._ids(f"SELECT conversation FROM messages WHERE id {AMONG}", messages)

    def sources_of(self, statements: Collection[str]) -> set[str]:
        """With those that are not stored."""
        return self._ids(f"SELECT message FROM citations WHERE statement {AMONG}", statements)

    def replies_to(self, messages: Collection[str]) -> set[str]:
        return self._ids(
            f"""SELECT reply.id FROM messages said JOIN messages reply USING (conversation)
                WHERE said.id {AMONG} AND said.role <> 'assistant' AND reply.role = 'assistant'
                  AND reply.position = said.position + 1""",
            messages,
        )

    def statements(self) -> list[str]:
        return self._db.column("SELECT id FROM statements")

    def statements_in(self, conversations: Collection[str]) -> set[str]:
        return self._ids(f"SELECT id FROM statements WHERE conversation {AMONG}", conversations)

    def lessons_from(
        self, conversations: Collection[str], cut: Collection[str], messages: Collection[str]
    ) -> set[str]:
        """The handoffs of conversations that go or are cut, and the ledger entries of what goes."""
        return self._ids(
            f"""SELECT id FROM handoffs WHERE conversation {AMONG}
                UNION SELECT id FROM ledger WHERE conversation {AMONG} OR message {AMONG}""",
            {*conversations, *cut},
            conversations,
            messages,
        )

    def conversations_shown_in(self, project: str) -> set[str]:
        return self._ids("SELECT id FROM conversations WHERE project = ?", project)

    def statements_shown_in(self, project: str) -> set[str]:
        return self._ids("SELECT id FROM statements WHERE project = ?", project)

    def said_within(self, project: str, until: datetime) -> tuple[set[str], set[str]]:
        """Its messages and statements by then, without those that are there by likeness alone."""
        arguments = (project, to_micros(until))
        return self._ids(
            "SELECT m.id FROM messages m JOIN conversations c ON c.id = conversation "
            "WHERE scope = ? AND said_at <= ?",
            *arguments,
        ), self._ids("SELECT id FROM statements WHERE scope = ? AND said_at <= ?", *arguments)

    def lessons_within(self, project: str, until: datetime | None = None) -> set[str]:
        """A handoff whose conversation has been moved elsewhere went with it."""
        return self._ids(
            f"""SELECT h.id FROM handoffs h LEFT JOIN conversations c ON c.id = h.conversation
                WHERE h.home IN {_HOMES} AND c.project IS NULL AND written_at {_BY_THEN}
                UNION SELECT id FROM ledger WHERE home IN {_HOMES} AND said_at {_BY_THEN}""",
            *(project, micros(until)) * 2,
        )

    def imports_of(self, conversations: Collection[str], statements: Collection[str]) -> set[str]:
        return self._ids(
            f"""SELECT import_id FROM conversations WHERE id {AMONG}
                UNION SELECT import_id FROM messages WHERE conversation {AMONG}
                UNION SELECT import_id FROM statements WHERE id {AMONG}""",
            *(conversations, conversations, statements),
        )

    def steps_about(self, ids: Collection[str]) -> set[str]:
        return self._ids(f"SELECT step FROM decisions WHERE target {AMONG} OR other {AMONG}", ids, ids)

    def _ids(self, sql: str, *parameters: object) -> set[str]:
        return set(filter(None, self._db.column(sql, *parameters)))


class Purging(Table):
    name = "messages"

    def erase_lessons(self, ids: Collection[str]) -> None:
        self._db.run(
            "UPDATE ledger SET pattern = NULL "
            f"WHERE pattern IN (SELECT pattern FROM ledger WHERE id {AMONG})",
            ids,
        )
        self._delete(ids, handoffs=["id"], ledger=["id"], decisions=["target", "other"])

    def erase_traces(self, statements: Collection[str], conversations: Collection[str]) -> set[int]:
        """What was worked out from these, and from texts that have gone. Returns the entities that went."""
        self._delete(statements, positions=["id"], depths=["id"], rare_mentions=["memory"])
        self._delete(conversations, sketches=["id"])
        named = self._db.column(
            """DELETE FROM forms WHERE id NOT IN (
                   SELECT unnest(forms) FROM statements UNION SELECT unnest(forms) FROM messages)
               RETURNING entity"""
        )
        self._db.run("DELETE FROM rare_mentions WHERE entity NOT IN (SELECT entity FROM forms)")
        return set(named).difference(self._db.column("SELECT DISTINCT entity FROM forms"))

    def erase_topic_marks(self, keys: Collection[str]) -> None:
        self._delete(keys, topic_marks=["id"])

    def emptied(self, conversations: Collection[str]) -> set[str]:
        """A conversation stays while a memory takes its project and its walls from it."""
        return set(
            self._db.column(
                f"""SELECT id FROM conversations WHERE id {AMONG}
                    EXCEPT SELECT conversation FROM messages EXCEPT SELECT conversation FROM statements""",
                conversations,
            )
        )

    def erase_conversations(self, ids: Collection[str]) -> None:
        self._delete(ids, conversations=["id"], offshoots=["id"], decisions=["target"])

    def erase_terminals(self, conversations: Collection[str]) -> None:
        self._delete(conversations, terminals=["conversation"])

    def memory_file_notes(self) -> list[str]:
        """Those of deleted files too."""
        return self._db.column("SELECT DISTINCT note FROM memory_files")

    def erase_memory_files(self, notes: Collection[str]) -> None:
        self._delete(notes, memory_files=["note"])

    def erase_project(self, project: str) -> None:
        """Only if it holds nothing. Its wall stays, for a project that is made again in the same place."""
        if self._db.value(
            f"""SELECT 1 FROM conversations WHERE project = ? UNION SELECT 1 FROM statements WHERE project = ?
                UNION SELECT 1 FROM ledger WHERE home IN {_HOMES}
                UNION SELECT 1 FROM handoffs h LEFT JOIN conversations c ON c.id = h.conversation
                      WHERE h.home IN {_HOMES} AND c.project IS NULL""",
            *[project] * 4,
        ):
            return
        ids = self._db.column(f"FROM {_HOMES}", project)
        # What began there and was moved away keeps the place that it was moved to.
        self._db.run(f"UPDATE conversations SET home = NULL, placement = NULL WHERE home {AMONG}", ids)
        for table in ("statements", "handoffs"):
            self._db.run(f"UPDATE {table} SET home = NULL WHERE home {AMONG}", ids)
        self._db.run(
            f"DELETE FROM decisions WHERE (target {AMONG} OR other {AMONG}) AND NOT {_VISIBILITY}", ids, ids
        )
        self._delete(ids, project_aliases=["project"], projects=["id"], positions=["lobe"])

    def erase_undoings(self, steps: Collection[str]) -> None:
        """The undos and redos of those steps of which no decision is left."""
        while steps:
            steps = self._db.column(
                f"""DELETE FROM decisions WHERE action = 'undo' AND target {AMONG}
                    AND target NOT IN (SELECT step FROM decisions) RETURNING step""",
                steps,
            )

    def erase_spent_imports(self, ids: Collection[str]) -> None:
        """Of those of which nothing is left, only the names of their files would be."""
        left = " UNION ".join(
            f"SELECT import_id FROM {table} WHERE import_id IS NOT NULL"
            for table in ("conversations", "messages", "statements", "handoffs", "ledger")
        )
        self._db.run(
            f"DELETE FROM imports WHERE id {AMONG} AND state <> 'reading' AND id NOT IN ({left})", ids
        )

    def erase_bookmarks(self, conversations: Collection[str]) -> None:
        """A transcript's bookmark names the folder that it was worked in."""
        spent = [
            key
            for key, sealed in (self._db.rows("SELECT id, sealed FROM bookmarks") if conversations else ())
            if self._sealer.unseal_json(sealed, f"bookmarks/{key}").get("context", {}).get("conversation")
            in conversations
        ]
        self._delete(spent, bookmarks=["id"])

    def _delete(self, ids: Collection[str], **tables: list[str]) -> None:
        for table, columns in tables.items() if ids else ():
            condition = " OR ".join(f"{column} {AMONG}" for column in columns)
            self._db.run(f"DELETE FROM {table} WHERE {condition}", *[ids] * len(columns))

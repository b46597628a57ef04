"""Deleting messages and statements together with all that hangs on them."""

from collections.abc import Collection

from mindgraph.store.database import AMONG, Database


class Erasure:
    def __init__(self, db: Database) -> None:
        self._db = db

    def of_import(self, import_id: str) -> tuple[list[str], list[str], list[str]]:
        """The conversations, messages and statements that were new with an import."""
        conversations, messages, statements = (
            self._db.column(f"SELECT id FROM {table} WHERE import_id = ?", import_id)
            for table in ("conversations", "messages", "statements")
        )
        return conversations, messages, statements

    def erase_import(self, import_id: str) -> None:
        self._db.run("DELETE FROM imports WHERE id = ?", import_id)

    def erase_messages(self, ids: Collection[str]) -> None:
        for table in ("messages", "message_vectors"):
            self._db.run(f"DELETE FROM {table} WHERE id {AMONG}", ids)

    def erase_if_empty(self, conversations: Collection[str]) -> list[str]:
        empty = self._db.column(
            f"SELECT id FROM conversations WHERE id {AMONG} EXCEPT SELECT conversation FROM messages",
            conversations,
        )
        self._db.run(f"DELETE FROM conversations WHERE id {AMONG}", empty)
        self._db.run(f"DELETE FROM decisions WHERE target {AMONG}", empty)
        return empty

    def resting_on(self, messages: Collection[str]) -> list[str]:
        """The statements that cite these messages and no other that is stored."""
        return self._db.column(
            f"""SELECT statement FROM citations JOIN messages ON id = message
                GROUP BY statement HAVING bool_and(message {AMONG})""",
            messages,
        )

    def sourceless_in(self, conversations: Collection[str]) -> list[str]:
        """The statements made in these of which no message is left, as after a purge of their neighbour."""
        return self._db.column(
            f"""SELECT id FROM statements WHERE conversation {AMONG}
                EXCEPT SELECT statement FROM citations JOIN messages ON id = message""",
            conversations,
        )

    def erase_statements(self, ids: Collection[str]) -> set[str]:
        """Returns the other statements that a verdict or decision tied to these."""
        tied = self._db.rows(
            f"""SELECT target, other FROM decisions WHERE target {AMONG} OR other {AMONG}
                UNION SELECT earlier, later FROM pairs WHERE earlier {AMONG} OR later {AMONG}""",
            *[ids] * 4,
        )
        for table, columns in {
            "statements": ["id"],
            "statement_vectors": ["id"],
            "citations": ["statement"],
            "pairs": ["earlier", "later"],
            "links": ["start_id", "end_id"],
            "decisions": ["target", "other"],
        }.items():
            condition = " OR ".join(f"{column} {AMONG}" for column in columns)
            self._db.run(f"DELETE FROM {table} WHERE {condition}", *[ids] * len(columns))
        return {end for row in tied for end in row if end}

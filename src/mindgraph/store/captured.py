"""The messages of chats that the browser follows."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta

from mindgraph.model.times import from_micros, to_micros
from mindgraph.store.database import AMONG
from mindgraph.store.table import Table


class Captured(Table):
    name = "messages"

    def mark(self, ids: Collection[str]) -> None:
        self._db.run(f"UPDATE messages SET seen_in_browser = true WHERE id {AMONG}", ids)

    def prompts(
        self, source: str, start: datetime, end: datetime, margin: timedelta, *, seen_in_browser: bool
    ) -> list[tuple[datetime, str]]:
        """The time and id of each, the earliest first."""
        slack = margin // timedelta(microseconds=1)
        rows = self._db.rows(
            """SELECT said_at, m.id FROM messages m JOIN conversations c ON c.id = conversation
               WHERE source = ? AND role = 'user' AND said_at BETWEEN ? AND ? AND seen_in_browser = ?
               ORDER BY said_at""",
            source,
            to_micros(start) - slack,
            to_micros(end) + slack,
            seen_in_browser,
        )
        return [(from_micros(at), key) for at, key in rows]

    def cited(self, ids: Collection[str]) -> set[str]:
        return set(self._db.column(f"SELECT message FROM citations WHERE message {AMONG}", ids))

    def arrange(self, ids: Sequence[str]) -> None:
        """`ids` are all the messages of one conversation, in their new order."""
        self._db.run_with(
            [{"id": key, "position": position} for position, key in enumerate(ids)],
            "UPDATE messages SET position = batch.position, ordinal = NULL, revision = revision + 1 "
            "FROM batch WHERE messages.id = batch.id AND messages.position <> batch.position",
        )

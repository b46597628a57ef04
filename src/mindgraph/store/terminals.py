"""Agents' sessions as their hooks report them, and the events that are still to be dealt with."""

from collections.abc import Collection
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from typing import Any

from mindgraph.model.times import to_micros
from mindgraph.store.database import AMONG
from mindgraph.store.table import Table


@dataclass(slots=True)
class Terminal:
    """Times are microseconds, and 0 for never."""

    session: str
    conversation: str | None = None
    project: str | None = None
    briefed_at: int = 0
    captured_at: int = 0
    worked_at: int = 0  # the time of its automatic handoff
    last_message: str | None = None
    reply: str = ""  # from Stop, which is ahead of the transcript
    todos: dict[str, Any] = field(default_factory=dict)  # as `sources.todos` keeps them
    finished: list[str] = field(default_factory=list)  # subjects of tasks
    given: list[str] = field(default_factory=list)  # memories that are in its context, or a teammate's


class Terminals(Table):
    name = "terminals"

    def get(self, session: str) -> Terminal:
        return next(iter(self._select("id = ?", self._key(session))), Terminal(session))

    def all(self) -> list[Terminal]:
        return self._select("true")

    def put(self, terminal: Terminal) -> None:
        key, seen = self._key(terminal.session), max(terminal.briefed_at, terminal.captured_at)
        self._db.run(
            "INSERT OR REPLACE INTO terminals VALUES (?, ?, ?, ?)",
            *(key, terminal.conversation, seen, self._seal(key, asdict(terminal))),
        )

    def holding(self, messages: Collection[str]) -> list[Terminal]:
        """Those in whose conversation, or whose teammates', any of these was said."""
        return self._select(
            f"""conversation IN (SELECT coalesce(parent, m.conversation) FROM messages m
                                 LEFT JOIN offshoots o ON o.id = m.conversation WHERE m.id {AMONG})""",
            messages,
        )

    def drop_spent(self, seen_before: datetime) -> None:
        self._db.run("DELETE FROM terminals WHERE seen_at < ?", to_micros(seen_before))

    def drop_erased_text(self) -> None:
        """After messages were erased: a terminal's reply may quote them, and its to-dos go with its chat."""
        terminals = self._select("conversation IS NOT NULL")
        left = set(
            self._db.column(
                "SELECT id FROM conversations SEMI JOIN terminals t ON t.conversation = conversations.id"
            )
        )
        for terminal in terminals:
            if terminal.conversation not in left:
                bare = Terminal(terminal.session, briefed_at=terminal.briefed_at)
                read = {"offset": terminal.todos.get("offset", 0)}  # or they would be read in again
                self.put(replace(bare, captured_at=terminal.captured_at, todos=read))
            elif terminal.reply:
                self.put(replace(terminal, reply=""))

    def add_offshoot(self, conversation: str, parent: str) -> None:
        self._db.run("INSERT OR IGNORE INTO offshoots VALUES (?, ?)", conversation, parent)

    def latest_messages(self, conversation: str, role: str, count: int) -> list[str]:
        return self._db.column(
            "SELECT id FROM messages WHERE conversation = ? AND role = ? ORDER BY position DESC LIMIT ?",
            *(conversation, role, count),
        )

    def decisions(self, conversation: str, at: datetime, count: int) -> list[str]:
        """The latest memories of that kind that were stated in it and still hold."""
        return self._db.column(
            """SELECT m.id FROM statements s JOIN members ON statement = s.id JOIN memories m ON m.id = memory
               WHERE s.conversation = ? AND m.kind = 'decision' AND (valid_to IS NULL OR valid_to > ?)
                 AND ending IS DISTINCT FROM 'forgotten' AND ending IS DISTINCT FROM 'replaced'
               GROUP BY m.id ORDER BY max(s.said_at) DESC, m.id LIMIT ?""",
            *(conversation, to_micros(at), count),
        )

    def _key(self, session: str) -> str:
        return self._sealer.fingerprint(f"session/{session}")

    def _select(self, condition: str, *parameters: object) -> list[Terminal]:
        rows = self._db.rows(f"SELECT id, sealed FROM terminals WHERE {condition}", *parameters)
        return [Terminal(**self._unseal(key, sealed)) for key, sealed in rows]


class HookEvents(Table):
    name = "hook_events"

    def put(self, request_id: str, event: dict[str, Any]) -> None:
        self._db.run(
            "INSERT OR IGNORE INTO hook_events VALUES (?, ?)", request_id, self._seal(request_id, event)
        )

    def oldest(self) -> tuple[str, dict[str, Any]] | None:
        rows = self._db.rows("SELECT id, sealed FROM hook_events ORDER BY id LIMIT 1")
        return (rows[0][0], self._unseal(*rows[0])) if rows else None

    def drop(self, request_id: str) -> None:
        self._db.run("DELETE FROM hook_events WHERE id = ?", request_id)

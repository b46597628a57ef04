"""Memories and their disputes. All of it is derived, and is rewritten by each fold."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime
from sys import intern
from typing import Any

from mindgraph.model.memories import Dispute, Ending, Folded, Kind, Memory, Origin
from mindgraph.model.times import from_micros, to_micros
from mindgraph.store.database import AMONG, micros, moment
from mindgraph.store.table import Table

_CURRENT = "(valid_to IS NULL OR valid_to > $1)"
_KINDS = {kind.value: kind for kind in Kind}
_ORIGINS = {origin.value: origin for origin in Origin}


@dataclass(frozen=True, slots=True)
class Staleness:
    """A message stated a memory that has ended, or is the assistant's reply to one that did."""

    message: str
    memory: str
    ending: Ending
    superseded_by: str | None
    is_reply: bool


class Memories(Table):
    name = "memories"

    def rewrite(self, statements: Collection[str], folded: Folded) -> set[str]:
        """Replace all that was derived from these statements. Returns the memories that no longer exist."""
        before = set(self._db.column(f"SELECT memory FROM members WHERE statement {AMONG}", statements))
        if before:
            self._db.run(f"DELETE FROM members WHERE statement {AMONG}", statements)
            self._db.run(f"DELETE FROM memories WHERE id {AMONG}", before)
            self._db.run(f"DELETE FROM disputes WHERE later {AMONG} OR earlier {AMONG}", before, before)
        self._db.insert(self.name, [self._row(memory) for memory in folded.memories])
        self._db.insert("members", [{"statement": s, "memory": m} for s, m in folded.membership.items()])
        self._db.insert(
            "disputes",
            [{"earlier": d.earlier, "later": d.later, "confidence": d.confidence} for d in folded.disputes],
        )
        return before - {memory.id for memory in folded.memories}

    def _row(self, memory: Memory) -> dict[str, object]:
        return {
            "id": memory.id,
            "kind": memory.kind,
            "signal": memory.signal,
            "origin": memory.origin,
            "project": memory.project,
            "valid_from": to_micros(memory.valid_from),
            "last_said": to_micros(memory.last_said),
            "mentions": memory.mentions,
            "valid_to": micros(memory.valid_to),
            "ending": memory.ending,
            "superseded_by": memory.superseded_by,
            "pinned": memory.pinned,
            "archived": memory.archived_at is not None,
            "archived_at": micros(memory.archived_at),
            "sealed": self._seal(memory.id, [memory.text, memory.speaker, memory.sources]),
        }

    def get(self, ids: Collection[str]) -> dict[str, Memory]:
        rows = self._db.rows(
            "SELECT id, kind, signal, origin, project, valid_from, last_said, mentions, valid_to, ending, "
            f"superseded_by, pinned, archived_at, sealed FROM memories WHERE id {AMONG}",
            ids,
        )
        return {
            row[0]: _memory(row, *sealed) for row, sealed in zip(rows, self._unseal_all(rows), strict=True)
        }

    def ids(self) -> list[str]:
        """The oldest first."""
        return self._db.column("SELECT id FROM memories ORDER BY valid_from, id")

    def holding(self, statements: Collection[str]) -> dict[str, str]:
        """The memory that each statement belongs to."""
        return dict(
            self._db.rows(f"SELECT statement, memory FROM members WHERE statement {AMONG}", statements)
        )

    def statements_of(self, memories: Collection[str]) -> dict[str, str]:
        """Each statement of these memories, with its memory."""
        return dict(self._db.rows(f"SELECT statement, memory FROM members WHERE memory {AMONG}", memories))

    def replaced_by(self, memories: Collection[str]) -> list[str]:
        return self._db.column(
            f"SELECT id FROM memories WHERE superseded_by {AMONG} ORDER BY valid_from, id", memories
        )

    def said_in(self, memories: Collection[str]) -> dict[str, str]:
        """The conversation of each memory that was first said in a chat. It may be one that is not stored."""
        rows = self._db.rows(f"SELECT id, conversation FROM statements WHERE id {AMONG}", memories)
        return {memory: chat for memory, chat in rows if chat}

    def origins(self, said_in: Mapping[str, str]) -> dict[str, tuple[str, str]]:
        """For each memory whose conversation is stored, that and its source."""
        if not said_in:
            return {}
        chats = set(said_in.values())
        sources = dict(self._db.rows(f"SELECT id, source FROM conversations WHERE id {AMONG}", chats))
        return {memory: (chat, sources[chat]) for memory, chat in said_in.items() if chat in sources}

    def disputes(self, at: datetime, memories: Collection[str] | None = None) -> list[Dispute]:
        """Those between memories that are both current, the weightiest first."""
        disputes = self._db.kept_rows("SELECT earlier, later, confidence FROM disputes")
        if memories is not None:
            asked = set(memories)
            disputes = [row for row in disputes if row[0] in asked or row[1] in asked]
        if not disputes:
            return []
        weights = dict(
            self._db.rows(
                f"SELECT id, signal * (1 + ln(mentions)) FROM memories "
                f"WHERE valid_from <= $1 AND {_CURRENT} AND id IN (SELECT unnest($2::VARCHAR[]))",
                to_micros(at),
                {end for row in disputes for end in row[:2]},
            )
        )
        rows = [row for row in disputes if row[0] in weights and row[1] in weights]
        rows.sort(key=lambda row: (-row[2] * weights[row[0]], row))
        return [Dispute(*row) for row in rows]

    def staleness(self, messages: Collection[str], at: datetime) -> list[Staleness]:
        rows = self._db.rows(
            f"""WITH asked AS (SELECT id, conversation, position, role FROM messages WHERE id {AMONG}),
                stating AS (
                    SELECT id AS asked, id AS message FROM asked
                    UNION ALL SELECT a.id, p.id FROM asked a JOIN messages p
                    ON a.role = 'assistant' AND p.conversation = a.conversation
                    AND p.position = a.position - 1)
                SELECT DISTINCT asked, m.id, ending, superseded_by, asked <> message
                FROM stating JOIN citations USING (message) JOIN members USING (statement)
                JOIN memories m ON m.id = members.memory
                WHERE ending = 'forgotten' OR (ending IN ('replaced', 'outdated') AND valid_to <= ?)""",
            messages,
            to_micros(at),
        )
        return [Staleness(message, memory, Ending(ending), *rest) for message, memory, ending, *rest in rows]

    def current_by_project(self, at: datetime) -> dict[str | None, int]:
        return dict(
            self._db.rows(
                f"SELECT project, count(*) FROM memories WHERE {_CURRENT} GROUP BY 1", to_micros(at)
            )
        )


def _memory(row: tuple[Any, ...], text: str, speaker: str | None, sources: list[str]) -> Memory:
    """Each start makes and holds all of them: so it shares values, and spares itself keywords."""
    key, kind, signal, origin, project, start, last, mentions, end, ending, heir, pinned, archived, _ = row
    valid_from = from_micros(start)
    return Memory(
        key,
        text,
        _KINDS[kind],
        signal,
        _ORIGINS[origin],
        project and intern(project),
        valid_from,
        valid_from if last == start else from_micros(last),
        mentions,
        tuple(sources),
        moment(end),
        ending and Ending(ending),
        heir,
        pinned,
        speaker,
        moment(archived),
    )

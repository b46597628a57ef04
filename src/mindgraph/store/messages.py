"""Messages, word for word."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime

from mindgraph.model.conversations import Message, Role
from mindgraph.model.memories import Kind
from mindgraph.model.times import from_micros, to_micros
from mindgraph.store.database import AMONG, micros, moment
from mindgraph.store.table import Table

DISTILLED_ROLES = (Role.USER, Role.NOTE)


@dataclass(frozen=True, slots=True)
class StoredMessage:
    message: Message
    position: int
    import_id: str | None = None
    withdrawn_at: datetime | None = None


class Messages(Table):
    name = "messages"

    def add(self, messages: Sequence[Message], import_id: str | None) -> list[StoredMessage]:
        """Append the messages that are new to their conversations, and return those."""
        absent = self.absent([message.id for message in messages])
        if not absent:
            return []
        last = dict(
            self._db.rows(
                f"SELECT conversation, max(position) FROM messages WHERE conversation {AMONG} GROUP BY 1",
                {message.conversation for message in messages},
            )
        )
        added = []
        for message in messages:
            if message.id in absent:
                absent.remove(message.id)
                last[message.conversation] = last.get(message.conversation, -1) + 1
                added.append(StoredMessage(message, last[message.conversation], import_id))
        self._db.insert(self.name, [self._row(stored) for stored in added])
        return added

    def _row(self, stored: StoredMessage) -> dict[str, object]:
        message = stored.message
        return {
            "id": message.id,
            "conversation": message.conversation,
            "position": stored.position,
            "role": message.role,
            "said_at": to_micros(message.at),
            "kind": message.kind,
            "import_id": stored.import_id,
            "exempt": message.distilled,
            "distilled": message.distilled or message.role not in DISTILLED_ROLES,
            "sealed": self._seal(message.id, [message.text, message.speaker]),
        }

    def get(self, ids: Collection[str]) -> dict[str, StoredMessage]:
        return {stored.message.id: stored for stored in self._select(f"id {AMONG}", ids)}

    def of_conversations(self, conversations: Collection[str]) -> list[StoredMessage]:
        return self._select(f"conversation {AMONG} ORDER BY conversation, position", conversations)

    def _select(self, condition: str, *parameters: object) -> list[StoredMessage]:
        rows = self._db.rows(
            "SELECT id, conversation, role, said_at, distilled, kind, sealed, position, import_id, "
            f"withdrawn_at FROM messages WHERE {condition}",
            *parameters,
        )
        found = []
        for key, conversation, role, at, distilled, kind, sealed, position, import_id, withdrawn in rows:
            text, speaker = self._unseal(key, sealed)
            message = Message(
                key, conversation, role, text, from_micros(at), speaker, distilled, kind and Kind(kind)
            )
            found.append(StoredMessage(message, position, import_id, moment(withdrawn)))
        return found

    def ids(self) -> list[str]:
        """The newest first."""
        return self._db.column("SELECT id FROM messages ORDER BY said_at DESC")

    def ids_in(self, conversations: Collection[str]) -> list[str]:
        return self._db.column(f"SELECT id FROM messages WHERE conversation {AMONG}", conversations)

    def typed_sample(self, count: int) -> list[str]:
        ids = self._db.column("SELECT id FROM messages WHERE role = 'user' ORDER BY hash(id) LIMIT ?", count)
        return [stored.message.text for stored in self.get(ids).values()]

    def undistilled(self, limit: int) -> list[StoredMessage]:
        ids = self._db.column(
            "SELECT id FROM messages WHERE NOT distilled ORDER BY said_at DESC LIMIT ?", limit
        )
        return list(self.get(ids).values()) if ids else []

    def prompts(self, ids: Collection[str]) -> dict[str, str]:
        """For each message that answers the assistant, the assistant's words."""
        before = dict(
            self._db.rows(
                f"""SELECT m.id, p.id FROM messages m JOIN messages p
                    ON p.conversation = m.conversation AND p.position = m.position - 1
                    WHERE m.id {AMONG} AND p.role = 'assistant'""",
                ids,
            )
        )
        turns = self.get(set(before.values()))
        return {key: turns[previous].message.text for key, previous in before.items() if previous in turns}

    def claim_for_distilling(self, ids: Collection[str]) -> set[str]:
        """Mark as distilled those that still exist and were not, and return them."""
        claimed = set(self._db.column(f"SELECT id FROM messages WHERE NOT distilled AND id {AMONG}", ids))
        self._db.run(f"UPDATE messages SET distilled = true WHERE id {AMONG}", claimed)
        return claimed

    def allow_distilling(self, ids: Collection[str]) -> None:
        self._db.run(f"UPDATE messages SET exempt = false WHERE exempt AND id {AMONG}", ids)

    def distill_again(self) -> int:
        return int(
            self._db.value(
                f"UPDATE messages SET distilled = false WHERE NOT exempt AND role {AMONG}",
                [role.value for role in DISTILLED_ROLES],
            )
        )

    def withdrawals(self, conversation: str) -> dict[str, datetime | None]:
        rows = self._db.rows("SELECT id, withdrawn_at FROM messages WHERE conversation = ?", conversation)
        return {key: moment(withdrawn) for key, withdrawn in rows}

    def withdraw(self, ids: Collection[str], at: datetime | None) -> None:
        """`at` None takes a withdrawal back."""
        if ids:
            self._db.run(
                f"UPDATE messages SET withdrawn_at = ?, revision = revision + 1 WHERE id {AMONG}",
                micros(at),
                ids,
            )

"""Stored things as the JSON records of the public interface."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from typing import Any

from mindgraph.model.errors import InvalidInputError, NotFoundError
from mindgraph.model.memories import Edge, Memory
from mindgraph.model.times import format_time, now
from mindgraph.store import Store
from mindgraph.store.conversations import StoredConversation
from mindgraph.store.messages import StoredMessage

Json = dict[str, Any]

_SHORTEST_PREFIX = 4


def find_record(store: Store, given: str) -> tuple[str, str]:
    """The type and full id for an id or the start of one."""
    given = given.strip()
    return only_match(given, store.starting_with(given, exactly=True) or matching_ids(store, given))


def matching_ids(store: Store, given: str) -> list[tuple[str, str, str]]:
    return store.starting_with(given, exactly=len(given) < _SHORTEST_PREFIX)


def only_match(given: str, matches: Sequence[tuple[str, str, str]]) -> tuple[str, str]:
    """A whole id goes before those that it is the start of."""
    exact = [match for match in matches if match[0] == given][:1]
    found = {(record_type, key) for _, record_type, key in exact or matches}
    if not found:
        raise unknown_id(given)
    if len(found) > 1:
        raise InvalidInputError(f"several ids begin with {given!r}: give more of it")
    return found.pop()


def unknown_id(given: str) -> NotFoundError:
    return NotFoundError(f"nothing has the id {given[:70]!r}: take one from recall")


def find_memory(store: Store, given: str) -> Memory:
    return matched_memory(store, given, *find_record(store, given))


def matched_memory(store: Store, given: str, record_type: str, key: str) -> Memory:
    if record_type != "memory":
        raise InvalidInputError(f"{given!r} is a {record_type}: give the id of a memory")
    return store.memories.get([key])[key]


def optional_time(moment: datetime | None) -> str | None:
    return format_time(moment) if moment else None


class Records:
    """Made for one request, since it keeps the projects' names."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._names = {key: project.name for key, project in store.projects.all().items()}

    def project_name(self, project: str | None) -> str | None:
        return self._names.get(project or "")

    def memory(self, key: str) -> Json:
        return self.memories_by_id([key])[key]

    def memories_by_id(self, ids: Collection[str]) -> dict[str, Json]:
        memories = list(self._store.memories.get(ids).values()) if ids else []
        return {record["id"]: record for record in self.memories(memories)}

    def memories(self, memories: Sequence[Memory], said_in: Mapping[str, str] | None = None) -> list[Json]:
        """`said_in` spares a query, for a caller that has the memories' conversations."""
        if not memories:
            return []
        if said_in is None:
            said_in = self._store.memories.said_in([memory.id for memory in memories])
        origins = self._store.memories.origins(said_in)
        present, records = now(), []
        for memory in memories:
            conversation, source = origins.get(memory.id, (None, memory.origin))
            is_to_lapse = memory.ending == "lapsed" and memory.valid_to and memory.valid_to > present
            records.append(
                {
                    "type": "memory",
                    "id": memory.id,
                    "text": memory.text,
                    "kind": memory.kind,
                    "project": self.project_name(memory.project),
                    "valid_from": format_time(memory.valid_from),
                    "valid_to": None if is_to_lapse else optional_time(memory.valid_to),
                    "superseded_by": memory.superseded_by,
                    "sources": list(memory.sources),
                    "ending": None if is_to_lapse else memory.ending,
                    "lapses_at": optional_time(memory.valid_to) if memory.ending == "lapsed" else None,
                    "signal": memory.signal,
                    "mentions": memory.mentions,
                    "last_said": format_time(memory.last_said),
                    "pinned": memory.pinned,
                    "archived": memory.archived_at is not None,
                    "origin": memory.origin,
                    "source": source,
                    "conversation": conversation,
                    "speaker": memory.speaker,
                }
            )
        return records

    def messages(self, messages: Sequence[StoredMessage]) -> list[Json]:
        """With their conversation's title, source and project, for showing them alone."""
        if not messages:
            return []
        conversations = self._store.conversations.get({stored.message.conversation for stored in messages})
        return [
            message_record(stored)
            | {"title": chat.title, "source": chat.source, "project": self.project_name(chat.project)}
            for stored in messages
            if (chat := conversations.get(stored.message.conversation))
        ]

    def conversation(self, conversation: StoredConversation) -> Json:
        return {
            "type": "conversation",
            "id": conversation.id,
            "source": conversation.source,
            "title": conversation.title,
            "project": self.project_name(conversation.project),
            "grouped_by_likeness": conversation.project != conversation.scope,
        }


def message_record(stored: StoredMessage) -> Json:
    message = stored.message
    optional = {
        "speaker": message.speaker,
        "kind": message.kind,
        "withdrawn_at": optional_time(stored.withdrawn_at),
    }
    return {
        "type": "message",
        "id": message.id,
        "conversation": message.conversation,
        "role": message.role,
        "text": message.text,
        "at": format_time(message.at),
        "distilled": message.distilled,
    } | {name: value for name, value in optional.items() if value}


def edge_record(edge: Edge) -> Json:
    return {"type": "edge", "from": edge.start, "to": edge.end, "kind": edge.kind}

"""The store's rows as exact records. They hold nothing derived, and need no secret to be read."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import asdict

from mindgraph.engine.records import Json, message_record, optional_time
from mindgraph.model.times import format_time
from mindgraph.store import Store
from mindgraph.store.dreams import Dreams
from mindgraph.store.handoffs import Handoffs
from mindgraph.store.ledger import Ledger
from mindgraph.store.memory_files import MemoryFiles
from mindgraph.store.merging import MessageRows, ProjectRows, Ties
from mindgraph.store.purges import Purges
from mindgraph.store.topic_marks import TopicMarks

_KEY_FIELDS = {"verdict": "later", "link": "from"}


def exact_records(store: Store, record_type: str, keys: Collection[str]) -> list[Json]:
    """For keys as `store.selections` gives them. One that is no longer stored gives nothing."""
    found = _WRITERS[record_type](store, set(keys)) if keys else ()
    return [{"type": record_type, **fields} for fields in found]


def key_of(store: Store, record: Json) -> str:
    match record["type"]:
        case "file":
            return store.table(MemoryFiles).key(record["path"])
        case "topic":
            return store.table(TopicMarks).key(record["id"])
    return str(record[_KEY_FIELDS.get(record["type"], "id")])


def _projects(store: Store, keys: set[str]) -> Iterator[Json]:
    for key, row in store.table(ProjectRows).rows().items():
        if key in keys:
            yield asdict(row) | {"created_at": format_time(row.created_at), "aliases": sorted(row.aliases)}


def _decisions(store: Store, keys: set[str]) -> Iterator[Json]:
    return (asdict(decision) | {"at": format_time(decision.at)} for decision in store.decisions.get(keys))


def _purges(store: Store, keys: set[str]) -> Iterator[Json]:
    for purge in store.table(Purges).all():
        if purge.id in keys:
            yield {"id": purge.id, "at": format_time(purge.at), "marks": sorted(purge.marks)}


def _conversations(store: Store, keys: set[str]) -> Iterator[Json]:
    parents = store.table(Ties).parents(keys)
    for key, chat in sorted(store.conversations.get(keys).items()):
        yield {
            "id": key,
            "source": chat.source,
            "title": chat.title,
            "home": chat.home,
            "placement": chat.placement,
            "complete_at": optional_time(chat.complete_at),
            "parent": parents.get(key),
            "title_revision": chat.title_revision,
            "place_revision": chat.place_revision,
        }


def _messages(store: Store, keys: set[str]) -> Iterator[Json]:
    states = store.table(MessageRows).states(keys)
    for stored in sorted(
        store.messages.get(states).values(), key=lambda s: (s.message.conversation, s.position)
    ):
        state = states[stored.message.id]
        optional = {"exempt": state.exempt, "revision": state.revision}
        yield message_record(stored) | {"position": state.ordinal} | {k: v for k, v in optional.items() if v}


def _statements(store: Store, keys: set[str]) -> Iterator[Json]:
    for key, standing in sorted(store.statements.get(keys).items()):
        statement = standing.statement
        yield {
            "id": key,
            "text": statement.text,
            "kind": statement.kind,
            "valid_from": format_time(statement.said_at),
            "lapses_at": optional_time(statement.lapses_at),
            "sources": list(statement.sources),
            "signal": statement.signal,
            "origin": statement.origin,
            "conversation": statement.conversation,
            "speaker": statement.speaker,
            "home": statement.project,
            "lineage": statement.lineage,
        }


def _verdicts(store: Store, keys: set[str]) -> Iterator[Json]:
    return map(asdict, store.pairs.judged(keys))


def _links(store: Store, keys: set[str]) -> Iterator[Json]:
    return ({"from": edge.start, "to": edge.end, "kind": edge.kind} for edge in store.edges.given(keys))


def _handoffs(store: Store, keys: set[str]) -> Iterator[Json]:
    homes = store.table(Ties).lesson_homes(keys)
    for handoff in reversed(store.table(Handoffs).among(homes)):
        fields = {
            name: value for name, value in asdict(handoff).items() if name not in ("project", "closed_at")
        }
        times = {"at": format_time(handoff.at), "started_at": optional_time(handoff.started_at)}
        yield fields | times | {"home": homes[handoff.id]}


def _entries(store: Store, keys: set[str]) -> Iterator[Json]:
    homes = store.table(Ties).lesson_homes(keys)
    for entry in store.table(Ledger).among(homes):
        own = ("id", "result", "lesson", "pattern", "message", "conversation")
        yield {name: getattr(entry, name) for name in own} | {
            "at": format_time(entry.at),
            "home": homes[entry.id],
        }


def _files(store: Store, keys: set[str]) -> Iterator[Json]:
    return map(asdict, store.table(MemoryFiles).versions(keys))


def _topics(store: Store, keys: set[str]) -> Iterator[Json]:
    marks = store.table(TopicMarks)
    for mark in marks.all():
        if marks.key(mark.topic) in keys:
            yield {"id": mark.topic, "mark": mark.mark, "revision": mark.revision}


def _dreams(store: Store, keys: set[str]) -> Iterator[Json]:
    for dream in store.table(Dreams).all():
        if dream.step in keys:
            yield {"id": dream.step, "at": format_time(dream.at), "automatic": dream.automatic}


_WRITERS: dict[str, Callable[[Store, set[str]], Iterator[Json]]] = {
    "project": _projects,
    "decision": _decisions,
    "purge": _purges,
    "conversation": _conversations,
    "message": _messages,
    "memory": _statements,
    "verdict": _verdicts,
    "link": _links,
    "handoff": _handoffs,
    "entry": _entries,
    "file": _files,
    "topic": _topics,
    "dream": _dreams,
}

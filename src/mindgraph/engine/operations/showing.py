"""One record with its history, links and sources, and lists of conversations."""

from collections import defaultdict

from mindgraph.attention.entities import entities_of
from mindgraph.engine.arguments import Id, Limit, Name, Text, existing_project
from mindgraph.engine.caller import Caller
from mindgraph.engine.engine import Engine
from mindgraph.engine.lesson_records import LESSON_TYPES, shown_lesson
from mindgraph.engine.operations import operation
from mindgraph.engine.operations.recalling import search
from mindgraph.engine.records import Json, Records, message_record
from mindgraph.engine.screening import find_visible, screened
from mindgraph.engine.visibility import sight_of
from mindgraph.model.memories import Memory
from mindgraph.model.times import format_time, now
from mindgraph.search.queries import Query
from mindgraph.store import Store
from mindgraph.store.messages import StoredMessage

_MOST_LINKS = 30
_MOST_SOURCES = 20
_MESSAGES_PER_CONVERSATION = 4


@operation
def show(engine: Engine, caller: Caller, *, id: Id) -> Json:
    """A memory, message, conversation, handoff, ledger entry or directive, by its id or the start of it."""
    store, sight = engine.store, sight_of(engine.store, caller)
    record_type, key = find_visible(store, sight, id)
    if record_type in LESSON_TYPES:
        return shown_lesson(store, record_type, key, caller.at, sight)
    return screened(store, sight, _in_full(store, record_type, key))


def _in_full(store: Store, record_type: str, key: str) -> Json:
    records = Records(store)
    if record_type == "memory":
        return _memory(store, records, store.memories.get([key])[key])
    if record_type == "message":
        messages = list(store.messages.get([key]).values())
        record = records.messages(messages)[0] | _marks(store, messages)[key]
    else:
        messages = store.messages.of_conversations([key])
        marks = _marks(store, messages)
        record = records.conversation(store.conversations.get([key])[key])
        record["messages"] = [message_record(stored) | marks[stored.message.id] for stored in messages]
    drawn = store.memories.holding(store.statements.citing([stored.message.id for stored in messages]))
    memories = records.memories_by_id(set(drawn.values())).values()
    return record | {"memories": sorted(memories, key=lambda memory: memory["valid_from"])}


def _marks(store: Store, messages: list[StoredMessage]) -> dict[str, Json]:
    marks: dict[str, Json] = defaultdict(dict)
    for stale in store.memories.staleness([stored.message.id for stored in messages], now()):
        marks[stale.message]["forgotten" if stale.ending == "forgotten" else "outdated"] = True
    return marks


def _memory(store: Store, records: Records, memory: Memory) -> Json:
    edges = sorted(store.edges.touching([memory.id]), key=lambda edge: edge.kind == "related")[:_MOST_LINKS]
    others = records.memories_by_id({end for edge in edges for end in (edge.start, edge.end)})
    cited = store.messages.get(memory.sources[-_MOST_SOURCES:]).values()
    return records.memory(memory.id) | {
        "entities": [
            {"name": entity.name, "kind": entity.kind}
            for entity in entities_of(store, [memory.id]).get(memory.id, [])
        ],
        "history": records.memories(_history(store, memory)),
        "links": [
            {"kind": edge.kind, "outgoing": edge.start == memory.id, "memory": other}
            for edge in edges
            if (other := others.get(edge.end if edge.start == memory.id else edge.start))
        ],
        "source_messages": records.messages(sorted(cited, key=lambda stored: stored.message.at)),
    }


def _history(store: Store, memory: Memory) -> list[Memory]:
    """All that it replaced and all that replaced it, with itself, the oldest first."""
    chain, frontier = {memory.id: memory}, [memory.id]
    while frontier := [key for key in store.memories.replaced_by(frontier) if key not in chain]:
        chain |= store.memories.get(frontier)
    while (key := memory.superseded_by) and key not in chain and (found := store.memories.get([key])):
        memory = chain[key] = found[key]
    return sorted(chain.values(), key=lambda member: member.valid_from)


@operation
def conversations(
    engine: Engine,
    caller: Caller,
    *,
    query: Text | None = None,
    project: Name = "",
    source: Name = "",
    limit: Limit = 20,
) -> Json:
    """The conversations that best match `query`, each with its best message, or else the latest."""
    store, records = engine.store, Records(engine.store)
    only = existing_project(store, project) if project else None
    best: dict[str, Json] = {}
    if query is None:
        extents = store.conversations.extents(project=only, source=source or None, limit=limit)
    else:
        wanted = limit * _MESSAGES_PER_CONVERSATION
        hits, _ = search(
            engine, Query(query, now(), wanted, "messages", only_project=only, source=source or None)
        )
        messages = store.messages.get([hit.id for hit in hits])
        for hit in hits:
            if stored := messages.get(hit.id):
                match = {"id": hit.id, "text": stored.message.text[slice(*hit.passage)]}
                best.setdefault(stored.message.conversation, {"score": round(hit.score, 4), "match": match})
        order = list(best)[:limit]
        extents = sorted(store.conversations.extents(among=order), key=lambda e: order.index(e.conversation))
    found = store.conversations.get([extent.conversation for extent in extents])
    return {
        "conversations": [
            records.conversation(found[extent.conversation])
            | {
                "messages": extent.messages,
                "first_at": format_time(extent.first_at),
                "last_at": format_time(extent.last_at),
            }
            | best.get(extent.conversation, {})
            for extent in extents
            if extent.conversation in found
        ]
    }

"""One record with its history, links and sources."""

from collections import defaultdict

from mindgraph.attention.entities import entities_of
from mindgraph.engine.arguments import Id
from mindgraph.engine.caller import Caller
from mindgraph.engine.engine import Engine
from mindgraph.engine.lessons.records import LESSON_TYPES, shown_lesson
from mindgraph.engine.operations import operation
from mindgraph.engine.records import Json, Records, message_record
from mindgraph.engine.screening import find_visible, screened
from mindgraph.engine.visibility import sight_of
from mindgraph.model.memories import Memory
from mindgraph.model.times import now
from mindgraph.store import Store
from mindgraph.store.messages import StoredMessage

_MOST_LINKS = 30
_MOST_SOURCES = 20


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

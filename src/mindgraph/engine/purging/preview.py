"""What a purge would erase, keep and bring back, for the person to see first."""

from collections.abc import Collection

from mindgraph.engine.purging.extent import Extent
from mindgraph.engine.records import Json, Records
from mindgraph.model.memories import Ending
from mindgraph.store import Store

_MOST_SHOWN = 20
_LONGEST_EXCERPT = 300


def counts(store: Store, extent: Extent) -> Json:
    return {
        "conversations": len(extent.conversations - store.conversations.absent(extent.conversations)),
        "messages": len(extent.messages - store.messages.absent(extent.messages)),
        "memories": len(_memories(store, extent)[0]),
        "lessons": len(extent.lessons),
        "titles": len(extent.untitled),
    }


def examples(store: Store, extent: Extent) -> Json:
    """Each list holds the first few, beside the number that there are."""
    records, (going, restated) = Records(store), _memories(store, extent)
    staying = restated | set(store.memories.holding(extent.spared).values())
    replaced = store.memories.get(set(store.memories.replaced_by(going)) - going)
    reopened = {key for key, memory in replaced.items() if memory.ending is Ending.REPLACED}

    def some(ids: Collection[str]) -> list[Json]:
        found = records.memories_by_id(sorted(ids)[:_MOST_SHOWN]).values()
        return [_excerpt(record) for record in sorted(found, key=lambda record: record["valid_from"])]

    messages = store.messages.get(sorted(extent.messages)[:_MOST_SHOWN]).values()
    in_order = sorted(messages, key=lambda each: (each.message.at, each.position))
    return {
        "erased": some(going) + [_excerpt(record) for record in records.messages(in_order)],
        "kept": some(staying),
        "kept_count": len(staying),
        "reopened": some(reopened),
        "reopened_count": len(reopened),
    }


def _memories(store: Store, extent: Extent) -> tuple[set[str], set[str]]:
    """Those that go, and those that lose a statement but were also said elsewhere."""
    members = store.memories.statements_of(set(store.memories.holding(extent.statements).values()))
    restated = {memory for statement, memory in members.items() if statement not in extent.statements}
    return set(members.values()) - restated, restated


def _excerpt(record: Json) -> Json:
    text = " ".join(record["text"][: 2 * _LONGEST_EXCERPT].split())
    short = text if len(text) <= _LONGEST_EXCERPT else f"{text[:_LONGEST_EXCERPT]}…"
    return {name: record.get(name) for name in ("type", "id", "project", "role", "speaker")} | {"text": short}

"""What a purge would erase, keep and bring back, for the person to see first."""

from collections.abc import Collection

from mindgraph.engine.purging.extent import Extent
from mindgraph.engine.records import Json, Records
from mindgraph.engine.visibility import inherited_restrictions
from mindgraph.model.decisions import Action
from mindgraph.model.memories import Ending
from mindgraph.store import Store
from mindgraph.store.purging import Reach
from mindgraph.store.walls import Walls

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


def inherited_walls(store: Store, extent: Extent) -> dict[str, Action]:
    """A hidden memory hides the chat that stated it, which must not be shown to agents once that is gone."""
    restrictions = store.table(Walls).restrictions() + inherited_restrictions(store) if extent.cut else []
    if not restrictions:
        return {}
    reach, walls = store.table(Reach), {}
    memories = store.memories.get(set(store.memories.holding(extent.statements).values())).values()
    for each in sorted(restrictions, key=lambda each: each.is_private):
        hidden = [memory.id for memory in memories if each.id in (memory.id, memory.project)]
        sources = reach.sources_of(store.memories.statements_of(hidden)) if hidden else set()
        for chat in store.conversations.get(reach.conversations_of(sources) & extent.cut).values():
            if chat.project != each.id:
                is_walled_alike = not each.is_private and chat.project == each.project
                walls[chat.id] = Action.WALL if is_walled_alike else Action.HIDE
    return {
        chat: wall
        for chat, wall in walls.items()
        if not any(m.id == chat and m.is_private for m in restrictions)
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

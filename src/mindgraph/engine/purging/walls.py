"""A purge must not show agents what was hidden because of the things that it erases."""

from collections.abc import Sequence

from mindgraph.engine.caller import Caller
from mindgraph.engine.purging.extent import Extent
from mindgraph.engine.visibility import bequests, inherited_restrictions
from mindgraph.model.decisions import Action, Decision
from mindgraph.store import Store
from mindgraph.store.purging import Reach
from mindgraph.store.walls import Walls


def keeping_hidden(store: Store, caller: Caller, extent: Extent) -> list[Decision]:
    """Ask before erasing, and decide afterwards those that are `still_needed`."""
    chats = [caller.decision(wall, chat) for chat, wall in sorted(_closed_chats(store, extent).items())]
    return bequests(store, caller, extent.statements) + chats


def still_needed(store: Store, decisions: Sequence[Decision]) -> list[Decision]:
    targets = [decision.target for decision in decisions]
    gone = store.statements.absent(targets) & store.conversations.absent(targets)
    return [decision for decision in decisions if decision.target not in gone]


def _closed_chats(store: Store, extent: Extent) -> dict[str, Action]:
    """A hidden memory hides the chat that stated it."""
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
    private = {each.id for each in restrictions if each.is_private}
    return {chat: wall for chat, wall in walls.items() if chat not in private}

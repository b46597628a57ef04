"""Applies a caller's sight to ids and replies. What is hidden behaves as though it had never been stored."""

from collections.abc import Collection, Iterator
from typing import Any

from mindgraph.engine.lessons.records import LESSON_TYPES, shown_lesson
from mindgraph.engine.records import Json, find_record, matched_memory, matching_ids, only_match
from mindgraph.model.errors import NotFoundError
from mindgraph.model.memories import Memory
from mindgraph.model.sight import Sight
from mindgraph.model.times import now
from mindgraph.store import Store
from mindgraph.store.walls import Walls

_REFERENCES = ("id", "superseded_by", "conversation", "sources", "disputed_with")


def withheld(store: Store, sight: Sight, ids: Collection[str]) -> set[str]:
    """Those among the ids that the caller may not know of. A conversation goes with its last message."""
    if sight == Sight() or not ids:
        return set()
    walls = store.table(Walls)
    placed = walls.placed(ids)
    closed = {key for key, said in walls.messages_by_conversation(ids).items() if sight.hidden_ids >= {*said}}
    return closed | {key for key in ids if not sight.allows(placed.get(key), key)}


def find_visible(store: Store, sight: Sight, given: str) -> tuple[str, str]:
    """As `find_record`, with the same errors, over what the caller may see."""
    if sight == Sight():
        return find_record(store, given)
    given = given.strip()
    matches = matching_ids(store, given)
    hidden = withheld(store, sight, {key for _, _, key in matches})
    hidden |= {
        key for _, kind, key in matches if kind in LESSON_TYPES and _is_unseen(store, sight, kind, key)
    }
    return only_match(given, [match for match in matches if match[2] not in hidden])


def _is_unseen(store: Store, sight: Sight, lesson_type: str, key: str) -> bool:
    try:
        shown_lesson(store, lesson_type, key, now(), sight)
    except NotFoundError:
        return True
    return False


def find_visible_memory(store: Store, sight: Sight, given: str) -> Memory:
    return matched_memory(store, given, *find_visible(store, sight, given))


def screened(store: Store, sight: Sight, reply: Json) -> Json:
    """Without any record that is hidden, at whatever depth, and without any mention of one's id."""
    if sight == Sight():
        return reply
    ids = set(mentioned_ids(reply))
    # A title is often the opening words, which may be among those withheld.
    chats = store.table(Walls).messages_by_conversation(ids)
    untitled = {key for key, said in chats.items() if not sight.hidden_ids.isdisjoint(said)}
    return _without(reply, withheld(store, sight, ids), untitled)


def mentioned_ids(value: Any) -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            yield from mentioned_ids(item)
    elif isinstance(value, dict):
        for name, item in value.items():
            if name in _REFERENCES and item:
                yield from (
                    key for key in (item if isinstance(item, list) else [item]) if isinstance(key, str)
                )
            else:
                yield from mentioned_ids(item)


def _without(record: Json, hidden: set[str], untitled: set[str]) -> Json:
    def is_hidden(item: Any) -> bool:
        if isinstance(item, dict):  # a record, or a link to one
            return item.get("id") in hidden or is_hidden(item.get("memory"))
        return isinstance(item, str) and item in hidden

    def cleaned(item: Any) -> Any:
        if isinstance(item, list):
            return [cleaned(member) for member in item if not is_hidden(member)]
        if is_hidden(item):
            return None
        return _without(item, hidden, untitled) if isinstance(item, dict) else item

    kept = {name: cleaned(item) for name, item in record.items()}
    if "title" in kept and not untitled.isdisjoint((record.get("id"), record.get("conversation"))):
        kept["title"] = None
    if kept.get("disputed") and kept.get("disputed_with") == []:
        del kept["disputed"], kept["disputed_with"]
    return kept

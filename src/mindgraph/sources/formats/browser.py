"""A chat as its site's own API gives it. The extension sends these: they come in no file."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from mindgraph.model.conversations import Conversation, Message
from mindgraph.model.ids import conversation_id
from mindgraph.sources import gemini_activity
from mindgraph.sources.fields import Json, as_id, as_list, as_object, as_objects, as_text, as_time
from mindgraph.sources.formats import chatgpt, claude
from mindgraph.sources.text import tidy, title_from

# Citation marks, and the addresses that stand where the page shows a picture or a card.
_GEMINI_MARKS = re.compile(r"\[cite_start\]| ?\[cite: [\d, ]+\]|https?://googleusercontent\.com/\w+/\d+")


@dataclass(frozen=True, slots=True)
class Sighting:
    chat: Conversation
    has_start: bool  # false if the site gave only the latest turns
    saved: list[Conversation] = field(default_factory=list)  # instructions and memories that it held


def is_temporary(record: Json) -> bool:
    return bool(record.get("is_temporary_chat") or record.get("is_temporary"))


def _chatgpt(chat: str, record: Json, seen_at: datetime) -> Sighting:
    mapping = as_object(record.get("mapping")) or _chain(as_objects(record.get("messages")))
    record = record | {"conversation_id": chat, "mapping": mapping}
    parents = {as_id(as_object(node).get("parent")) for node in mapping.values()}
    is_cut = as_object(record.get("page_info")).get("has_previous_page") or parents - {"", *mapping}
    saved = chatgpt.Saved()
    saved.gather(record, seen_at)
    return Sighting(chatgpt.parse_conversation(record, seen_at), not is_cut, list(saved.conversations()))


def _chain(messages: list[Json]) -> Json:
    """The paged endpoint lists the visible branch, where the other gives the tree."""
    by_id = {as_id(message.get("id")) or f"#{index}": message for index, message in enumerate(messages)}
    return {
        key: {"message": by_id[key], "parent": parent}
        for key, parent in zip(by_id, ["", *by_id], strict=False)
    }


def _claude(chat: str, record: Json, seen_at: datetime) -> Sighting:
    parents = (as_id(node.get("parent_message_uuid")) for node in as_objects(record.get("chat_messages")))
    has_start = any(parent.startswith(claude.ROOT) for parent in parents)
    return Sighting(claude.parse_conversation(record | {"uuid": chat}, seen_at), has_start)


def _gemini(chat: str, record: Json, seen_at: datetime) -> Sighting:
    """Turns come newest first, as arrays in which only its place tells what a value is."""
    id_ = conversation_id(gemini_activity.SOURCE, chat)
    messages: list[Message] = []
    for turn in reversed(as_list(record.get("turns"))):
        drafts = as_list(_at(turn, 3, 0))
        chosen = next((draft for draft in drafts if _at(draft, 0) == _at(turn, 3, 3)), _at(drafts, 0))
        answer = tidy(_GEMINI_MARKS.sub("", as_text(_at(chosen, 1, 0))))
        prompt = tidy(as_text(_at(turn, 2, 0, 0)))
        # The time is part of a turn's id, so without one each capture would store the turn again.
        if at := as_time(_at(turn, 4, 0)):
            messages += gemini_activity.turn(id_, gemini_activity.turn_key(at, prompt), at, prompt, answer)
    messages = list({message.id: message for message in messages}.values())
    title = title_from(messages[0].text) if messages else None
    conversation = Conversation(id_, gemini_activity.SOURCE, title, messages=messages)
    return Sighting(conversation, has_start=not record.get("cursor"))


def _at(value: Any, *places: int) -> Any:
    for place in places:
        value = value[place] if isinstance(value, list) and place < len(value) else None
    return value


READERS: dict[str, Callable[[str, Json, datetime], Sighting]] = {
    chatgpt.SOURCE: _chatgpt,
    claude.SOURCE: _claude,
    gemini_activity.SOURCE: _gemini,
}

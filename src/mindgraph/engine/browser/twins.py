"""Gemini turns that come both from the browser and from Takeout.

Takeout has no ids for turns, and seldom for chats. A turn's id comes from its prompt and its second, and the
two may differ on the second, so the same prompt at nearly the same time counts as the same turn.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import timedelta
from itertools import pairwise

from mindgraph.engine.intake import Arrival
from mindgraph.model.conversations import Conversation, Message, Role
from mindgraph.sources.gemini_activity import SOURCE
from mindgraph.store import Store
from mindgraph.store.captured import Captured

_NEARLY = timedelta(minutes=2)


def without_captured_turns(store: Store, arrivals: Sequence[Arrival]) -> list[Arrival]:
    """For an import: leaves out the turns that the browser has brought already."""
    messages = [m for a in arrivals if a.conversation.source == SOURCE for m in a.conversation.messages]
    # A distilled one comes from MindGraph's own export, whose memories cite it by its id.
    twins = _twins(store, [m for m in messages if not m.distilled], seen_in_browser=True)
    return [
        replace(arrival, conversation=_without_turns(arrival.conversation, twins)) if twins else arrival
        for arrival in arrivals
    ]


def with_imported_turns(store: Store, chat: Conversation) -> Conversation:
    """For a capture: an imported turn keeps its ids, and the conversation that Takeout put it in."""
    if chat.source != SOURCE:
        return chat
    twins = _twins(store, chat.messages, seen_in_browser=False)
    twins |= {
        key: stored.message for key, stored in store.messages.get([m.id for m in chat.messages]).items()
    }
    chat = _without_turns(chat, {key for key, twin in twins.items() if twin.conversation != chat.id})
    ids = {key: twin.id for key, twin in twins.items()}
    stored_replies = _replies([stored.message for stored in store.messages.of_conversations([chat.id])])
    for prompt, reply in _replies(chat.messages).items():
        if ids.get(prompt, prompt) != prompt and ids[prompt] in stored_replies:
            ids[reply] = stored_replies[ids[prompt]]
    return replace(chat, messages=[replace(m, id=ids.get(m.id, m.id)) for m in chat.messages])


def _twins(store: Store, messages: Sequence[Message], *, seen_in_browser: bool) -> dict[str, Message]:
    """For each new prompt, the stored one that it repeats. The closest in time pair up first."""
    unseen = store.messages.absent([message.id for message in messages])
    prompts = [message for message in messages if message.role == Role.USER and message.id in unseen]
    if not prompts:
        return {}
    start, end = min(p.at for p in prompts), max(p.at for p in prompts)
    others = store.table(Captured).prompts(SOURCE, start, end, _NEARLY, seen_in_browser=seen_in_browser)
    times, margin = [at.timestamp() for at, _ in others], _NEARLY.total_seconds()
    taken = {message.id for message in messages}
    near = []
    for prompt in prompts:
        second = prompt.at.timestamp()
        window = slice(bisect_left(times, second - margin), bisect_right(times, second + margin))
        near += [(abs(at - prompt.at), key, prompt) for at, key in others[window]]
    stored = store.messages.get({key for _, key, _ in near})
    twins: dict[str, Message] = {}
    for _, key, prompt in sorted(near, key=lambda pair: pair[:2]):
        twin = stored[key].message
        if key not in taken and prompt.id not in twins and twin.text.split() == prompt.text.split():
            taken.add(key)
            twins[prompt.id] = twin
    return twins


def _replies(messages: Sequence[Message]) -> dict[str, str]:
    """A turn's reply bears its prompt's time."""
    return {
        prompt.id: reply.id
        for prompt, reply in pairwise(messages)
        if (prompt.role, reply.role, prompt.at) == (Role.USER, Role.ASSISTANT, reply.at)
    }


def _without_turns(chat: Conversation, prompts: Collection[str]) -> Conversation:
    gone = {*prompts, *(reply for prompt, reply in _replies(chat.messages).items() if prompt in prompts)}
    return replace(chat, messages=[message for message in chat.messages if message.id not in gone])

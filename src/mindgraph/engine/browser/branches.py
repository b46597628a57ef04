"""Makes a stored chat follow the branch that the browser shows, so that edits and retries do not pile up."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from mindgraph.engine.browser.twins import with_imported_turns
from mindgraph.engine.change import Change
from mindgraph.engine.intake import Arrival, take_in
from mindgraph.model.conversations import Conversation, Message, Role
from mindgraph.store.captured import Captured
from mindgraph.store.messages import StoredMessage
from mindgraph.store.syncing import Checked


def follow_branch(change: Change, chat: Conversation, seen_at: datetime, *, has_start: bool) -> None:
    """`chat` is redacted, and is what the site showed at `seen_at`."""
    messages, captured = change.store.messages, change.store.table(Captured)
    chat = with_imported_turns(change.store, chat)
    if not chat.messages:
        return
    shown = {message.id: message for message in chat.messages}
    stored = messages.of_conversations([chat.id])
    seen_at = max(seen_at, *(message.at for message in chat.messages))  # this machine's clock may be slow
    # A capture can wait in the queue while an export or another browser brings a later state.
    is_latest = all(each.message.at <= seen_at for each in stored)
    if is_latest:
        _retire(change, _abandoned(stored, shown, has_start), seen_at)
        _erase(change, _rewritten(stored, shown) - captured.cited(shown))
        _withdraw(change, {s.message.id for s in stored if s.withdrawn_at and s.message.id in shown}, None)
    unseen = messages.absent(shown)
    take_in(change, [Arrival(chat, None)], None)
    captured.mark(unseen)
    if is_latest and stored:
        take_in(change, [Arrival(replace(chat, messages=[]), None)], None)  # a new title alone counts too
        captured.arrange(_in_order(chat, messages.of_conversations([chat.id])))


def _abandoned(stored: Sequence[StoredMessage], shown: dict[str, Message], has_start: bool) -> set[str]:
    """Only what follows the last shared message. A gap before it is something that could not be read."""
    standing = [each.message.id for each in stored if not each.withdrawn_at]
    shared = [place for place, key in enumerate(standing) if key in shown]
    return set(standing[shared[-1] + 1 :] if shared else standing if has_start else ())


def _rewritten(stored: Sequence[StoredMessage], shown: dict[str, Message]) -> set[str]:
    """A reply can grow or be regenerated under the id that it had."""
    replies = (each.message for each in stored if each.message.role == Role.ASSISTANT)
    return {reply.id for reply in replies if shown.get(reply.id, reply).text != reply.text}


def _retire(change: Change, ids: set[str], at: datetime) -> None:
    """A message that a memory cites is only withdrawn: that ends the memory, and keeps its history."""
    cited = change.store.table(Captured).cited(ids)
    _withdraw(change, cited, at)
    _erase(change, ids - cited)


def _erase(change: Change, ids: set[str]) -> None:
    if ids:
        change.erase_messages(ids)
        change.store.table(Checked).uncheck("message", ids)  # one may come back with other words


def _withdraw(change: Change, ids: set[str], at: datetime | None) -> None:
    change.store.messages.withdraw(ids, at)
    change.changed_messages |= ids
    change.unsettled.update(change.store.statements.citing(ids))


def _in_order(chat: Conversation, stored: Sequence[StoredMessage]) -> list[str]:
    """The branch's order. Any other message goes before the next prompt, never between it and its reply."""
    present = {each.message.id for each in stored}
    branch = [message for message in chat.messages if message.id in present]
    places = {message.id: (place, 1) for place, message in enumerate(branch)}
    for other in (each.message for each in stored if each.message.id not in places):
        later = (n for n, m in enumerate(branch) if m.role != Role.ASSISTANT and m.at > other.at)
        places[other.id] = (next(later, len(branch)), 0)
    return sorted(places, key=places.__getitem__)

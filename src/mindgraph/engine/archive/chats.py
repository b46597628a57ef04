"""Merges the exact records of conversations and messages with those that are stored."""

from collections.abc import Sequence
from dataclasses import replace

from mindgraph.engine.archive.lines import ConversationLine, MessageLine
from mindgraph.engine.change import Change
from mindgraph.model.conversations import Message
from mindgraph.model.projects import Placement
from mindgraph.model.times import to_micros
from mindgraph.sources.formats.mindgraph_lines import SOURCE
from mindgraph.store.conversations import StoredConversation
from mindgraph.store.merging import MessageRows, MessageState, Ties
from mindgraph.store.syncing import Checked


def merge_conversations(change: Change, lines: Sequence[ConversationLine], import_id: str | None) -> None:
    if not lines:
        return
    store = change.store
    stored = store.conversations.get({line.id for line in lines})
    merged = dict(stored)
    for line in lines:
        fields = line.model_dump(exclude={"project", "is_exact", "parent"})
        given = StoredConversation(**fields, import_id=import_id)
        merged[line.id] = _merged(merged.get(line.id, given), given)
    changed = [chat for key, chat in merged.items() if chat != stored.get(key)]
    store.conversations.put(changed)
    store.table(Ties).add_parents({line.id: line.parent for line in lines if line.parent})
    change.projects_changed |= bool(changed)
    if retitled := [key for key, chat in stored.items() if chat.title != merged[key].title]:
        change.changed_messages.update(store.messages.ids_in(retitled))


def _merged(own: StoredConversation, given: StoredConversation) -> StoredConversation:
    both = (own, given)
    titled = max(both, key=lambda c: (c.title_revision, c.title or ""))
    placed = max(
        both,
        key=lambda c: (c.placement is Placement.STATED, c.place_revision, c.home or "", c.placement or ""),
    )
    return replace(
        own,
        source=max(own.source, given.source, key=lambda source: (source != SOURCE, source)),
        title=titled.title,
        title_revision=titled.title_revision,
        home=placed.home,
        placement=placed.placement,
        place_revision=placed.place_revision,
        complete_at=max(filter(None, (own.complete_at, given.complete_at)), default=None),
    )


def merge_messages(change: Change, lines: Sequence[MessageLine], import_id: str | None) -> None:
    if not lines:
        return
    store, rows = change.store, change.store.table(MessageRows)
    chats = {line.conversation for line in lines}
    store.conversations.put(
        [
            StoredConversation(key, SOURCE, None, import_id=import_id)
            for key in store.conversations.absent(chats)
        ]
    )
    given = {message.id: message for message in sorted(map(_message, lines), key=_precedence)}
    stored = store.messages.get(given)
    states = rows.states(stored)
    for line in lines:
        state = MessageState(line.position, line.exempt, line.withdrawn_at, line.revision)
        states[line.id] = states.get(line.id, state).merged(state)
    change.add_messages([given[key] for key in states if key not in stored], import_id)
    store.messages.claim_for_distilling([line.id for line in lines if line.distilled and line.id in stored])

    fuller = [given[key] for key, own in stored.items() if _precedence(given[key]) > _precedence(own.message)]
    rows.rewrite(fuller)
    store.table(Checked).uncheck("message", [message.id for message in fuller])
    store.message_vectors.discard([message.id for message in fuller])
    before = rows.states(states)
    rows.put_states({key: state for key, state in states.items() if state != before[key]})
    withdrawn = [key for key, state in states.items() if state.withdrawn_at != before[key].withdrawn_at]
    moved = rows.reorder(chats | {own.message.conversation for own in stored.values()})
    change.changed_messages.update(withdrawn, moved, (message.id for message in fuller))
    change.unsettled.update(store.statements.citing(withdrawn))


def _message(line: MessageLine) -> Message:
    return Message(
        line.id, line.conversation, line.role, line.text, line.at, line.speaker, line.distilled, line.kind
    )


def _precedence(message: Message) -> tuple[int, str, int, str, str]:
    """A source may catch only the start of a message, each copy of a note has its own date, and a resumed
    transcript repeats another's messages.
    """
    return (
        len(message.text),
        message.text,
        -to_micros(message.at),
        message.speaker or "",
        message.conversation,
    )

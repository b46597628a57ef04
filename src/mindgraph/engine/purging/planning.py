"""Working out what must go for a memory, message, conversation, lesson or project to be gone."""

from collections.abc import Iterator

from mindgraph.engine.purging.extent import Extent, wordings_of
from mindgraph.engine.purging.phrases import Wordings, plain
from mindgraph.model.chunks import chunks
from mindgraph.model.conversations import Message, Role
from mindgraph.model.decisions import Action
from mindgraph.model.memories import Standing
from mindgraph.store import Store
from mindgraph.store.handoffs import Handoffs
from mindgraph.store.ledger import Ledger
from mindgraph.store.purging import Reach

_AT_ONCE = 5_000
_RETELLERS = (Role.ASSISTANT, Role.SUMMARY, Role.AGENT)


def plan(store: Store, record_type: str, key: str) -> Extent:
    """`record_type` is one that `find_record` gives, or `project`. Nothing is changed."""
    extent, reach = Extent(), store.table(Reach)
    match record_type:
        case "project":
            extent.projects.add(key)
            extent.add_conversations(store, reach.conversations_shown_in(key))
            extent.statements |= reach.statements_shown_in(key)
            extent.lessons |= reach.lessons_within(key)
            _add_sources(store, extent, extent.statements - reach.statements_in(extent.conversations))
        case "conversation":
            extent.add_conversations(store, {key})
            extent.statements.update(store.erasure.resting_on(extent.messages))
        case "message":
            extent.messages |= {key, *reach.replies_to([key])}
            extent.statements.update(store.erasure.resting_on([key]))
            _add_titles(store, extent, Wordings([store.messages.get([key])[key].message.text]))
        case "memory":
            _add_memory(store, extent, key)
        case "directive":
            extent.lessons.update(entry.id for entry in store.table(Ledger).of_pattern(key))
        case _:
            extent.lessons.add(key)
    extent.spared |= set(store.statements.citing(extent.messages)) - extent.statements
    extent.add_consequences(store)
    return extent


def _add_memory(store: Store, extent: Extent, memory: str) -> None:
    """With whatever has its very words. Another memory that has them stays, and so does its chat."""
    reach, own = store.table(Reach), set(store.memories.statements_of([memory]))
    wordings, project = wordings_of(store, own), store.memories.get([memory])[memory].project
    same_words, twins = set(map(plain, wordings.texts)), []
    for standing, text in _other_statements(store, own):
        if wordings.are_quoted_in(text):
            if standing.project == project and plain(text) in same_words:
                own.add(standing.statement.id)
            else:
                twins.append(standing.statement)
    extent.statements |= own
    extent.worded |= own
    _add_sources(store, extent, own)
    own_chats = reach.conversations_of(extent.messages)
    other_chats = {twin.conversation for twin in twins} - own_chats
    twins_sources = {source for twin in twins for source in twin.sources}
    quoting: set[str] = set()
    for message in _messages(store):
        may_retell = message.conversation in own_chats and message.role in _RETELLERS
        if wordings.are_quoted_in(message.text) or (may_retell and wordings.are_retold_in(message.text)):
            is_twins = message.conversation in other_chats or message.id in twins_sources
            (extent.spared if is_twins else quoting).add(message.id)
    extent.messages |= quoting | reach.replies_to(quoting)
    extent.spared = (extent.spared | {twin.id for twin in twins}) - extent.messages
    extent.lessons.update(key for key, text in _lessons(store) if wordings.are_quoted_in(text))
    _add_titles(store, extent, wordings)


def _add_sources(store: Store, extent: Extent, statements: set[str]) -> None:
    """The assistant's reply goes too, since it tends to say the thing back."""
    reach = store.table(Reach)
    sources = reach.sources_of(statements)
    extent.messages |= sources | reach.replies_to(sources)


def _add_titles(store: Store, extent: Extent, wordings: Wordings) -> None:
    """Some tools take a title from the first prompt, and others sum the chat up in it."""
    going = [stored.message for stored in store.messages.get(extent.messages).values()]
    for key, chat in store.conversations.get({message.conversation for message in going}).items():
        opening = plain(chat.title or "")
        if chat.title and (
            wordings.share_a_word_with(chat.title)
            or any(m.conversation == key and plain(m.text).startswith(opening) for m in going)
        ):
            extent.untitled.add(key)


def _other_statements(store: Store, own: set[str]) -> Iterator[tuple[Standing, str]]:
    for some in chunks([key for key in store.table(Reach).statements() if key not in own], _AT_ONCE):
        edits = store.decisions.edits(some)
        for key, standing in store.statements.get(some).items():
            yield standing, edits.get(key, standing.statement.text)


def _messages(store: Store) -> Iterator[Message]:
    for some in chunks(store.messages.ids(), _AT_ONCE):
        yield from (stored.message for stored in store.messages.get(some).values())


def _lessons(store: Store) -> Iterator[tuple[str, str]]:
    for h in store.table(Handoffs).all():
        lists = (*h.key_decisions, *h.open_questions, *h.next_actions)
        yield h.id, "\n".join([h.active_work, h.operator_state or "", *lists])
    for entry in store.table(Ledger).all():
        yield entry.id, entry.lesson
    for decision in store.decisions.all():
        if decision.action is Action.REWORD and decision.value:
            yield decision.target, decision.value

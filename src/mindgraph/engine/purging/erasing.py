"""Deleting a purge's extent from every table, in one write."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime

from mindgraph.engine.agents.memory_files import SOURCE as MEMORY_TOOL
from mindgraph.engine.change import Change
from mindgraph.engine.purging.extent import Extent, wordings_of
from mindgraph.engine.purging.phrases import Wordings, dated_phrase, plain
from mindgraph.model.chunks import chunks
from mindgraph.model.ids import conversation_id
from mindgraph.sources.documents import passages
from mindgraph.sources.markdown import front_matter
from mindgraph.sources.redaction import redact
from mindgraph.store import Store
from mindgraph.store.deliveries import Deliveries
from mindgraph.store.entities import Entities
from mindgraph.store.memory_files import MemoryFiles
from mindgraph.store.purges import Purges
from mindgraph.store.purging import Purging, Reach
from mindgraph.store.terminals import Terminals
from mindgraph.store.topic_marks import TopicMarks
from mindgraph.store.walls import Walls

_AT_ONCE = 5_000


def erase(change: Change, purge: str, extent: Extent) -> None:
    """The purge has been stored already."""
    store = change.store
    reach, purging = store.table(Reach), store.table(Purging)
    wordings = wordings_of(store, extent.worded)
    store.table(Purges).add_phrases(purge, [*wordings.phrases, *_dated_phrases(store, extent)])
    chats = extent.conversations | extent.cut
    merged = {key for key, into in store.projects.merges().items() if into in extent.projects}
    steps = reach.steps_about(extent.statements | extent.lessons | chats | merged)
    imports = reach.imports_of(chats, extent.statements)
    _cut_memory_files(store, extent, purge)
    _cut_terminals(store, extent, wordings)
    _cut_deliveries(store, extent)

    change.unsettled.update(store.statements.citing(extent.messages))
    change.erase_statements(extent.statements)
    store.erasure.erase_messages(extent.messages)
    change.erased_messages |= extent.messages
    purging.erase_lessons(extent.lessons)
    entities = purging.erase_traces(extent.statements, chats)
    gone = extent.conversations | purging.emptied(extent.cut)
    purging.erase_conversations(gone)
    purging.erase_terminals(extent.conversations)
    purging.erase_bookmarks(extent.conversations)
    _drop_titles(change, extent.untitled - gone)
    for project in extent.projects:
        purging.erase_project(project)
    store.projects.drop_unused()
    _drop_topic_marks(store, entities, merged - store.projects.merges().keys())
    purging.erase_undoings(steps)
    purging.erase_spent_imports(imports)
    # A write that imports a purge may have brought some of these a moment ago.
    change.new_messages = [new for new in change.new_messages if new.message.id not in extent.messages]
    change.purged = change.projects_changed = change.lessons_changed = change.edges_changed = True


def _dated_phrases(store: Store, extent: Extent) -> Iterator[str]:
    for some in chunks(list(extent.messages), _AT_ONCE):
        yield from filter(None, (dated_phrase(each.message) for each in store.messages.get(some).values()))


def _drop_titles(change: Change, conversations: set[str]) -> None:
    store = change.store
    store.conversations.put([replace(c, title=None) for c in store.conversations.get(conversations).values()])
    change.changed_messages.update(store.messages.ids_in(conversations))


def _drop_topic_marks(store: Store, entities: set[int], projects: set[str]) -> None:
    marks, number = store.table(TopicMarks), store.table(Entities).number_of_topic
    topics = [each.topic for each in marks.all() if each.topic in projects or number(each.topic) in entities]
    store.table(Purging).erase_topic_marks([marks.key(topic) for topic in topics])


def _cut_memory_files(store: Store, extent: Extent, purge: str) -> None:
    """A file of the API memory tool is kept word for word, beside the messages made of its passages."""
    files, purging, emptied = store.table(MemoryFiles), store.table(Purging), []
    paths = {file.note: path for path, file in files.all().items()}
    for note in purging.memory_file_notes():
        chat = conversation_id(MEMORY_TOOL, note)
        if chat not in extent.conversations and chat not in extent.cut:
            continue
        standing = [each.message for each in store.messages.of_conversations([chat]) if not each.withdrawn_at]
        going = [message.text for message in standing if message.id in extent.messages]
        staying = [message.text for message in standing if message.id not in extent.messages]
        if staying and (path := paths.get(note)):
            files.put(path, _without(files.text(path), going, staying), note, purge)
        else:
            emptied.append(note)
    purging.erase_memory_files(emptied)


def _without(text: str, going: list[str], staying: list[str]) -> str:
    """The text less some passages. Where they are no whole lines, the others are set down afresh."""
    gone = [f" {plain(passage)} " for passage in going]
    lines = text.splitlines(keepends=True)
    rest = "".join(
        line
        for line in lines
        if line.startswith("#") or not any(f" {plain(redact(line))} " in passage for passage in gone)
    )
    is_exact = {part.text for part in passages(front_matter(redact(rest))[1])} == set(staying)
    return rest if is_exact else "\n\n".join(staying) + "\n"


def _cut_terminals(store: Store, extent: Extent, wordings: Wordings) -> None:
    """A session keeps its last reply and its to-dos, from which its handoff is written again."""
    terminals = store.table(Terminals)
    touched = {terminal.session for terminal in terminals.holding(extent.messages)}
    for terminal in terminals.all():
        is_quoted = wordings.are_retold_in if terminal.session in touched else wordings.are_quoted_in
        todos = {key: text for key, text in terminal.todos.get("open", {}).items() if not is_quoted(text)}
        cut = replace(
            terminal,
            project=None if terminal.project in extent.projects else terminal.project,
            reply="" if terminal.session in touched or is_quoted(terminal.reply) else terminal.reply,
            todos=terminal.todos and terminal.todos | {"open": todos},
            finished=[subject for subject in terminal.finished if not is_quoted(subject)],
            given=[memory for memory in terminal.given if memory not in extent.statements],
        )
        if cut != terminal:
            terminals.put(cut)


def _cut_deliveries(store: Store, extent: Extent) -> None:
    """The log keeps that an agent was given something, but not what, nor a purged project's folder."""
    gone = extent.statements | extent.messages | extent.conversations | extent.lessons
    folders = tuple(
        f"{place}/" for place, project in store.table(Walls).folders() if project in extent.projects
    )
    deliveries, changed = store.table(Deliveries), []
    for delivery in deliveries.since(datetime.min.replace(tzinfo=UTC)):
        is_inside = f"{delivery.folder}/".replace("\\", "/").startswith(folders)
        if is_inside or not gone.isdisjoint(delivery.records):
            records = [record for record in delivery.records if record not in gone]
            changed.append(replace(delivery, records=records, folder=None if is_inside else delivery.folder))
    deliveries.add(changed)

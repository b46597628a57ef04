"""Taking an import, a source or a conversation out again, with all that was derived from it."""

from mindgraph.engine.arguments import Id, Name
from mindgraph.engine.caller import Caller
from mindgraph.engine.change import Change
from mindgraph.engine.engine import Engine
from mindgraph.engine.operations import operation
from mindgraph.engine.records import Json, find_record
from mindgraph.engine.visibility import bequests
from mindgraph.model.errors import InvalidInputError, NotFoundError
from mindgraph.store import Store


@operation
def remove(
    engine: Engine,
    caller: Caller,
    *,
    conversation: Id = "",
    source: Name = "",
    import_id: Id = "",
    preview: bool = False,
) -> Json:
    """Give one of the three. A later import of the same files brings them back."""
    if sum(map(bool, (conversation, source, import_id))) != 1:
        raise InvalidInputError("name one thing to remove: a conversation, a source or an import")
    if import_id:
        import_id = _find_import(engine.store, import_id)
        if not preview:
            for job in engine.importing.unfinished():
                if job.record.id == import_id:
                    job.cancelled.set()
                    job.finished.wait()

    def work(change: Change) -> Json:
        store = change.store
        if import_id:
            conversations, messages, statements = store.erasure.of_import(import_id)
        else:
            conversations = _of_source(store, source) if source else [_find_conversation(store, conversation)]
            messages, statements = (
                store.messages.ids_in(conversations),
                store.erasure.sourceless_in(conversations),
            )
        lost = {*statements, *store.erasure.resting_on(messages)}
        members = store.memories.statements_of(set(store.memories.holding(lost).values()))
        surviving = {memory for statement, memory in members.items() if statement not in lost}
        if not preview:
            change.decide(bequests(store, caller, lost))
            change.erase_messages(messages)
            change.erase_statements(statements)
            conversations = store.erasure.erase_if_empty(conversations)
            change.erase_import(import_id)
            store.projects.drop_unused()
            change.projects_changed = True
        memories = set(members.values()) - surviving
        return {"conversations": len(conversations), "messages": len(messages), "memories": len(memories)}

    return engine.writer.write(work)


def _find_import(store: Store, given: str) -> str:
    found = [record.id for record in store.imports.all() if record.id.startswith(given)]
    if len(found) != 1:
        raise NotFoundError(f"no single import has the id {given[:70]!r}: see `mindgraph imports`")
    return found[0]


def _find_conversation(store: Store, given: str) -> str:
    if not store.conversations.absent([given]):
        return given
    record_type, key = find_record(store, given)
    if record_type != "conversation":
        raise InvalidInputError(f"{given!r} is a {record_type}: give the id of a conversation")
    return key


def _of_source(store: Store, source: str) -> list[str]:
    conversations = store.conversations.ids(source=source)
    if not conversations:
        raise NotFoundError(f"nothing came from {source!r}: `mindgraph status` lists the sources")
    return conversations

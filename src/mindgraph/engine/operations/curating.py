"""The person's say over a memory. Each of these is one step that `undo` takes back."""

from mindgraph.engine.arguments import Id, StoredText, Time
from mindgraph.engine.caller import Caller
from mindgraph.engine.change import Change
from mindgraph.engine.engine import Engine
from mindgraph.engine.lessons.records import LESSON_TYPES
from mindgraph.engine.lessons.retiring import retire_lesson
from mindgraph.engine.operations import operation
from mindgraph.engine.records import Json, Records, find_memory
from mindgraph.engine.screening import find_visible, screened
from mindgraph.engine.visibility import sight_of
from mindgraph.model.decisions import Action
from mindgraph.model.times import format_time


def _decide(engine: Engine, caller: Caller, given: str, action: Action, value: str | None = None) -> Json:
    def work(change: Change) -> str:
        memory = find_memory(change.store, given)
        # On each restatement too, so that the decision holds should they ever be told apart.
        every = action is not Action.EDIT
        statements = change.store.memories.statements_of([memory.id]) if every else [memory.id]
        change.decide([caller.decision(action, statement, value=value) for statement in statements])
        return memory.id

    key = engine.writer.write(work)
    return Records(engine.store).memory(find_memory(engine.store, key).id)


@operation
def forget(engine: Engine, caller: Caller, *, id: Id) -> Json:
    """Retire a memory: recall gives neither it nor the messages that stated it, as of any date."""
    sight = sight_of(engine.store, caller)
    record_type, key = find_visible(engine.store, sight, id)
    if record_type in LESSON_TYPES:
        return retire_lesson(engine.store, engine.writer, caller, record_type, key)
    return screened(engine.store, sight, _decide(engine, caller, key, Action.FORGET))


@operation
def outdate(engine: Engine, caller: Caller, *, id: Id, at: Time | None = None) -> Json:
    """It was true, and no longer is."""
    return _decide(engine, caller, id, Action.OUTDATE, format_time(at) if at else None)


@operation
def edit(engine: Engine, caller: Caller, *, id: Id, text: StoredText) -> Json:
    record = _decide(engine, caller, id, Action.EDIT, text)
    engine.embedding.statements([record["id"]])
    return record


@operation
def pin(engine: Engine, caller: Caller, *, id: Id, pinned: bool = True) -> Json:
    """A pinned memory never lapses, and only the person replaces it."""
    return _decide(engine, caller, id, Action.PIN if pinned else Action.UNPIN)


@operation
def rederive(engine: Engine, caller: Caller) -> Json:
    """Distil every kept message again, in the background. What the person has touched stays."""
    count = engine.writer.write(lambda change: change.store.messages.distill_again())
    engine.background.wake()
    return {"messages": count}

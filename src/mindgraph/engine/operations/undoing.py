"""Taking back a change, whether the person or MindGraph made it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from mindgraph.engine.arguments import Id
from mindgraph.engine.caller import Caller
from mindgraph.engine.change import Change
from mindgraph.engine.engine import Engine
from mindgraph.engine.operations import operation
from mindgraph.engine.records import Json, Records, find_memory
from mindgraph.model.decisions import DREAM_ACTIONS, Action, Decision
from mindgraph.model.errors import NotFoundError
from mindgraph.model.memories import Ending, Memory
from mindgraph.model.times import now
from mindgraph.store import Store

_MOST_SHOWN = 100
_ENDED_BY = {
    Ending.FORGOTTEN: Action.FORGET,
    Ending.OUTDATED: Action.OUTDATE,
    Ending.REPLACED: Action.REPLACE,
}


@dataclass(frozen=True, slots=True)
class _Reversal:
    what: str
    statements: Sequence[str]  # to show afterwards
    decisions: Sequence[tuple[Action, str, str | None]]


@operation
def undo(engine: Engine, caller: Caller, *, id: Id = "") -> Json:
    """The latest change, or with `id` whatever ended or last changed that memory."""

    def work(change: Change) -> _Reversal:
        store = change.store
        if store.decisions.of_step(caller.step):  # a retry
            return _Reversal("change", [], [])
        reversal = _of_memory(store, find_memory(store, id)) if id else _latest(store)
        change.decide([caller.decision(*decision, is_reversal=True) for decision in reversal.decisions])
        return reversal

    reversal = engine.writer.write(work)
    return {"undone": reversal.what, "memories": _shown(engine.store, reversal.statements)}


@operation
def redo(engine: Engine, caller: Caller) -> Json:
    """Take back the latest undo."""

    def work(change: Change) -> list[str]:
        decisions = change.store.decisions
        if decisions.of_step(caller.step):  # a retry
            return []
        step = decisions.last_step(reversal=True)
        if not step:
            raise NotFoundError("there is nothing to redo: nothing has been undone")
        change.decide([caller.decision(Action.UNDO, step[0].step)])
        undone = [
            d
            for reversal in step
            if reversal.action is Action.UNDO
            for d in decisions.of_step(reversal.target)
        ]
        return [decision.target for decision in step + undone]

    return {"memories": _shown(engine.store, engine.writer.write(work))}


def _shown(store: Store, statements: Sequence[str]) -> list[Json]:
    memories = set(store.memories.holding(statements[:_MOST_SHOWN]).values())
    return list(Records(store).memories_by_id(memories).values())


def _latest(store: Store) -> _Reversal:
    changes: list[tuple[datetime, _Reversal]] = []
    step = store.decisions.last_step(reversal=False)
    if remembered := store.statements.last_remembered():
        key, at = remembered
        if not any(decision.other == key for decision in step):  # its replacing is taken back first
            changes.append((at, _Reversal("remember", [key], [(Action.FORGET, key, None)])))
    if step:
        changes.append((step[0].at, _of_step(store, step)))
    if replacement := store.pairs.last_replacement():
        key, at = replacement
        changes.append((at, _of_memory(store, store.memories.get([key])[key])))
    if not changes:
        raise NotFoundError("there is nothing to undo: nothing has been changed")
    return max(changes, key=lambda change: change[0])[1]


def _of_step(store: Store, step: Sequence[Decision]) -> _Reversal:
    decisions: list[tuple[Action, str, str | None]] = [(Action.UNDO, step[0].step, None)]
    for decision in step:
        # Or the judge, agreeing with the replacement, would keep the window closed.
        if decision.action is Action.REPLACE and not decision.value:
            decisions.append((Action.KEEP_BOTH, decision.target, decision.other))
    what = "dream" if step[0].action in DREAM_ACTIONS else step[0].action
    return _Reversal(what, [decision.target for decision in step], decisions)


def _of_memory(store: Store, memory: Memory) -> _Reversal:
    members = store.memories.statements_of([memory.id])
    decided = [d for d in store.decisions.about(members) if d.target in members]
    if memory.ending and memory.valid_to and (memory.valid_to <= now() or memory.ending in _ENDED_BY):
        if causes := [d for d in decided if d.action is _ENDED_BY.get(memory.ending)]:
            return _of_step(store, store.decisions.of_step(causes[-1].step))
        if memory.ending is Ending.REPLACED:
            return _Reversal(
                Action.REPLACE, [memory.id], [(Action.KEEP_BOTH, memory.id, memory.superseded_by)]
            )
        return _Reversal("lapse", [memory.id], [(Action.REVIVE, memory.id, None)])
    if memory.archived_at:
        return _Reversal(Action.ARCHIVE, [memory.id], [(Action.REVIVE, memory.id, None)])
    if own := [d for d in decided if not d.is_reversal and d.action not in DREAM_ACTIONS]:
        return _of_step(store, store.decisions.of_step(own[-1].step))
    if replaced := store.memories.replaced_by([memory.id]):
        return _of_memory(store, store.memories.get(replaced)[replaced[-1]])
    if len(members) > 1:
        standings = store.statements.get(members)
        last = max(members.keys() - {memory.id}, key=lambda key: standings[key].statement.said_at)
        return _Reversal("restatement", [memory.id, last], [(Action.KEEP_BOTH, memory.id, last)])
    raise NotFoundError(f"nothing has changed {memory.id}: to retire it, use `mindgraph forget`")

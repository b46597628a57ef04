"""Dreaming, and the report of what a dream changed."""

from collections.abc import Sequence

from mindgraph.engine.arguments import Limit
from mindgraph.engine.caller import Caller
from mindgraph.engine.change import Change
from mindgraph.engine.embedding import wordings
from mindgraph.engine.engine import Engine
from mindgraph.engine.operations import operation
from mindgraph.engine.records import Json
from mindgraph.model.decisions import Action, Decision
from mindgraph.model.errors import NotFoundError
from mindgraph.model.times import format_time
from mindgraph.store import Store
from mindgraph.store.dreams import Dream, Dreams

_COUNTED_AS = {
    Action.UNITE: "merged",
    Action.LINK: "linked",
    Action.UNLINK: "unlinked",
    Action.ARCHIVE: "archived",
}


@operation
def dream(engine: Engine, caller: Caller, *, dry_run: bool = False, limit: Limit = 20) -> Json:
    """The report counts every change, and lists `limit` of each kind."""
    if dry_run:
        planned = engine.dreaming.plan(caller)
        return _report(engine.store, Dream(caller.step, caller.at, False), planned, limit) | {"dry_run": True}
    return _report_of(engine.store, engine.dreaming.dream(caller), limit)


@operation
def last_dream(engine: Engine, caller: Caller, *, limit: Limit = 20) -> Json:
    """The last that changed anything, or else the last."""
    dreams = engine.store.table(Dreams)
    last = dreams.last(with_changes=True) or dreams.last()
    if last is None:
        raise NotFoundError("MindGraph has not dreamt yet: run `mindgraph dream`")
    return _report_of(engine.store, last, limit)


@operation
def undo_dream(engine: Engine, caller: Caller, *, limit: Limit = 20) -> Json:
    """Take back the last dream that changed anything, and leave what has been done since."""
    dreams = engine.store.table(Dreams)

    def work(change: Change) -> Dream:
        last = dreams.last(with_changes=True)
        is_retry = change.store.decisions.of_step(caller.step)
        if last is None or (dreams.is_undone(last.step) and not is_retry):
            raise NotFoundError("there is no dream to undo: see `mindgraph dream --last`")
        change.decide([caller.decision(Action.UNDO, last.step, is_reversal=True)])
        return last

    return _report_of(engine.store, engine.writer.write(work), limit)


def _report_of(store: Store, dream: Dream, limit: int) -> Json:
    return _report(store, dream, store.decisions.of_step(dream.step), limit)


def _report(store: Store, dream: Dream, decisions: Sequence[Decision], limit: int) -> Json:
    ordered = sorted(decisions, key=lambda decision: (decision.target, decision.other or ""))
    by_kind = {name: [d for d in ordered if d.action is action] for action, name in _COUNTED_AS.items()}
    listed = [(name, (d.target, d.other)) for name, each in by_kind.items() for d in each[:limit]]
    texts = wordings(store, {end for _, ends in listed for end in ends if end})
    return {
        "at": format_time(dream.at),
        "automatic": dream.automatic,
        "dry_run": False,
        "undone": store.table(Dreams).is_undone(dream.step),
        **{name: len(each) for name, each in by_kind.items()},
        "changes": [
            {"change": name, "memories": [{"id": end, "text": texts[end]} for end in ends if end in texts]}
            for name, ends in listed
        ],
    }

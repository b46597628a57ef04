"""Doubtful changes, which wait for the person."""

from typing import Literal

from mindgraph.engine.arguments import Id, Limit
from mindgraph.engine.caller import Caller
from mindgraph.engine.change import Change
from mindgraph.engine.engine import Engine
from mindgraph.engine.operations import operation
from mindgraph.engine.records import Json, Records, find_memory
from mindgraph.model.decisions import Action
from mindgraph.model.errors import InvalidInputError
from mindgraph.model.memories import Dispute
from mindgraph.model.times import format_time, now


@operation
def review(engine: Engine, caller: Caller, *, limit: Limit = 10) -> Json:
    """The doubts that matter most: by the judge's confidence, and the older memory's signal and mentions."""
    disputes = engine.store.memories.disputes(now())
    shown = disputes[:limit]
    memories = Records(engine.store).memories_by_id({end for d in shown for end in (d.earlier, d.later)})
    return {
        "waiting": len(disputes),
        "changes": [
            {"old": memories[d.earlier], "new": memories[d.later], "confidence": d.confidence}
            for d in shown
            if d.earlier in memories and d.later in memories
        ],
    }


@operation
def resolve(
    engine: Engine, caller: Caller, *, old: Id, new: Id = "", keep: Literal["new", "old", "both"]
) -> Json:
    """Settle a doubt by saying which is true. `new` may be left out where `old` has one doubt only."""

    def work(change: Change) -> tuple[str, str]:
        store = change.store
        if done := store.decisions.of_step(caller.step):  # a retry
            return done[0].target, done[0].other or done[0].target
        first = find_memory(store, old).id
        second = find_memory(store, new).id if new else None
        found = [d for d in store.memories.disputes(now(), [first]) if second in (None, d.earlier, d.later)]
        if len(found) != 1:
            cause = "several doubts: name both memories" if found else "no such doubt: see `mindgraph review`"
            raise InvalidInputError(f"{old!r} has {cause}")
        _settle(change, caller, found[0], keep)
        return found[0].earlier, found[0].later

    earlier, later = engine.writer.write(work)
    records, store = Records(engine.store), engine.store
    return {
        "old": records.memory(find_memory(store, earlier).id),
        "new": records.memory(find_memory(store, later).id),
    }


def _settle(change: Change, caller: Caller, dispute: Dispute, keep: str) -> None:
    memories = change.store.memories.get([dispute.earlier, dispute.later])
    old, new = memories[dispute.earlier], memories[dispute.later]
    if keep == "new":
        at = new.valid_from if new.valid_from >= old.last_said else max(new.last_said, old.last_said)
        change.decide([caller.decision(Action.REPLACE, old.id, new.id, format_time(at))])
        return
    decisions = [caller.decision(Action.KEEP_BOTH, old.id, new.id)]
    if keep == "old":
        decisions.append(caller.decision(Action.OUTDATE, new.id))
    change.decide(decisions)

"""Storing a statement on purpose."""

from functools import partial

from pydantic import BaseModel

from mindgraph.distill.statements import on_purpose
from mindgraph.engine.arguments import Id, Name, StoredText, Time
from mindgraph.engine.caller import Caller
from mindgraph.engine.change import Change
from mindgraph.engine.engine import Engine
from mindgraph.engine.homes import home_project
from mindgraph.engine.operations import operation
from mindgraph.engine.purging.barrier import said_anew
from mindgraph.engine.records import Json, Records
from mindgraph.engine.screening import find_visible_memory, screened, withheld
from mindgraph.engine.visibility import confining_project, sight_of
from mindgraph.model.decisions import Action
from mindgraph.model.errors import InvalidInputError
from mindgraph.model.memories import Edge, EdgeKind, Kind, Memory, Origin, Statement
from mindgraph.model.times import format_time


class Link(BaseModel):
    id: Id
    kind: EdgeKind = EdgeKind.RELATED


@operation
def remember(
    engine: Engine,
    caller: Caller,
    *,
    text: StoredText,
    project: Name = "",
    kind: Kind | None = None,
    at: Time | None = None,
    replaces: Id = "",
    links: tuple[Link | Id, ...] = (),
) -> Json:
    """Store `text` as given and reconcile it. A restatement returns the memory that it strengthens."""
    store, at = engine.store, at or caller.at
    wanted = [Link(id=link) if isinstance(link, str) else link for link in links]
    wanted += [Link(id=replaces, kind=EdgeKind.SUPERSEDES)] if replaces else []
    sight = sight_of(store, caller)
    targets = [(find_visible_memory(store, sight, link.id), link.kind) for link in wanted]
    replaced = [memory for memory, kind in targets if kind is EdgeKind.SUPERSEDES]
    for old in replaced:
        if at < old.valid_from:
            raise InvalidInputError(
                f"{old.id} dates from {format_time(old.valid_from)}: give a time after that"
            )
    # What replaces a memory stays in that memory's project unless another is named.
    if replaced and not project:
        home = confining_project(store, caller) or replaced[0].project
    else:
        home = home_project(engine, caller, project)
    origin = Origin.AGENT if caller.is_agent else Origin.PERSON
    statement = on_purpose(engine.models.gate.get(), text, project=home, kind=kind, at=at, origin=origin)
    with engine.background.giving_way():
        statement = engine.writer.write(partial(_keep, caller=caller, said=statement, targets=targets))
        engine.embedding.statements([statement.id])
        engine.reconciling.now(statement.id)

    records, memory = Records(store), store.memories.holding([statement.id])[statement.id]
    disputes = store.memories.disputes(max(at, caller.at), [memory])
    sight = sight_of(store, caller)  # it may have joined a hidden memory, or gone into a hidden project
    if withheld(store, sight, [memory]):
        return _as_given(records, statement, project)
    reply = records.memory(memory) | {
        "replaced": list(records.memories_by_id(store.memories.replaced_by([memory])).values()),
        "disputed_with": [d.earlier if d.later == memory else d.later for d in disputes],
    }
    return screened(store, sight, reply)


def _as_given(records: Records, said: Statement, project: str) -> Json:
    """The caller's own words, as though nothing like them had been known."""
    at = said.said_at
    alone = Memory(said.id, said.text, said.kind, said.signal, said.origin, None, at, at, 1, ())
    return records.memories([alone])[0] | {"project": project or None, "replaced": [], "disputed_with": []}


def _keep(
    change: Change, caller: Caller, said: Statement, targets: list[tuple[Memory, EdgeKind]]
) -> Statement:
    statement = said_anew(change.store, said, caller.at)
    if any(memory.id == statement.id for memory, _ in targets):
        raise InvalidInputError("a memory cannot replace or link to itself: change the text or the time")
    change.add_statements([statement])
    change.decide(
        [
            caller.decision(Action.REPLACE, old.id, statement.id)
            for old, kind in targets
            if kind == "supersedes"
        ]
    )
    change.link([Edge(statement.id, other.id, kind) for other, kind in targets if kind != "supersedes"])
    return statement

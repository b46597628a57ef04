"""Leaving, listing and closing handoffs."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from mindgraph.attention.handoffs import is_visible
from mindgraph.engine.arguments import Id, Limit, Name, StoredText, Time, Until, existing_project
from mindgraph.engine.caller import Caller
from mindgraph.engine.engine import Engine
from mindgraph.engine.homes import home_project
from mindgraph.engine.lessons.handing_off import keep_handoff
from mindgraph.engine.lessons.records import fate_record, visible_fates
from mindgraph.engine.operations import operation
from mindgraph.engine.records import Json, Records
from mindgraph.engine.screening import find_visible
from mindgraph.engine.visibility import confining_project, sight_of
from mindgraph.model.errors import InvalidInputError
from mindgraph.model.handoffs import Handoff, HandoffState
from mindgraph.model.sight import Sight
from mindgraph.model.times import format_time
from mindgraph.store import Store
from mindgraph.store.handoffs import Handoffs


def _listed(value: Any) -> Any:
    """Models give one text for a list of one, and blank items for none."""
    items = [value] if isinstance(value, str) else value
    return [i for i in items if not isinstance(i, str) or i.strip()] if isinstance(items, list) else items


_Items = Annotated[tuple[StoredText, ...], Field(max_length=50), BeforeValidator(_listed)]


@operation
def handoff(
    engine: Engine,
    caller: Caller,
    *,
    active_work: _Items,
    project: Name = "",
    key_decisions: _Items = (),
    open_questions: _Items = (),
    next_actions: _Items = (),
    operator_state: _Items = (),
    replaces: Id = "",
    terminal: Name = "",
    at: Time | None = None,
) -> Json:
    """Leave a handoff for the next session. The reply names those that it replaced."""
    if not active_work:
        raise InvalidInputError("active_work: it must not be empty")
    store, at = engine.store, at or caller.at
    old = _find(store, replaces, sight_of(store, caller)) if replaces else None
    if old and at < old.at and at != caller.at:
        raise InvalidInputError(f"{old.id} dates from {format_time(old.at)}: give a time after that")
    stays = old and not project and not confining_project(store, caller)
    home = old.project if old and stays else home_project(engine, caller, project)
    kept = engine.writer.write(
        lambda change: keep_handoff(
            change,
            at=at,
            project=home,
            active_work="; ".join(active_work),
            key_decisions=key_decisions,
            open_questions=open_questions,
            next_actions=next_actions,
            operator_state="; ".join(operator_state),
            terminal=terminal,
            replaces=old.id if old else None,
        )
    )
    records = Records(store)
    # A caller may write to a project that it cannot read, and still gets its own words back.
    sight = sight_of(store, caller)
    fates = visible_fates(store, max(at, caller.at), Sight())
    replaced = [fate for fate in fates if fate.replaced_by == kept.id and is_visible(fate.handoff, sight)]
    own = next(fate for fate in fates if fate.handoff.id == kept.id)
    return fate_record(records, own) | {"replaced": [fate_record(records, fate) for fate in replaced]}


@operation
def handoffs(
    engine: Engine,
    caller: Caller,
    *,
    project: Name = "",
    as_of: Until | None = None,
    all: bool = False,
    limit: Limit = 20,
) -> Json:
    """The open ones, the newest first, or with `all` the replaced, closed and lapsed ones too."""
    store, records = engine.store, Records(engine.store)
    only = existing_project(store, project) if project else None
    listed = [
        fate
        for fate in visible_fates(store, as_of or caller.at, sight_of(store, caller))
        if (all or fate.state is HandoffState.OPEN) and (not only or fate.handoff.project in (only, None))
    ]
    return {"handoffs": [fate_record(records, fate) for fate in listed[:limit]]}


def _find(store: Store, given: str, sight: Sight) -> Handoff:
    found = store.table(Handoffs).get(find_visible(store, sight, given)[1])
    if found is None:
        raise InvalidInputError(f"{given[:70]!r} is not a handoff: take an id from the briefing")
    return found

"""The briefing for a new agent session, and the portrait for tools that cannot reach MindGraph."""

from dataclasses import asdict
from datetime import datetime
from typing import Annotated

from pydantic import Field

from mindgraph.attention import briefing
from mindgraph.attention.portrait import portray
from mindgraph.distill.projects import find_project, project_working_in
from mindgraph.distill.workspaces import identify
from mindgraph.engine.arguments import Name, Until
from mindgraph.engine.caller import Caller
from mindgraph.engine.engine import Engine
from mindgraph.engine.operations import operation
from mindgraph.engine.records import Json, Records
from mindgraph.engine.visibility import sight_of
from mindgraph.model.errors import NotFoundError
from mindgraph.model.times import now
from mindgraph.sources.formats import claude_code_memory
from mindgraph.store import Store
from mindgraph.store.candidates import Candidates
from mindgraph.store.sighted import View

Budget = Annotated[int, Field(ge=briefing.SMALLEST_BUDGET, le=briefing.LARGEST_BUDGET)]

_BUDGET = "briefing-budget"
_LOADED_BY = {"claude-code": claude_code_memory.SOURCE}


@operation
def brief(
    engine: Engine,
    caller: Caller,
    *,
    project: Name = "",
    as_of: Until | None = None,
    explain: bool = False,
    client: Name = "",
    budget: Budget | None = None,
    as_agent: bool = False,
) -> Json:
    """`client` names the tool whose hook is asking: what that tool loads by itself is left out."""
    caller = Caller(caller.request_id, caller.is_agent or as_agent, caller.folder)
    store = engine.store
    view = _view(store, caller, project, as_of or now(), is_hook=bool(client))
    source = _LOADED_BY.get(client)
    made = briefing.brief(
        store,
        view,
        budget=budget or store.settings.get(_BUDGET, briefing.DEFAULT_BUDGET),
        already_loaded=store.table(Candidates).kept_in(source, view.project) if source else (),
    )
    records = Records(store)
    memories = [
        record | ({"disputed": True} if record["id"] in made.disputed else {})
        for record in records.memories(made.memories)
    ]
    reply: Json = {"text": made.text, "memories": memories, "project": records.project_name(view.project)}
    reply["is_empty"] = not made.items
    return reply | ({"reasons": [asdict(item) for item in made.items]} if explain else {})


def _view(store: Store, caller: Caller, name: str, at: datetime, *, is_hook: bool) -> View:
    """An unknown or hidden project gets the general memories alone, and so does a hook's new folder."""
    sight = sight_of(store, caller)
    workspace = identify(caller.folder) if caller.folder and not name else None
    project = find_project(store, name) if name else None
    if workspace:
        project = project_working_in(store, workspace)
    if project and sight.allows(project):
        return View(at, sight, project)
    return View(at, sight, general_only=bool(name or project or (workspace and is_hook)))


@operation
def briefing_budget(engine: Engine, caller: Caller, *, characters: Budget | None = None) -> Json:
    """Sets the most that a briefing may hold, if given, and returns it."""
    if characters:
        engine.writer.write(lambda change: change.store.settings.put(_BUDGET, characters))
    return {"characters": engine.store.settings.get(_BUDGET, briefing.DEFAULT_BUDGET)}


@operation
def portrait(
    engine: Engine, caller: Caller, *, project: Name = "", budget: Budget = 3000, as_agent: bool = False
) -> Json:
    caller = Caller(caller.request_id, caller.is_agent or as_agent, caller.folder)
    store, sight = engine.store, sight_of(engine.store, caller)
    key = find_project(store, project) if project else None
    if project and not (key and sight.allows(key)):
        raise NotFoundError(f"no project is called {project!r}: see `mindgraph projects`")
    made = portray(store, View(now(), sight, key), budget=budget)
    return {"text": made.text, "memories": Records(store).memories(made.memories)}

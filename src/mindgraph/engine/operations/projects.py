"""Listing, renaming and merging projects, and moving things between them."""

from mindgraph.distill.projects import ensure_named, find_project
from mindgraph.engine.arguments import Id, Name, existing_project
from mindgraph.engine.caller import Caller
from mindgraph.engine.change import Change
from mindgraph.engine.engine import Engine
from mindgraph.engine.operations import operation
from mindgraph.engine.records import Json, Records, find_record
from mindgraph.model.decisions import Action
from mindgraph.model.errors import InvalidInputError
from mindgraph.model.times import now


@operation
def projects(engine: Engine, caller: Caller) -> Json:
    """The largest first, with their current memories."""
    store = engine.store
    memories, conversations = store.memories.current_by_project(now()), store.conversations.by_project()
    listed = [
        {"id": key, "name": project.name, "inferred": project.inferred}
        | {"memories": memories.get(key, 0), "conversations": conversations.get(key, 0)}
        for key, project in store.projects.all().items()
        if key in memories or key in conversations
    ]
    return {"projects": sorted(listed, key=lambda project: -memories.get(str(project["id"]), 0))}


@operation
def rename_project(engine: Engine, caller: Caller, *, project: Name, name: Name) -> Json:
    """The old name goes on working."""
    if not name:
        raise InvalidInputError("a project's name must not be empty")

    def work(change: Change) -> str:
        key = existing_project(change.store, project)
        if find_project(change.store, name) not in (None, key):
            raise InvalidInputError(
                f"another project is called {name!r}: merge the two, or choose another name"
            )
        change.decide([caller.decision(Action.RENAME, key, value=name)])
        change.store.projects.confirm(key)
        return key

    return {"id": engine.writer.write(work), "name": name}


@operation
def merge_projects(engine: Engine, caller: Caller, *, drop: Name, keep: Name) -> Json:
    def work(change: Change) -> str:
        gone, kept = existing_project(change.store, drop), existing_project(change.store, keep)
        if gone != kept:
            change.decide([caller.decision(Action.MERGE, gone, kept)])
        return kept

    key = engine.writer.write(work)
    return {"id": key, "name": Records(engine.store).project_name(key)}


@operation
def move(engine: Engine, caller: Caller, *, id: Id, project: Name = "") -> Json:
    """Put a memory or a conversation in a project, made if need be, or in none."""
    record_type, key = find_record(engine.store, id)
    if record_type not in ("memory", "conversation"):
        raise InvalidInputError(f"{id!r} is a {record_type}: move a conversation or a memory")

    def work(change: Change) -> str | None:
        home = ensure_named(change.store, project) if project else None
        targets = change.store.memories.statements_of([key]) if record_type == "memory" else [key]
        change.decide([caller.decision(Action.MOVE, target, home) for target in targets])
        return home

    home = engine.writer.write(work)
    return {"type": record_type, "id": key, "project": Records(engine.store).project_name(home)}

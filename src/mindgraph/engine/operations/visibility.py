"""Setting who may see a project, a conversation or a memory. `undo` takes a setting back."""

from pathlib import Path
from typing import Literal

from mindgraph.distill.projects import ensure_project, find_project, find_workspace
from mindgraph.distill.workspaces import identify
from mindgraph.engine.arguments import Id
from mindgraph.engine.caller import Caller
from mindgraph.engine.change import Change
from mindgraph.engine.engine import Engine
from mindgraph.engine.operations import operation
from mindgraph.engine.records import Json, Records, find_record
from mindgraph.engine.screening import withheld
from mindgraph.engine.visibility import inherited_restrictions, sight_of
from mindgraph.model.conversations import ProjectHint
from mindgraph.model.decisions import Action
from mindgraph.model.errors import InvalidInputError, NotFoundError
from mindgraph.store import Store
from mindgraph.store.walls import Walls

_ACTIONS = {"shared": Action.SHARE, "walled": Action.WALL, "private": Action.HIDE}


@operation
def visibility(
    engine: Engine, caller: Caller, *, target: Id, level: Literal["shared", "walled", "private"] | None = None
) -> Json:
    """`target` is a project's name or absolute folder, or an id. Without `level`, only says how it stands."""
    store = engine.store
    kind, key = _find(engine, target, may_create=level is not None)

    def work(change: Change) -> None:
        # On all that has merged into it too, or a stricter setting of one of those would stand.
        targets = {
            "project": lambda: store.table(Walls).merged_into(key),
            "memory": lambda: list(store.memories.statements_of([key])),
            "conversation": lambda: [key],
        }[kind]()
        change.decide([caller.decision(_ACTIONS[str(level)], each) for each in targets])
        if kind == "project":
            # A cluster that is found again under another name would lose its wall.
            store.projects.confirm(key)
        change.lessons_changed = True

    if level:
        engine.writer.write(work)
    record = _describe(store, kind, key, _levels(store).get((kind, key), "shared"))
    return record | {"note": _note(store, record)}


@operation
def restrictions(engine: Engine, caller: Caller) -> Json:
    """All that is walled or private."""
    levels = sorted(_levels(engine.store).items(), reverse=True)
    return {"restricted": [_describe(engine.store, kind, key, level) for (kind, key), level in levels]}


def _find(engine: Engine, target: str, *, may_create: bool) -> tuple[str, str]:
    store = engine.store
    if project := find_project(store, target):
        return "project", project
    if Path(target).is_absolute() and (workspace := identify(target)):
        known = find_workspace(store, workspace)
        if may_create and Path(target).is_dir():
            known = engine.writer.write(lambda change: ensure_project(change.store, ProjectHint(), workspace))
        if known:
            return "project", known
    try:
        kind, key = find_record(store, target)
    except NotFoundError:
        raise NotFoundError(
            f"no project, folder or id matches {target[:70]!r}: see `mindgraph projects`"
        ) from None
    if kind == "message":
        raise InvalidInputError(f"{target!r} is a message: give its conversation or one of its memories")
    if kind not in ("conversation", "memory"):
        raise InvalidInputError(f"{target!r} is hidden with its project or conversation: give one of those")
    return kind, key


def _levels(store: Store) -> dict[tuple[str, str], str]:
    strictest_last = sorted(
        store.table(Walls).restrictions() + inherited_restrictions(store), key=lambda each: each.is_private
    )
    return {(each.type, each.id): "private" if each.is_private else "walled" for each in strictest_last}


def _describe(store: Store, kind: str, key: str, level: str) -> Json:
    project = key if kind == "project" else store.table(Walls).placed([key]).get(key)
    name = Records(store).project_name(project)
    if kind == "memory":
        label = store.memories.get([key])[key].text
    else:
        label = (name if kind == "project" else store.conversations.get([key])[key].title) or "Untitled"
    return {"type": kind, "id": key, "label": label, "project": name, "visibility": level}


def _note(store: Store, record: Json) -> str | None:
    """What the person might not expect."""
    if any(each.id == record["id"] for each in inherited_restrictions(store)):
        return (
            "It takes this from a memory that it disputes, replaces or restates, until you give it a setting."
        )
    if record["visibility"] == "shared":
        sight = sight_of(store, Caller(is_agent=True))
        if record["id"] in sight.hidden_projects or withheld(store, sight, [record["id"]]):
            return "It stays restricted through its project, its folder or something that it holds."
    elif record["visibility"] == "walled":
        project = record["project"] and find_project(store, record["project"])
        if not project:
            return "It is in no project, so no agent gets it until it is moved to one."
        if project not in dict(store.table(Walls).folders()).values():
            return f"Its project has no folder yet: an agent gets it in a folder named {record['project']!r}."
    return None

"""Who may see what. `sight_of` is the one place that decides it, and all that agents get goes by that."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from mindgraph.distill.projects import find_project, find_workspace
from mindgraph.distill.workspaces import identify
from mindgraph.engine.caller import Caller
from mindgraph.model.sight import Sight
from mindgraph.store import Store
from mindgraph.store.walls import Walls


def sight_of(store: Store, caller: Caller) -> Sight:
    """The person sees everything. An agent with no folder is outside every wall."""
    walls = store.table(Walls)
    marks = walls.marks() if caller.is_agent else []
    if not marks:
        return Sight()
    folders = walls.folders()
    inside = _projects_around(store, caller.folder, folders) if caller.folder else []
    hidden = [mark for mark in marks if mark.is_private or mark.project not in inside]

    def of_type(kind: str) -> set[str]:
        return {mark.id for mark in hidden if mark.type == kind}

    projects = of_type("project")
    projects |= lying_within(projects, folders)
    return Sight(
        frozenset(projects), frozenset(walls.betraying(projects, of_type("conversation"), of_type("memory")))
    )


def confining_project(store: Store, caller: Caller) -> str | None:
    """The walled or private project that an agent works in. All that it writes has to stay there."""
    walls = store.table(Walls)
    marks = walls.marks() if caller.is_agent and caller.folder else []
    marked = {mark.id for mark in marks if mark.type == "project"}
    if not (marked and caller.folder):
        return None
    folders = walls.folders()
    confined = marked | lying_within(marked, folders)
    return next((p for p in _projects_around(store, caller.folder, folders) if p in confined), None)


def _projects_around(store: Store, folder: str, folders: Sequence[tuple[str, str]]) -> list[str]:
    """The folder's own project, then those of the folders above it."""
    workspace = identify(folder)
    if workspace is None:
        return []
    own = find_workspace(store, workspace)
    if own is None and (namesake := find_project(store, workspace.name)) not in dict(folders).values():
        own = namesake  # known by name only, it takes this folder with the first capture
    # A worktree lies where its repository does, too.
    places = [alias.removeprefix("folder:") for alias in workspace.aliases if alias.startswith("folder:")]
    homes = dict(folders)
    above = [homes.get(str(parent)) for place in places for parent in PurePosixPath(place).parents]
    return [project for project in (own, *above) if project]


def lying_within(projects: set[str], folders: Sequence[tuple[str, str]]) -> set[str]:
    """A folder inside a hidden project's is often a project of its own, and must not be a way out."""
    outer = tuple(f"{folder}/" for folder, project in folders if project in projects)
    return {project for folder, project in folders if folder.startswith(outer)}

"""Who may see what. `sight_of` is the one place that decides it, and all that agents get goes by that."""

from collections.abc import Collection, Sequence
from pathlib import PurePosixPath

from mindgraph.distill.projects import project_working_in
from mindgraph.distill.workspaces import identify
from mindgraph.engine.caller import Caller
from mindgraph.model.decisions import Action, Decision
from mindgraph.model.sight import Sight
from mindgraph.store import Store
from mindgraph.store.walls import Mark, Walls


def sight_of(store: Store, caller: Caller) -> Sight:
    """The person sees everything. An agent with no folder is outside every wall."""
    walls = store.table(Walls)
    marks = walls.marks() if caller.is_agent else []
    if not marks:
        return Sight()
    folders = walls.folders()
    inside = _projects_around(store, caller.folder, folders) if caller.folder else []
    hidden = [mark for mark in marks if mark.is_private or mark.project not in inside]

    projects, conversations, memories = _covered(hidden, folders)
    return Sight(frozenset(projects), frozenset(walls.betraying(projects, conversations, memories)))


def inherited_marks(store: Store) -> list[Mark]:
    """For the memories that are restricted because they replace or restate one that is."""
    walls = store.table(Walls)
    marks = walls.marks()
    if not marks:
        return []
    folders = walls.folders()
    private = walls.heirs(*_covered([mark for mark in marks if mark.is_private], folders))
    heirs = walls.placed(private | walls.heirs(*_covered(marks, folders)))
    return [Mark("memory", key, project, key in private) for key, project in sorted(heirs.items())]


def bequests(store: Store, caller: Caller, going: Collection[str]) -> list[Decision]:
    """Ask before erasing these statements: the settings that keep their heirs restricted afterwards."""
    marks = inherited_marks(store)
    heirs = store.table(Walls).heirs((), (), set(store.memories.holding(going).values())) if marks else ()
    return [
        caller.decision(Action.HIDE if mark.is_private else Action.WALL, mark.id)
        for mark in marks
        if mark.id in heirs
    ]


def _covered(
    marks: Sequence[Mark], folders: Sequence[tuple[str, str]]
) -> tuple[set[str], set[str], set[str]]:
    """The projects, conversations and memories that these marks hide."""
    projects, conversations, memories = (
        {mark.id for mark in marks if mark.type == kind} for kind in ("project", "conversation", "memory")
    )
    return projects | lying_within(projects, folders), conversations, memories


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
    own = project_working_in(store, workspace)
    # A worktree lies where its repository does, too.
    places = [alias.removeprefix("folder:") for alias in workspace.aliases if alias.startswith("folder:")]
    homes = dict(folders)
    above = [homes.get(str(parent)) for place in places for parent in PurePosixPath(place).parents]
    return [project for project in (own, *above) if project]


def lying_within(projects: set[str], folders: Sequence[tuple[str, str]]) -> set[str]:
    """A folder inside a hidden project's is often a project of its own, and must not be a way out."""
    outer = tuple(f"{folder}/" for folder, project in folders if project in projects)
    return {project for folder, project in folders if folder.startswith(outer)}

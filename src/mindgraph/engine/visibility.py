"""Who may see what. `sight_of` is the one place that decides it, and all that agents get goes by that."""

from collections.abc import Collection, Sequence
from pathlib import PurePosixPath

from mindgraph.distill.projects import project_working_in
from mindgraph.distill.workspaces import identify
from mindgraph.engine.caller import Caller
from mindgraph.model.decisions import Action, Decision
from mindgraph.model.sight import Sight
from mindgraph.store import Store
from mindgraph.store.walls import Restriction, Walls


def sight_of(store: Store, caller: Caller) -> Sight:
    """The person sees everything. An agent with no folder is outside every wall."""
    walls = store.table(Walls)
    restrictions = walls.restrictions() if caller.is_agent else []
    if not restrictions:
        return Sight()
    folders = walls.folders()
    inside = _projects_around(store, caller.folder, folders) if caller.folder else []
    hidden = [each for each in restrictions if each.is_private or each.project not in inside]

    projects, conversations, memories = _covered(hidden, folders)
    return Sight(frozenset(projects), frozenset(walls.betraying(projects, conversations, memories)))


def inherited_restrictions(store: Store) -> list[Restriction]:
    """For the memories that are restricted because they replace or restate one that is."""
    walls = store.table(Walls)
    restrictions = walls.restrictions()
    if not restrictions:
        return []
    folders = walls.folders()
    private = walls.heirs(*_covered([each for each in restrictions if each.is_private], folders))
    heirs = walls.placed(private | walls.heirs(*_covered(restrictions, folders)))
    return [Restriction("memory", key, project, key in private) for key, project in sorted(heirs.items())]


def bequests(store: Store, caller: Caller, going: Collection[str]) -> list[Decision]:
    """Ask before erasing these statements: the settings that keep their heirs restricted afterwards."""
    restrictions = inherited_restrictions(store)
    heirs = (
        store.table(Walls).heirs((), (), set(store.memories.holding(going).values())) if restrictions else ()
    )
    return [
        caller.decision(Action.HIDE if each.is_private else Action.WALL, each.id)
        for each in restrictions
        if each.id in heirs
    ]


def _covered(
    restrictions: Sequence[Restriction], folders: Sequence[tuple[str, str]]
) -> tuple[set[str], set[str], set[str]]:
    """The projects, conversations and memories that these restrictions hide."""
    projects, conversations, memories = (
        {each.id for each in restrictions if each.type == kind}
        for kind in ("project", "conversation", "memory")
    )
    return projects | lying_within(projects, folders), conversations, memories


def confining_project(store: Store, caller: Caller) -> str | None:
    """The walled or private project that an agent works in. All that it writes has to stay there."""
    walls = store.table(Walls)
    restrictions = walls.restrictions() if caller.is_agent and caller.folder else []
    restricted = {each.id for each in restrictions if each.type == "project"}
    if not (restricted and caller.folder):
        return None
    folders = walls.folders()
    confined = restricted | lying_within(restricted, folders)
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

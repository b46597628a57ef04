"""What the person lets in: watched folders, exclusions and the pause."""

from dataclasses import asdict, dataclass, field
from pathlib import Path

from mindgraph.distill.projects import find_project, find_workspace, name_alias
from mindgraph.engine.intake import Arrival
from mindgraph.store import Store

_SETTING = "capture"


@dataclass(slots=True)
class Capture:
    watched: dict[str, bool] = field(default_factory=dict)  # each path, and whether plain notes count
    excluded_paths: list[str] = field(default_factory=list)
    excluded_projects: list[str] = field(default_factory=list)  # names, since none need exist yet
    paused: bool = False

    @classmethod
    def load(cls, store: Store) -> "Capture":
        return cls(**store.settings.get(_SETTING, {}))

    def save(self, store: Store) -> None:
        store.settings.put(_SETTING, asdict(self))

    def excludes_path(self, path: Path) -> bool:
        """An exclusion is a file or folder, or a pattern such as `*/clients/*`."""
        return any(
            path.is_relative_to(excluded) or any(part.match(excluded) for part in (path, *path.parents))
            for excluded in self.excluded_paths
        )

    def excludes_name(self, project: str) -> bool:
        return name_alias(project) in map(name_alias, self.excluded_projects)

    def excludes(self, store: Store, arrival: Arrival) -> bool:
        """A transcript is also kept out by the folder that it was worked in."""
        hint, workspace = arrival.conversation.project, arrival.workspace
        if hint and hint.folder and self.excludes_path(Path(hint.folder)):
            return True
        if not self.excluded_projects:
            return False
        name = workspace.name if workspace else hint and hint.name
        if name and self.excludes_name(name):
            return True
        if workspace:
            project = find_workspace(store, workspace)
        elif name:
            project = find_project(store, name)
        else:
            known = store.conversations.get([arrival.conversation.id]).values()
            project = next((conversation.scope for conversation in known), None)
        return project is not None and project in (find_project(store, n) for n in self.excluded_projects)

"""The project in which a caller's new memory, handoff or lesson goes."""

from mindgraph.distill.projects import ensure_project, find_workspace
from mindgraph.distill.workspaces import identify
from mindgraph.engine.caller import Caller
from mindgraph.engine.engine import Engine
from mindgraph.engine.visibility import confining_project
from mindgraph.model.conversations import ProjectHint


def home_project(engine: Engine, caller: Caller, name: str) -> str | None:
    """The project named, made if need be, or that of the caller's folder."""
    if confined := confining_project(engine.store, caller):
        return confined
    workspace = identify(caller.folder) if caller.folder and not name else None
    if workspace and not workspace.is_repository:
        return find_workspace(engine.store, workspace)  # any folder may be a desktop client's by chance
    if not (name or workspace):
        return None
    return engine.writer.write(lambda change: ensure_project(change.store, ProjectHint(name=name), workspace))

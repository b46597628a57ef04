"""Watched folders, exclusions and the pause."""

from pathlib import Path

from mindgraph.engine.arguments import Name
from mindgraph.engine.caller import Caller
from mindgraph.engine.capture import Capture
from mindgraph.engine.engine import Engine
from mindgraph.engine.operations import operation
from mindgraph.engine.records import Json
from mindgraph.model.errors import InvalidInputError, NotFoundError
from mindgraph.sources.installed import find_tools


@operation
def watched(engine: Engine, caller: Caller) -> Json:
    """What is watched and excluded, and the folders of the installed tools, to be offered."""
    state = engine.watching.describe()
    roots = [folder["path"] for folder in state["folders"]]
    return state | {
        "tools": [
            {"source": tool.source, "label": tool.label, "path": str(tool.path), "files": tool.files}
            | {"watched": any(tool.path.is_relative_to(root) for root in roots)}
            for tool in find_tools()
        ]
    }


@operation
def watch(engine: Engine, caller: Caller, *, path: Path, notes: bool | None = None) -> Json:
    """The path need not exist yet. Plain Markdown counts as notes, except by default in Downloads."""
    if not path.is_absolute():
        raise InvalidInputError("the owner has no working folder: give an absolute path")
    with_notes = path.name.casefold() != "downloads" if notes is None else notes
    engine.watching.change(lambda capture: capture.watched.update({str(path): with_notes}))
    return engine.watching.describe()


@operation
def unwatch(engine: Engine, caller: Caller, *, path: Path) -> Json:
    """What was read from it stays."""

    def edit(capture: Capture) -> None:
        if capture.watched.pop(str(path), None) is None:
            raise NotFoundError(f"{path} is not watched: see `mindgraph watch list`")

    engine.watching.change(edit)
    return engine.watching.describe()


@operation
def exclude(
    engine: Engine, caller: Caller, *, path: Name = "", project: Name = "", excluded: bool = True
) -> Json:
    """Keep a path or a project out of every import from now on, or let it in again."""
    if bool(path) == bool(project):
        raise InvalidInputError("name one thing to exclude: a path or a project")

    def edit(capture: Capture) -> None:
        entries, entry = (capture.excluded_paths, path) if path else (capture.excluded_projects, project)
        if not excluded and entry not in entries:
            raise NotFoundError(f"{entry} is not excluded: see `mindgraph watch list`")
        entries[:] = [other for other in entries if other != entry] + [entry] * excluded

    engine.watching.change(edit)
    return engine.watching.describe()


@operation
def pause(engine: Engine, caller: Caller, *, paused: bool = True) -> Json:
    engine.watching.change(lambda capture: setattr(capture, "paused", paused))
    return engine.watching.describe()

"""`watch`."""

import os
from collections.abc import Iterator
from pathlib import Path

import click

from mindgraph.cli.root import Json, Session, mindgraph, with_session
from mindgraph.cli.terminal import counted
from mindgraph.model.errors import MindGraphError

_PATH = click.Path(path_type=Path, readable=False)


def _absolute(path: Path) -> str:
    return os.path.normpath(path.expanduser().absolute())


@mindgraph.group()
def watch() -> None:
    """Folders that MindGraph keeps importing."""


@watch.command("list")
@with_session
def list_(session: Session) -> None:
    """What is watched and excluded, and the tools found on this machine."""
    session.show(session.call("watched"), _listing)


def _listing(reply: Json) -> Iterator[str]:
    if reply["paused"]:
        yield "Capture is paused. `mindgraph watch resume` catches up."
    if not reply["folders"]:
        yield "Nothing is watched."
    for folder in reply["folders"]:
        yield f"{folder['state'].capitalize():9} {folder['path']}"
        yield from (f"  cannot read {problem['path']}: {problem['reason']}" for problem in folder["problems"])
    yield from (f"Excluded  {path}" for path in reply["excluded_paths"])
    yield from (f"Excluded  project {name}" for name in reply["excluded_projects"])
    if offers := [tool for tool in reply.get("tools", []) if not tool["watched"]]:
        yield "\nFound on this machine. `mindgraph watch add` watches them all:"
        yield from (f"  {tool['label']}, {counted(tool['files'], 'file')}: {tool['path']}" for tool in offers)


@watch.command()
@click.argument("path", required=False, type=_PATH)
@click.option("--notes/--no-notes", default=None, help="Take plain Markdown too. On, except in Downloads.")
@with_session
def add(session: Session, path: Path | None, notes: bool | None) -> None:
    """Watch PATH, or the folders of every tool found on this machine."""
    paths = [_absolute(path)] if path else [tool["path"] for tool in session.call("watched")["tools"]]
    if not paths:
        raise MindGraphError("no tool's folder was found on this machine: give a path")
    replies = [session.call("watch", path=each, notes=notes if path else bool(notes)) for each in paths]
    session.show(replies[-1], _listing)


@watch.command()
@click.argument("path", type=_PATH)
@with_session
def remove(session: Session, path: Path) -> None:
    """Stop watching PATH. What was read stays."""
    session.show(session.call("unwatch", path=_absolute(path)), _listing)


@watch.command()
@click.argument("path", required=False, type=_PATH)
@click.option("--project", help="Exclude a project, not a path.")
@click.option("--remove", "lift", is_flag=True, help="Let it in again.")
@with_session
def exclude(session: Session, path: Path | None, project: str | None, lift: bool) -> None:
    """Keep a path, a pattern such as '*.draft.md' or a project out from now on."""
    if bool(path) == bool(project):
        raise click.UsageError("Give PATH or --project.")
    given = path and (str(path) if str(path).startswith("*") else _absolute(path))
    session.show(session.call("exclude", path=given, project=project, excluded=not lift), _listing)


@watch.command()
@with_session
def pause(session: Session) -> None:
    """Read nothing from the watched folders until `resume`."""
    session.show(session.call("pause"), _listing)


@watch.command()
@with_session
def resume(session: Session) -> None:
    """Go on watching, and catch up."""
    session.show(session.call("pause", paused=False), _listing)

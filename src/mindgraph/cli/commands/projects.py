"""`projects` and `move`."""

from collections.abc import Iterator

import click

from mindgraph.cli.root import Json, Session, mindgraph, with_session
from mindgraph.cli.terminal import counted
from mindgraph.cli.waiting import catch_up


@mindgraph.group(invoke_without_command=True)
@with_session
def projects(session: Session) -> None:
    """List, rename and merge projects."""
    if click.get_current_context().invoked_subcommand is None:
        session.show(session.call("projects"), _listing)


def _listing(reply: Json) -> Iterator[str]:
    if not reply["projects"]:
        yield "There are no projects yet."
    width = max((len(project["name"]) for project in reply["projects"]), default=0)
    for project in reply["projects"]:
        memories = counted(project["memories"], "memory", "memories")
        holds = f"{memories}, {counted(project['conversations'], 'conversation')}"
        yield f"{project['name']:{width}}  {holds}{' (grouped by likeness)' if project['inferred'] else ''}"


@projects.command()
@click.argument("project")
@click.argument("name")
@with_session
def rename(session: Session, project: str, name: str) -> None:
    """Give PROJECT a new NAME. The old one goes on working."""
    session.show(
        session.call("rename_project", project=project, name=name), lambda r: [f"Renamed to {r['name']}."]
    )


@projects.command()
@click.argument("drop")
@click.argument("keep")
@with_session
def merge(session: Session, drop: str, keep: str) -> None:
    """Merge the project DROP into KEEP."""
    reply = session.call("merge_projects", drop=drop, keep=keep)
    catch_up(session)
    session.show(reply, lambda r: [f"Merged into {r['name']}."])


@mindgraph.command()
@click.argument("record_id", metavar="ID")
@click.argument("project", required=False)
@with_session
def move(session: Session, record_id: str, project: str | None) -> None:
    """Move a memory or a conversation to PROJECT, or out of any."""
    reply = session.call("move", id=record_id, project=project)
    catch_up(session)
    session.show(reply, lambda r: [f"Moved the {r['type']} to {r['project'] or 'no project'}."])

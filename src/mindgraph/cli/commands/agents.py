"""`visibility` and `log`."""

from collections.abc import Iterator
from pathlib import Path

import click

from mindgraph.cli import describing
from mindgraph.cli.root import LIMIT, TIME, Json, Session, mindgraph, with_session
from mindgraph.cli.terminal import counted, one_line


@mindgraph.command()
@click.argument("target", metavar="[PROJECT|FOLDER|ID]", required=False)
@click.argument("level", type=click.Choice(["shared", "walled", "private"]), required=False)
@with_session
def visibility(session: Session, target: str | None, level: str | None) -> None:
    """Set which agents may see something: all, those in its project's folders, or none.

    With no arguments, lists all that is walled or private.
    """
    if target is None:
        session.show(
            session.call("restrictions"),
            lambda reply: (
                [line for r in reply["restricted"] for line in _level(r)] or ["Everything is shared."]
            ),
        )
        return
    is_folder = (target in (".", "..") or Path(target).name != target) and Path(target).is_dir()
    target = str(Path(target).resolve()) if is_folder else target
    session.show(session.call("visibility", target=target, level=level), _level)


def _level(record: Json) -> Iterator[str]:
    label = one_line(record["label"], 100)
    yield f"{record['visibility']:<8} {describing.short(record['id'])}  {record['type']}: {label}"
    if record.get("note"):
        yield record["note"]


@mindgraph.command()
@click.option("--since", type=TIME, help="A week ago by default.")
@click.option("--agent", help="Only agents whose name holds this.")
@click.option("--limit", type=LIMIT, default=20, show_default=True)
@with_session
def log(session: Session, since: str | None, agent: str | None, limit: int) -> None:
    """Show what each agent was given, and about how many tokens that was."""
    session.show(session.call("agent_log", since=since, agent=agent, limit=limit), _log)


def _log(reply: Json) -> Iterator[str]:
    for entry in reversed(reply["entries"]):
        where = f" in {entry['folder']}" if entry["folder"] else ""
        size = counted(entry["tokens"], "token")
        yield f"{entry['at'][:19]}Z  {entry['agent']}{where}: {entry['through']}, {size}"
        for record in entry["given"]:
            yield f"  {describing.short(record['id'])}  {one_line(record['text'] or '(erased)', 90)}"
    for total in reply["agents"]:
        amounts = f"{counted(total['tokens'], 'token')} in {counted(total['calls'], 'answer')}"
        yield f"{total['agent']}: {amounts} since {reply['since'][:10]}"
    if not reply["agents"]:
        yield f"No agent has been given anything since {reply['since'][:10]}."

"""`handoff` and `handoffs`."""

from collections.abc import Iterator

import click

from mindgraph.cli import describing, describing_lessons
from mindgraph.cli.root import LIMIT, TIME, Json, Session, mindgraph, with_session
from mindgraph.cli.terminal import one_line


@mindgraph.command()
@click.argument("work", metavar="ACTIVE_WORK", required=False)
@click.option("--active-work", hidden=True)  # each option also goes by the name that the MCP tool gives it
@click.option("--project", help="The project that the work is in.")
@click.option("--decision", "--key-decisions", "key_decisions", multiple=True, help="Repeat it for several.")
@click.option("--question", "--open-questions", "open_questions", multiple=True, help="Likewise.")
@click.option("--next", "--next-actions", "next_actions", multiple=True, help="Likewise.")
@click.option("--state", "--operator-state", "operator_state", help="How you are: tired, in a hurry…")
@click.option("--replaces", metavar="ID", help="An older handoff of this work.")
@click.option("--terminal", metavar="KEY", help="Replaces the last handoff that had this key.")
@click.option("--at", type=TIME, help="When it was written. Now by default.")
@with_session
def handoff(session: Session, /, work: str | None, active_work: str | None, **options: object) -> None:
    """Leave the state of your work for the next session's briefing."""
    if (work is None) == (active_work is None):
        raise click.UsageError("Say once what the active work is.")
    session.show(session.call("handoff", active_work=work or active_work or "", **options), _left)


def _left(record: Json) -> Iterator[str]:
    yield from describing_lessons.handoff(record)
    for old in record["replaced"]:
        yield f"Replaces {describing.short(old['id'])}  {one_line(old['active_work'])}"


@mindgraph.command()
@click.option("--project", help="This project's and the general ones.")
@click.option("--as-of", type=TIME, help="Those that were open then.")
@click.option("--all", is_flag=True, help="The replaced, closed and lapsed ones too.")
@click.option("--limit", type=LIMIT, default=20, show_default=True)
@with_session
def handoffs(session: Session, /, **options: object) -> None:
    """List the open handoffs. `forget` closes one."""
    session.show(session.call("handoffs", **options), _listed)


def _listed(reply: Json) -> Iterator[str]:
    if not reply["handoffs"]:
        yield "No handoff is open."
    for record in reply["handoffs"]:
        yield from describing_lessons.handoff(record)

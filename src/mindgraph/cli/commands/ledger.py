"""`outcome`, `ledger` and `directives`."""

from collections.abc import Iterator

import click

from mindgraph.cli import describing, describing_lessons
from mindgraph.cli.root import LIMIT, TIME, Json, Session, mindgraph, with_session
from mindgraph.cli.terminal import counted, one_line
from mindgraph.model.ledger import Result

_LATEST_ENTRIES = 3

_project = click.option("--project", help="This project's and the general ones.")
_directive_id = click.argument("directive_id", metavar="ID")


@mindgraph.command()
@click.argument("result", type=click.Choice([result.value for result in Result]))
@click.argument("lesson")
@click.option("--pattern", help="A name shared by entries of one kind. By default, meaning groups them.")
@click.option("--project", help="The project in which it happened.")
@click.option("--at", type=TIME, help="When it happened. Now by default.")
@with_session
def outcome(session: Session, /, **options: str | None) -> None:
    """Enter a win or a mistake. A LESSON learnt three times becomes a directive."""
    session.show(session.call("outcome", **options), _entered)


def _entered(record: Json) -> Iterator[str]:
    yield from describing_lessons.ledger_entry(record)
    yield f"Seen {counted(record['seen'], 'time')}."
    if record["directive"]:
        yield from describing_lessons.directive(record["directive"])


@mindgraph.command()
@_project
@click.option("--limit", type=LIMIT, default=20, show_default=True, help="Of patterns.")
@with_session
def ledger(session: Session, /, **options: object) -> None:
    """List wins, mistakes and your corrections, by pattern. `forget` strikes one out."""
    session.show(session.call("ledger", **options), _patterns)


def _patterns(reply: Json) -> Iterator[str]:
    if not reply["patterns"]:
        yield "The ledger is empty."
    for number, pattern in enumerate(reply["patterns"]):
        name = one_line(pattern["pattern"] or pattern["entries"][0]["lesson"], 60).rstrip(".")
        heading = f"{name}: seen {counted(len(pattern['entries']), 'time')}"
        if directive := pattern["directive"]:
            heading += f", {'retired ' if directive['retired_at'] else ''}directive "
            heading += describing.short(directive["id"])
        yield f"\n{heading}" if number else heading
        for record in pattern["entries"][:_LATEST_ENTRIES]:
            yield from describing_lessons.ledger_entry(record)


@mindgraph.group(invoke_without_command=True)
@_project
@click.option("--as-of", type=TIME, help="Those in force then.")
@click.option("--all", is_flag=True, help="The retired and superseded ones too.")
@with_session
def directives(session: Session, /, **options: object) -> None:
    """List the rules that lead each briefing, or edit or retire one."""
    if click.get_current_context().invoked_subcommand is None:
        session.show(session.call("directives", **options), _directives)


def _directives(reply: Json) -> Iterator[str]:
    if not reply["directives"]:
        yield "No directives. A pattern becomes one when it has been seen three times."
    for record in reply["directives"]:
        yield from describing_lessons.directive(record)


@directives.command()
@_directive_id
@click.argument("text")
@with_session
def edit(session: Session, directive_id: str, text: str) -> None:
    """Reword a directive."""
    session.show(session.call("edit_directive", id=directive_id, text=text), describing_lessons.directive)


@directives.command()
@_directive_id
@with_session
def retire(session: Session, directive_id: str) -> None:
    """Retire a directive. It stays retired if its pattern is seen again."""
    session.show(session.call("retire_directive", id=directive_id), describing_lessons.directive)

"""`import`, `imports` and `remove`."""

import sys
from collections.abc import Iterator
from pathlib import Path

import click

from mindgraph.cli import describing
from mindgraph.cli.root import Json, Session, mindgraph, with_session
from mindgraph.cli.terminal import complain, warn
from mindgraph.cli.waiting import run_import
from mindgraph.model.errors import MindGraphError


@mindgraph.command("import")
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False))
@click.option("--scripted", is_flag=True, help="Also take transcripts that scripts ran.")
@click.option("--wait/--no-wait", default=True, help="Without waiting, memories follow in the background.")
@with_session
def import_(session: Session, paths: tuple[Path, ...], scripted: bool, wait: bool) -> None:
    """Read chat exports, transcripts and notes: files, folders or zips."""
    report = run_import(session, paths, scripted=scripted, wait=wait)
    for problem in report["skipped"]:
        complain(f"{problem['path']}: {problem['reason']}")
    for warning in report["warnings"]:
        warn(f"The messages are kept, and the rest will follow: {warning}")
    shown = ("id", "conversations", "messages", "memories", "skipped", "passed_over")
    session.show({name: report[name] for name in shown}, lambda _: _summary(report))
    if report["error"]:
        raise MindGraphError(report["error"])
    if report["phase"] == "cancelled":
        raise MindGraphError(
            "the import was cancelled: what was read is kept, and importing again adds the rest"
        )
    if report["messages"] and session.call("embedder")["suggested"]:
        warn("Much of this is not in English. `mindgraph embedder multilingual` searches it better.")
    if any(problem["fatal"] for problem in report["skipped"]):
        sys.exit(1)


def _summary(report: Json) -> Iterator[str]:
    if report["conversations"] or report["messages"] or report["memories"]:
        yield f"Added {describing.amounts(report)}."
    else:
        yield "Nothing new: all of it is here already." if report["found"] else "Nothing was added."
    if report["passed_over"]:
        yield (
            "Passed over: " + ", ".join(f"{what} ({n:,})" for what, n in report["passed_over"].items()) + "."
        )


@mindgraph.command()
@with_session
def imports(session: Session) -> None:
    """List past imports. `remove --import ID` takes one back."""

    def lines(reply: Json) -> Iterator[str]:
        if not reply["imports"]:
            yield "Nothing has been imported yet."
        for record in reply["imports"]:
            state = None if record["state"] == "read" else record["state"]
            yield from describing.entry(
                record["id"], ", ".join(record["paths"]), record["at"][:10], describing.amounts(record), state
            )

    session.show(session.call("imports"), lines)


@mindgraph.command()
@click.argument("conversation", required=False)
@click.option("--source", help="All that came from a source, such as chatgpt.")
@click.option("--import", "import_id", metavar="ID", help="All that one import added.")
@click.option("--yes", is_flag=True, help="Do not ask.")
@with_session
def remove(session: Session, /, yes: bool, **what: str | None) -> None:
    """Remove a conversation, a source or an import, with its memories."""
    if sum(map(bool, what.values())) != 1:
        raise click.UsageError("Give one of CONVERSATION, --source and --import.")
    if not yes:
        amounts = describing.amounts(session.call("remove", preview=True, **what))
        if not sys.stdin.isatty():
            raise MindGraphError(f"this would remove {amounts}: add --yes to do so")
        click.confirm(f"Remove {amounts}?", abort=True, err=True)
    session.show(session.call("remove", **what), lambda counts: [f"Removed {describing.amounts(counts)}."])

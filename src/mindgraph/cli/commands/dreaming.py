"""`dream`."""

from collections.abc import Iterator

import click

from mindgraph.cli.describing import short
from mindgraph.cli.root import LIMIT, Json, Session, mindgraph, with_session
from mindgraph.cli.terminal import counted, one_line
from mindgraph.cli.waiting import catch_up

_HEADINGS = {
    "merged": ("duplicate merged", "duplicates merged"),
    "linked": ("edge added", "edges added"),
    "unlinked": ("weak edge dropped", "weak edges dropped"),
    "archived": ("memory archived", "memories archived"),
}


@mindgraph.command()
@click.option("--dry-run", is_flag=True, help="Say what it would change, and change nothing.")
@click.option("--last", is_flag=True, help="Report the last dream that changed anything.")
@click.option("--undo", is_flag=True, help="Take that dream back. Later ones will not redo it.")
@click.option("--limit", type=LIMIT, default=5, show_default=True, help="Of each kind listed.")
@with_session
def dream(session: Session, dry_run: bool, last: bool, undo: bool, limit: int) -> None:
    """Merge duplicates, mend edges and archive dead weight. It deletes nothing."""
    if dry_run + last + undo > 1:
        raise click.UsageError("Give one of --dry-run, --last and --undo.")
    if last or undo:
        report = session.call("undo_dream" if undo else "last_dream", limit=limit)
    else:
        catch_up(session)
        report = session.call("dream", dry_run=dry_run, limit=limit)
    session.show(report, _report)


def _report(report: Json) -> Iterator[str]:
    how = (", by itself" if report["automatic"] else "") + (", undone" if report["undone"] else "")
    when = report["at"][:16].replace("T", " ")
    yield "Dry run: nothing was changed." if report["dry_run"] else f"Dream of {when} UTC{how}."
    if not any(report[kind] for kind in _HEADINGS):
        yield "There was nothing to do."
    for kind, heading in _HEADINGS.items():
        listed = [change["memories"] for change in report["changes"] if change["change"] == kind]
        if report[kind]:
            yield f"\n{counted(report[kind], *heading)}"
        for memories in listed:
            for number, memory in enumerate(memories):
                yield f"{'  ' * number}{short(memory['id'])}  {one_line(memory['text'], 100)}"
        if report[kind] > len(listed):
            yield f"… and {report[kind] - len(listed):,} more"

"""`review`, `undo`, `redo`, `forget`, `outdate`, `edit`, `pin` and `rederive`."""

from collections.abc import Iterator

import click

from mindgraph.cli import describing, purging
from mindgraph.cli.describing_lessons import DESCRIBERS
from mindgraph.cli.root import LIMIT, TIME, Json, Session, mindgraph, with_session
from mindgraph.cli.terminal import counted, one_line
from mindgraph.cli.waiting import catch_up

_memory_id = click.argument("memory_id", metavar="ID")


@mindgraph.command()
@click.argument("ids", metavar="[OLD [NEW]]", nargs=-1)
@click.option("--keep", type=click.Choice(["new", "old", "both"]), help="Settle a doubt: which is true now.")
@click.option("--limit", type=LIMIT, default=10, show_default=True)
@with_session
def review(session: Session, ids: tuple[str, ...], keep: str | None, limit: int) -> None:
    """List the doubtful changes that matter most, or settle one."""
    if len(ids) > 2 or bool(ids) != bool(keep):
        raise click.UsageError("To settle a doubt, give its one or two ids and --keep.")
    if keep:
        reply = session.call("resolve", **dict(zip(("old", "new"), ids, strict=False)), keep=keep)
        session.show(reply, lambda r: [*describing.memory(r["old"]), *describing.memory(r["new"])])
    else:
        session.show(session.call("review", limit=limit), _doubts)


def _doubts(reply: Json) -> Iterator[str]:
    for change in reply["changes"]:
        for side in ("old", "new"):
            record = change[side]
            key, since = describing.short(record["id"]), record["valid_from"][:10]
            yield f"{side}  {key}  {since}  {one_line(record['text'])}"
        yield ""
    if reply["waiting"]:
        yield f"{reply['waiting']:,} waiting. Settle one with `mindgraph review OLD NEW --keep new|old|both`."
    else:
        yield "Nothing to review."


def _outcome(headline: str, reply: Json) -> Iterator[str]:
    yield headline
    for record in reply["memories"][:10]:
        yield from describing.memory(record)


@mindgraph.command()
@click.argument("memory_id", metavar="[ID]", required=False)
@with_session
def undo(session: Session, memory_id: str | None) -> None:
    """Take back the latest change, or whatever ended or changed one memory."""
    session.show(
        session.call("undo", id=memory_id), lambda reply: _outcome(f"Undid: {reply['undone']}.", reply)
    )


@mindgraph.command()
@with_session
def redo(session: Session) -> None:
    """Take back the latest undo."""
    session.show(session.call("redo"), lambda reply: _outcome("Redone.", reply))


@mindgraph.command()
@click.argument("record_id", metavar="[ID]", required=False)
@click.option("--purge", is_flag=True, help="Erase it for good: a memory, message, conversation or lesson.")
@click.option("--project", metavar="NAME", help="With --purge, in place of ID: erase this whole project.")
@click.option("--dry-run", is_flag=True, help="With --purge: only show what would go.")
@click.option("--yes", "-y", is_flag=True, help="With --purge: do not ask on a terminal.")
@with_session
def forget(
    session: Session, record_id: str | None, purge: bool, project: str | None, dry_run: bool, yes: bool
) -> None:
    """Retire a memory, so that recall gives neither it nor its messages, or erase it for good."""
    if not purge and (project or dry_run):
        raise click.UsageError("--project and --dry-run go with --purge.")
    if bool(record_id) == bool(project):
        raise click.UsageError("Give one ID, or with --purge one --project.")
    if purge:
        purging.purge(session, id=record_id, project=project, dry_run=dry_run, yes=yes)
        return
    record = session.call("forget", id=record_id)
    session.show(record, DESCRIBERS.get(record["type"], describing.memory))


@mindgraph.command()
@_memory_id
@click.option("--at", type=TIME, help="When it stopped being true. Now by default.")
@with_session
def outdate(session: Session, memory_id: str, at: str | None) -> None:
    """Mark a memory as no longer true."""
    session.show(session.call("outdate", id=memory_id, at=at), describing.memory)


@mindgraph.command()
@_memory_id
@click.argument("text")
@with_session
def edit(session: Session, memory_id: str, text: str) -> None:
    """Reword a memory."""
    session.show(session.call("edit", id=memory_id, text=text), describing.memory)


@mindgraph.command()
@_memory_id
@click.option("--remove", is_flag=True, help="Unpin it.")
@with_session
def pin(session: Session, memory_id: str, remove: bool) -> None:
    """Pin a memory: it never lapses, and only you replace it."""
    session.show(session.call("pin", id=memory_id, pinned=not remove), describing.memory)


@mindgraph.command()
@with_session
def rederive(session: Session) -> None:
    """Derive memories again from the kept messages, sparing those you touched."""
    reply = session.call("rederive")
    catch_up(session)
    session.show(reply, lambda r: [f"Read {counted(r['messages'], 'message')} again."])

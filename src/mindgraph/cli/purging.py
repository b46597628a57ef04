"""A purge at the command line: the preview, the question and the outcome."""

import sys
from collections.abc import Iterator

import click

from mindgraph.cli.describing import short
from mindgraph.cli.root import Json, Session
from mindgraph.cli.terminal import counted, one_line, warn

_NOUNS = {
    "conversations": ("conversation",),
    "messages": ("message",),
    "memories": ("memory", "memories"),
    "lessons": ("handoff or lesson", "handoffs or lessons"),
    "titles": ("chat title",),
    "backups": ("automatic backup",),
}
_LONGEST_LINE = 100


def purge(session: Session, *, dry_run: bool, yes: bool, **subject: str | None) -> None:
    """A script, which has no terminal to be asked on, is taken at its word."""
    if dry_run:
        session.show(session.call("purge", preview=True, **subject), _preview)
        return
    if not yes and sys.stdin is not None and sys.stdin.isatty():
        for line in _preview(session.call("purge", preview=True, **subject)):
            warn(line)
        click.confirm("Erase for good? This cannot be undone", abort=True, err=True)
    session.show(session.call("purge", **subject), lambda reply: [f"Purged {_amounts(reply) or 'it'}."])


def _amounts(reply: Json) -> str:
    return ", ".join(counted(reply[name], *nouns) for name, nouns in _NOUNS.items() if reply[name])


def _preview(reply: Json) -> Iterator[str]:
    if reply["type"] == "purge":
        yield f"That file's purges go on to synced machines, and here erase {_amounts(reply) or 'nothing'}:"
    else:
        yield f"Purging this {reply['type']} erases {_amounts(reply) or 'only its name'}:"
    yield from _listed(reply["erased"], reply["memories"] + reply["messages"])
    for name, heading in {
        "kept": "These stay, since they are other memories or were also said elsewhere:",
        "reopened": "These had been replaced, and count as true again:",
    }.items():
        if reply[name]:
            yield heading
            yield from _listed(reply[name], reply[f"{name}_count"])
    yield "Your own files, exports and backups are not touched."


def _listed(records: list[Json], count: int) -> Iterator[str]:
    for record in records:
        label, text = record["role"] or record["type"], one_line(record["text"], _LONGEST_LINE)
        yield f"  {short(record['id']):8}  {label:9}  {text}"
    if count > len(records):
        yield f"  and {count - len(records):,} more"

"""`sync`."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from mindgraph.cli import secrets
from mindgraph.cli.root import Json, Session, mindgraph, with_session
from mindgraph.cli.terminal import counted, one_line, warn
from mindgraph.model.errors import MindGraphError

_PHASES = {
    "receiving": "Receiving",
    "settling": "Finding memories",
    "clearing": "Clearing the storage",
    "sending": "Sending",
}


@mindgraph.group(invoke_without_command=True)
@click.pass_context
def sync(context: click.Context) -> None:
    """Share this memory with your other machines. With no command, syncs once."""
    if context.invoked_subcommand is None:
        session = context.ensure_object(Session)
        session.show(_sync_once(session), _outcome)


def _storage_options(command: Callable[..., Any]) -> Callable[..., Any]:
    for option in (
        click.option("--name", help="What the others call this machine. Its host name by default."),
        click.option(
            "--endpoint",
            metavar="URL",
            envvar=["AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"],
            help="The bucket's server, if it is not Amazon's.",
        ),
        click.option("--region", envvar=["AWS_REGION", "AWS_DEFAULT_REGION"], help="The bucket's region."),
        click.argument("url"),
    ):
        command = option(command)
    return command


@sync.command()
@_storage_options
@with_session
def init(session: Session, /, url: str, **options: str | None) -> None:
    """Set sync up on a folder or s3://BUCKET/PREFIX, and print the recovery key that joins it."""
    from mindgraph.vault.profiles import reveal_recovery_key

    profile = session.client.profile
    session.client.address()  # which makes the profile, if it is new
    unlocked, _ = secrets.unlock_here(profile)
    session.call("sync_init", **_storage(url), **options)
    session.show({"recovery_key": reveal_recovery_key(profile, unlocked)}, lambda r: [r["recovery_key"]])
    reply = _sync_once(session)
    if not session.as_json:
        warn(f"{next(_outcome(reply))} On your next machine, run `mindgraph sync join` and give it this key.")
        warn("Keep the key out of the shared storage. Whoever has both can read everything.")


@sync.command()
@_storage_options
@with_session
def join(session: Session, /, url: str, **options: str | None) -> None:
    """Join the memory that is synced there, with its recovery key on stdin. What is here stays."""
    session.call("sync_join", **_storage(url), **options, recovery_key=secrets.read_recovery_key())
    session.show(_sync_once(session), _outcome)


@sync.command()
@with_session
def status(session: Session) -> None:
    """Where it syncs, each machine and when it last synced, and what is kept here."""
    session.show(session.call("sync_status"), _status)


@sync.command()
@click.argument("project")
@click.option("--remove", is_flag=True, help="Sync it again.")
@with_session
def keep(session: Session, project: str, remove: bool) -> None:
    """Keep a project on this machine only."""
    session.show(session.call("sync_keep", project=project, kept=not remove), _status)


@sync.command()
@with_session
def leave(session: Session) -> None:
    """Stop syncing on this machine. Its memories stay, here and on the others."""
    session.show(session.call("sync_leave"), lambda _: ["This machine no longer syncs."])


def _storage(url: str) -> Json:
    """The access key is never an argument, which other programs could read."""
    if not url.startswith("s3://"):
        return {
            "url": url if "://" in url or not url else os.path.normpath(Path(url).expanduser().absolute())
        }
    key_id, secret = os.environ.get("AWS_ACCESS_KEY_ID"), os.environ.get("AWS_SECRET_ACCESS_KEY")
    if not (key_id and secret) and secrets.is_interactive():
        key_id, secret = click.prompt("Access key", err=True), secrets.read_hidden("Secret access key")
    return {"url": url, "access_key_id": key_id, "secret_access_key": secret}


def _sync_once(session: Session) -> Json:
    finished = threading.Event()

    def follow() -> None:
        with suppress(MindGraphError):
            while not finished.wait(1):
                if running := session.client.call("sync_status")["running"]:
                    session.meter.update(_PHASES[running["phase"]], running["done"], running["total"])

    follower = threading.Thread(target=follow, daemon=True)
    follower.start()
    try:
        reply: Json = session.call("sync")
    finally:
        finished.set()
        follower.join(1)
        session.meter.close()
    for warning in reply["warnings"]:
        warn(warning)
    return reply


def _outcome(reply: Json) -> Iterator[str]:
    done = [
        f"{verb} {counted(reply[key], 'batch', 'batches')}"
        for key, verb in (("received", "received"), ("sent", "sent"), ("rewritten", "rewrote"))
        if reply[key]
    ]
    yield f"Synced: {', '.join(done) or 'nothing was new'}."
    yield from _machines(reply)


def _status(reply: Json) -> Iterator[str]:
    if reply["url"]:
        yield f"Storage   {reply['url']}" + (f" at {reply['endpoint']}" if reply["endpoint"] else "")
    else:
        yield "Sync is off. `mindgraph sync init URL` sets it up."
    yield from _machines(reply)
    yield from (f"Kept here {one_line(name)}" for name in reply["kept"])
    yield from (f"Warning   {warning}" for warning in reply["warnings"])


def _machines(reply: Json) -> Iterator[str]:
    for machine in reply["machines"]:
        at = machine["synced_at"]
        when = f"last synced {at[:10]} {at[11:16]} UTC" if at else "has not synced yet"
        yield f"Machine   {one_line(machine['name'])}{' (this one)' if machine['is_this'] else ''}, {when}"

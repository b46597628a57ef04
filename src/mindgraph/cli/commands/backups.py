"""`backup` and `restore`."""

from collections.abc import Iterator
from pathlib import Path

import click

from mindgraph.cli import secrets
from mindgraph.cli.root import Json, Session, mindgraph, with_session
from mindgraph.cli.terminal import warn
from mindgraph.model.places import Profile


@mindgraph.command()
@click.argument("path", type=click.Path(path_type=Path), required=False)
@with_session
def backup(session: Session, path: Path | None) -> None:
    """Write the profile to one sealed file: PATH, or a dated one in that folder or the present one."""
    reply = session.call("backup", path=str((path or Path()).absolute()))
    session.show(reply, lambda _: [f"Wrote {reply['path']} ({max(reply['bytes'] / 10**6, 0.1):,.1f} MB)."])
    if not reply["recovery_key_shown"]:
        command = session.client.profile.command("key show")
        warn(f"On another computer it opens only with the recovery key: run `{command}` and write that down.")


@mindgraph.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--replace", is_flag=True, help="Take the profile's name, and keep it as NAME-replaced.")
@with_session
def restore(session: Session, file: Path, replace: bool) -> None:
    """Restore a backup: as the profile if that is empty, else as NAME-restored.

    Unless this computer has its key, give the recovery key, typed or on stdin.
    """
    from mindgraph.engine.safekeeping import restoring

    wanted = session.client.profile
    reply = restoring.restore(file, wanted, _ask_key, displace=replace)
    session.show(reply, lambda _: _restored(reply, wanted))
    for warning in reply["warnings"]:
        warn(warning)


def _ask_key(locked: Profile | None) -> str:
    if locked and secrets.is_interactive():
        return secrets.read_hidden(f"Passphrase of profile {locked.name!r}, or its recovery key")
    return secrets.read_recovery_key()


def _restored(reply: Json, wanted: Profile) -> Iterator[str]:
    yield f"Restored the backup of {reply['backup']['made_at']} as profile {reply['profile']}."
    if reply["set_aside"]:
        yield f"What had that name is kept as profile {reply['set_aside']}."
    elif reply["profile"] != wanted.name:
        yield f"Profile {wanted.name} is untouched. With --replace, the backup would take its name."

"""`key`, `passphrase` and `unlock`."""

import click

from mindgraph.cli import secrets
from mindgraph.cli.describing import KEEPERS
from mindgraph.cli.root import Session, mindgraph, with_session
from mindgraph.cli.terminal import warn
from mindgraph.client import Client
from mindgraph.model.places import Profile


@mindgraph.group()
def key() -> None:
    """The profile's recovery key."""


@key.command("show")
@with_session
def show_key(session: Session) -> None:
    """Print the recovery key, which opens this profile and its backups on any computer."""
    from mindgraph.vault.profiles import describe_key, reveal_recovery_key

    profile = session.client.profile
    unlocked, _ = secrets.unlock_here(profile)
    session.show({"recovery_key": reveal_recovery_key(profile, unlocked)}, lambda r: [r["recovery_key"]])
    if not session.as_json:
        warn("Write it down, and keep it apart from your backups: whoever has both can read everything.")
        warn(f"This computer's copy is {KEEPERS[describe_key(profile)['key']]}.")


@key.command("recover")
@click.option("--passphrase", "locks", is_flag=True, help="Also set a new passphrase: stdin's last line.")
@with_session
def recover_key(session: Session, locks: bool) -> None:
    """Open a profile whose key or passphrase is lost, with the recovery key, typed or on stdin."""
    from mindgraph.engine.safekeeping.recovering import recover, require_recoverable

    profile = session.client.profile
    require_recoverable(profile)
    if locks and not secrets.is_interactive():
        recovery_key = "\n".join(secrets.piped_lines()[:-1])
    else:
        recovery_key = secrets.read_recovery_key()
    notice = recover(profile, recovery_key, secrets.read_new_passphrase() if locks else None)
    _report(session, profile, "Recovered.", notice)


@mindgraph.group()
def passphrase() -> None:
    """Lock the profile's key with a passphrase, in place of the keyring."""


@passphrase.command("set")
@with_session
def set_or_change(session: Session) -> None:
    """Set or change the passphrase. On stdin, give the present one if there is one, and then the new one."""
    from mindgraph.vault.profiles import set_passphrase

    profile = session.client.profile
    unlocked, _ = secrets.unlock_here(profile)
    notice = set_passphrase(profile, unlocked, secrets.read_new_passphrase())
    _report(session, profile, "Set. If you forget it, only the recovery key opens this profile.", notice)


@passphrase.command("remove")
@with_session
def remove_passphrase(session: Session) -> None:
    """Hand the key back to the system keyring, or to a private file where there is none."""
    from mindgraph.engine.safekeeping.profiles import require
    from mindgraph.vault.profiles import set_passphrase

    profile = session.client.profile
    require(profile)
    unlocked, _ = secrets.unlock_here(profile)
    _report(session, profile, "There is no passphrase now.", set_passphrase(profile, unlocked, None))


@mindgraph.command()
@with_session
def unlock(session: Session) -> None:
    """Give the passphrase, typed or on stdin, so that agents can use the profile until `stop`."""
    profile = session.client.profile
    status = Client(profile, warn, secrets.passphrase_asker(profile, from_pipe=True)).call("status")
    how = (
        f"`{profile.command('stop')}` locks it." if status["key"] == "passphrase" else "It has no passphrase."
    )
    session.show({"unlocked": profile.name}, lambda _: [f"Unlocked. {how}"])


def _report(session: Session, profile: Profile, outcome: str, notice: str | None) -> None:
    from mindgraph.vault.profiles import describe_key

    reply = describe_key(profile) | {"warnings": [notice] if notice else []}
    session.show(reply, lambda r: [f"{outcome} The key is {KEEPERS[r['key']]}."])
    if notice:
        warn(notice)

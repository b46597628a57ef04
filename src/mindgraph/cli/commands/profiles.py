"""`profile`."""

from collections.abc import Iterator

import click

from mindgraph.cli import secrets
from mindgraph.cli.describing import KEEPERS
from mindgraph.cli.root import Json, Session, mindgraph, with_session
from mindgraph.cli.terminal import warn
from mindgraph.model.errors import InvalidInputError
from mindgraph.model.places import Profile

_ELSEWHERE = "A written-down recovery key and synced machines hold the secret too"


@mindgraph.group()
def profile() -> None:
    """Separate memories, each with a key of its own."""


@profile.command("list")
@with_session
def list_all(session: Session) -> None:
    """List the profiles, with a star at the one in use."""
    from mindgraph.engine.safekeeping.profiles import list_profiles

    session.show({"profiles": list_profiles(session.client.profile)}, _listed)


@profile.command()
@click.argument("name", required=False)
@with_session
def create(session: Session, name: str | None) -> None:
    """Make an empty profile. `--profile NAME` then uses it."""
    from mindgraph.engine.safekeeping.profiles import create_profile

    made = _named(session, name)
    notice = create_profile(made)
    session.show({"created": made.name, "folder": str(made.folder)}, lambda _: [f"Made {made.name}."])
    if notice:
        warn(notice)


@profile.command()
@click.argument("name", required=False)
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
@with_session
def shred(session: Session, name: str | None, yes: bool) -> None:
    """Destroy a profile's key and delete its data, which leaves its copies and backups unreadable."""
    from mindgraph.engine.safekeeping.profiles import folder_copies, require, shred_profile

    doomed = _named(session, name)
    require(doomed)
    if not yes:
        if copies := ", ".join(copy.name for copy in folder_copies(doomed)):
            raise InvalidInputError(
                f"its folder is a copy of that of {copies}, which would become unreadable too: "
                f"delete {doomed.folder} to be rid of this one alone, or add --yes"
            )
        _confirm(doomed)
    reply = shred_profile(doomed)
    if reply["same_key"]:
        holders = ", ".join(reply["same_key"])
        reply["warnings"].append(f"These profiles have the same key, and still open its backups: {holders}.")
    reply["warnings"].append(f"{_ELSEWHERE}: destroy that key, and shred the profile there.")
    session.show(reply, lambda _: [f"Shredded {doomed.name}."])
    for warning in reply["warnings"]:
        warn(warning)


def _named(session: Session, name: str | None) -> Profile:
    # An empty name, as from a variable that is not set, must not mean the profile in use.
    return session.client.profile if name is None else Profile.named(name or " ")


def _confirm(doomed: Profile) -> None:
    warn(
        f"This deletes everything in profile {doomed.name!r} and destroys its key, so that its copies and "
        f"backups cannot be read. It cannot be undone. {_ELSEWHERE}."
    )
    if secrets.is_interactive():
        typed = click.prompt("Type the profile's name to shred it", "", show_default=False, err=True)
    else:
        typed = secrets.piped_lines()[0]
    if typed.strip() != doomed.name:
        raise InvalidInputError("nothing was shredded: type the profile's name to confirm, or add --yes")


def _listed(reply: Json) -> Iterator[str]:
    if not reply["profiles"]:
        yield "There is no profile yet. The first use makes one."
    width = max((len(one["name"]) for one in reply["profiles"]), default=0)
    for one in reply["profiles"]:
        state = f"key {KEEPERS.get(one['key'], 'not found')}" + (", running" if one["running"] else "")
        yield f"{'*' if one['current'] else ' '} {one['name']:<{width}}  {state}"

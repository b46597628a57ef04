"""`repair`."""

from collections.abc import Iterator

import click

from mindgraph.cli import secrets
from mindgraph.cli.root import Json, Session, mindgraph, with_session
from mindgraph.cli.terminal import counted

_MOST_SHOWN = 30


@mindgraph.command()
@click.option("--dry-run", is_flag=True, help="Only list them.")
@with_session
def repair(session: Session, dry_run: bool) -> None:
    """Check every sealed record, and drop or derive again those that are damaged. Stops the owner."""
    from mindgraph.engine.safekeeping import profiles, repairing

    profile = session.client.profile
    profiles.require(profile)
    unlocked, _ = secrets.unlock_here(profile)
    session.show(repairing.repair(profile, unlocked, dry_run=dry_run), _outcome)


def _outcome(reply: Json) -> Iterator[str]:
    damaged = sorted(reply["damaged"], key=lambda record: record["derived"])
    for record in damaged[:_MOST_SHOWN]:
        yield f"{'derived' if record['derived'] else 'lost':7}  {record['table']}/{record['id']}"
    amount = counted(len(damaged), "damaged record")
    if not damaged:
        yield "Every record opens."
    elif reply["repaired"]:
        yield f"Cleared {amount}. What was derived is made again, and importing brings lost messages back."
    else:
        yield f"Found {amount}. Nothing was changed."

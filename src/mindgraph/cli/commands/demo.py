"""`demo`."""

import click

from mindgraph.cli import describing
from mindgraph.cli.root import Session, mindgraph, open_window, with_session
from mindgraph.cli.waiting import catch_up
from mindgraph.client.demo import DEMO_PROFILE, fill_demo


@mindgraph.command()
@click.option("--window/--no-window", default=True, help="Without the window, only fill the demo's profile.")
@with_session
def demo(session: Session, window: bool) -> None:
    """Open the app on an invented history, in the profile `demo`."""
    session.profile_name = DEMO_PROFILE
    fill_demo(session.client)
    if window and not session.as_json:
        open_window(session.client.profile)
    catch_up(session)
    session.show(
        session.call("status"), lambda r: [f"The profile {DEMO_PROFILE} holds {describing.amounts(r)}."]
    )

"""Setting up AI clients and the start at login, for the window. The command line needs no owner for these."""

from dataclasses import asdict

from mindgraph.client.hook_events import PROMPT_EVENT
from mindgraph.connections.checks import check_connections
from mindgraph.connections.claude_code import Plugin
from mindgraph.connections.clients import Plan, known_clients
from mindgraph.connections.login import login_item
from mindgraph.engine.caller import Caller
from mindgraph.engine.engine import Engine
from mindgraph.engine.operations import operation
from mindgraph.engine.records import Json


@operation
def connections(engine: Engine, caller: Caller) -> Json:
    """Every client that MindGraph knows, with its `state`: connected, broken, available or absent."""
    return {
        "clients": [client.describe() for client in known_clients()],
        "prompt_hook": Plugin().hook(PROMPT_EVENT) is not None,
    }


@operation
def connect(
    engine: Engine,
    caller: Caller,
    *,
    client: str = "",
    remove: bool = False,
    preview: bool = False,
    prompt_hook: bool | None = None,
) -> Json:
    """One client, or all that are installed. Each comes back with its `changes` and any `error`."""
    plan = Plan(engine.profile, client, remove=remove, prompt_hook=prompt_hook)
    if not preview:
        plan.apply()
    return plan.report()


@operation
def prove_connections(engine: Engine, caller: Caller) -> Json:
    return {"checks": [asdict(check) for check in check_connections()]}


@operation
def autostart(engine: Engine, caller: Caller, *, on: bool | None = None) -> Json:
    """Whether the owner starts at login, after changing that if `on` is given."""
    item = login_item(engine.profile)
    if on is not None:
        item.turn(on=on)
    return item.describe()

"""`connect`, `doctor` and `autostart`."""

import sys
from collections.abc import Iterator
from dataclasses import asdict

import click

from mindgraph.cli.root import Json, Session, mindgraph, with_session
from mindgraph.cli.terminal import counted, say
from mindgraph.model.errors import MindGraphError

_CLIENTS = ("claude-code", "claude-desktop", "cursor", "vscode", "codex", "gemini-cli")


@mindgraph.command()
@click.argument("client", type=click.Choice(_CLIENTS), required=False)
@click.option("--remove", is_flag=True, help="Take MindGraph out again.")
@click.option("--dry-run", is_flag=True, help="Only show what would change.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
@click.option(
    "--prompt-hook/--no-prompt-hook",
    default=None,
    help="In Claude Code, add the few memories that bear on each prompt. Off at first.",
)
@with_session
def connect(
    session: Session, client: str | None, remove: bool, dry_run: bool, yes: bool, prompt_hook: bool | None
) -> None:
    """Set up one AI client, or all that are installed."""
    from mindgraph.connections.clients import Plan

    plan = Plan(session.client.profile, client, remove=remove, prompt_hook=prompt_hook)
    if not session.as_json:
        say(_planned(plan.report(), remove))
    if plan.has_changes and not dry_run:
        if sys.stdin.isatty() and not (yes or session.as_json):
            click.confirm("Make these changes?", default=True, abort=True)
        plan.apply()
    report = plan.report()
    errors = [found["error"] for found in report["clients"] if found["error"]]
    done = "Removed." if remove else "Connected. Restart the clients; `mindgraph doctor` tests them."
    session.show(report, lambda _: [done] if report["applied"] and not errors else [])
    if errors:
        raise MindGraphError("; ".join(errors))


def _planned(report: Json, remove: bool) -> Iterator[str]:
    if not report["clients"]:
        yield f"No client was found. Name one to set it up anyway: {', '.join(_CLIENTS)}."
    for found in report["clients"]:
        idle = "left alone" if found["error"] else "not connected" if remove else "connected already"
        yield found["label"] + ("" if found["changes"] else f": {idle}")
        for change in found["changes"]:
            yield f"  {change['path']}\n    {change['summary']}"


@mindgraph.command()
@with_session
def doctor(session: Session) -> None:
    """Check the owner, the models and each connection, and say what to do."""
    from mindgraph.client.spool import Spool
    from mindgraph.connections.checks import Check, check_connections

    try:
        session.call(
            "recall", query="doctor", limit=1, scope="memories"
        )  # loads the models, or finds why not
        status = session.call("status")
    except MindGraphError as error:
        checks = [Check("Owner", "failed", str(error))]
    else:
        checks = [Check("Owner", "ok", f"version {status['version']} answered a recall")]
        checks += [Check("Warning", "note", warning) for warning in status["warnings"]]
        checks += check_connections()
    if waiting := len(Spool(session.client.profile).waiting()):
        detail = f"{counted(waiting, 'hook event')} will be taken in once the owner runs"
        checks.append(Check("Spool", "note", detail))
    failed = sum(check.state == "failed" for check in checks)
    session.show(
        {"ok": not failed, "checks": [asdict(check) for check in checks]},
        lambda _: [f"{check.state:<7}{check.name}: {check.detail}" for check in checks],
    )
    if failed:
        raise MindGraphError(f"{counted(failed, 'check')} failed: each says what to do")


@mindgraph.command()
@click.argument("state", type=click.Choice(["on", "off"]), required=False)
@with_session
def autostart(session: Session, state: str | None) -> None:
    """Start MindGraph in the background at login, or say whether it does."""
    from mindgraph.connections.login import login_item

    item = login_item(session.client.profile)
    if state:
        item.turn(on=state == "on")
    session.show(
        item.describe(),
        lambda reply: [f"Starts at login: {reply['place']}" if reply["on"] else "Does not start at login."],
    )

"""`connect`, `browsers`, `doctor` and `autostart`."""

import sys
from collections.abc import Iterator
from dataclasses import asdict

import click

from mindgraph.cli.root import Json, Session, mindgraph, with_session
from mindgraph.cli.terminal import counted, one_line, say
from mindgraph.model.errors import MindGraphError

_CLIENTS = ("claude-code", "claude-desktop", "cursor", "vscode", "codex", "gemini-cli")


@mindgraph.command()
@click.argument("client", type=click.Choice((*_CLIENTS, "chrome")), required=False)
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
    """Set up one AI client, or all that are installed, or with `chrome` the browser extension."""
    from mindgraph.connections.clients import Plan

    if client == "chrome":
        if prompt_hook is not None:
            raise click.UsageError("the prompt hook belongs to claude-code")
        (_disconnect_chrome if remove else _connect_chrome)(session, dry_run)
        return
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


def _connect_chrome(session: Session, dry_run: bool) -> None:
    from mindgraph.connections.chrome import extension_folder

    if dry_run:
        session.show({"path": str(extension_folder())}, lambda reply: [f"Would unpack into {reply['path']}"])
        return
    session.show(
        session.call("connect_browser"),
        lambda reply: [
            "1. In Chrome, open chrome://extensions and turn on Developer mode.",
            "2. Choose Load unpacked (or reload MindGraph, if it is listed), and pick this folder:",
            f"     {reply['path']}",
            "3. Click MindGraph under the toolbar's puzzle piece, and enter this code:",
            f"     {reply['code']}",
            "The code works once, for ten minutes.",
        ],
    )


def _disconnect_chrome(session: Session, dry_run: bool) -> None:
    if dry_run:
        session.show(session.call("browsers"), lambda reply: _revoked(reply["browsers"], "Would revoke"))
    else:
        session.show(session.call("revoke_browsers"), lambda reply: _revoked(reply["revoked"]))


def _revoked(browsers: list[Json], verb: str = "Revoked") -> list[str]:
    return [f"{verb} {browser['name']}." for browser in browsers] or ["No browser is paired."]


@mindgraph.command()
@click.option("--revoke", metavar="ID", help="Take no more chats from this one.")
@with_session
def browsers(session: Session, revoke: str | None) -> None:
    """List the paired browsers, or revoke one."""
    if revoke is None:
        session.show(session.call("browsers"), _paired)
    else:
        session.show(session.call("revoke_browsers", id=revoke), lambda reply: _revoked(reply["revoked"]))


def _paired(reply: Json) -> Iterator[str]:
    if not reply["browsers"]:
        yield "No browser is paired: run `mindgraph connect chrome`."
    for browser in reply["browsers"]:
        last = f"last capture {browser['captured_at'][:19]}Z" if browser["captured_at"] else "no capture yet"
        yield f"{browser['id']}  {one_line(browser['name'])}, {last}"
        if browser["broken"]:
            yield f"  Capture has stopped working on: {', '.join(browser['broken'])}"
        if browser["outdated"]:
            yield "  Its extension is out of date: run `mindgraph connect chrome`, and reload it."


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
        checks += [Check("Browser", "failed", warning) for warning in status["browser_warnings"]]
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

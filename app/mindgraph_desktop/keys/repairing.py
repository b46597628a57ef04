"""Checking every sealed record, and clearing those that are damaged."""

from functools import partial

from PySide6.QtWidgets import QWidget

from mindgraph.client import Client
from mindgraph_desktop.keys.asking import command, has_passphrase, secret_field
from mindgraph_desktop.look.dialogs import Prompt, show_message
from mindgraph_desktop.runner import Json
from mindgraph_desktop.state import State
from mindgraph_desktop.wording import count

_EXPLANATION = (
    "MindGraph stops while it checks every record. A damaged one is made again if it can be, and is "
    "dropped if not. Agents get nothing meanwhile."
)
_LOST = "Importing their files brings lost messages back. Anything else is only in a backup."


def repair(parent: QWidget, state: State) -> None:
    field = secret_field("Passphrase") if has_passphrase(state) else None
    Prompt(parent, "Repair this profile?", _EXPLANATION, "Repair", *([field] if field else [])).ask(
        state.runner,
        lambda: partial(_repair, field.text() if field else None),
        partial(_repaired, parent, state),
    )


def _repair(typed: str | None, client: Client) -> Json:
    passphrase = typed or client.passphrase
    reply: Json = command("repair", answers=(passphrase or "",))(client)
    client.passphrase = passphrase  # for the next owner
    return reply


def _repaired(parent: QWidget, state: State, reply: Json) -> None:
    state.runner.reconnect()
    damaged = reply["damaged"]
    if not damaged:
        show_message(parent, "Nothing is damaged", "Every record opens.")
        return
    lost = sum(not record["derived"] for record in damaged)
    outcome = f"{lost:,} could not be made again. {_LOST}" if lost else "Nothing is lost."
    show_message(parent, "Repaired", f"Cleared {count(len(damaged), 'damaged record')}. {outcome}")

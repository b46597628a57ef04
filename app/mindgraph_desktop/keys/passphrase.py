"""Setting, changing and removing the passphrase."""

from functools import partial

from PySide6.QtWidgets import QWidget

from mindgraph.client import Client
from mindgraph.model.errors import InvalidInputError
from mindgraph_desktop.keys.asking import command, has_passphrase, secret_field, with_warnings
from mindgraph_desktop.look.dialogs import Prompt, show_message
from mindgraph_desktop.runner import Json
from mindgraph_desktop.state import State

_SETTING = (
    "You will enter it each time that MindGraph starts, and agents get nothing until you have. "
    "If you forget it, only the recovery key opens this profile."
)
_REMOVING = "The key goes back to the system keyring, and the profile opens whenever you are logged in."


def set_passphrase(parent: QWidget, state: State) -> None:
    present = [secret_field("Present passphrase")] if has_passphrase(state) else []
    fields = [*present, secret_field("New passphrase"), secret_field("Once more")]
    verb = "Change" if present else "Set"
    Prompt(parent, "Change the passphrase" if present else "Set a passphrase", _SETTING, verb, *fields).ask(
        state.runner,
        lambda: partial(_set, tuple(field.text() for field in fields)),
        partial(_done, parent, state, "The passphrase is set"),
    )


def remove_passphrase(parent: QWidget, state: State) -> None:
    field = secret_field("Present passphrase")
    Prompt(parent, "Remove the passphrase", _REMOVING, "Remove", field).ask(
        state.runner,
        lambda: partial(_remove, field.text()),
        partial(_done, parent, state, "The passphrase is removed"),
    )


def _set(typed: tuple[str, ...], client: Client) -> Json:
    *_, new, again = typed
    if not new or new != again:
        raise InvalidInputError("type the new passphrase twice, the same each time")
    reply: Json = command("passphrase set", answers=typed[:-1])(client)
    client.passphrase = new
    return reply


def _remove(present: str, client: Client) -> Json:
    reply: Json = command("passphrase remove", answers=(present,))(client)
    client.passphrase = None
    return reply


def _done(parent: QWidget, state: State, title: str, reply: Json) -> None:
    state.refresh()
    if reply["warnings"]:
        show_message(parent, title, with_warnings("", reply).strip())

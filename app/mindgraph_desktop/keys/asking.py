"""What the dialogs about keys share."""

from PySide6.QtWidgets import QLineEdit

from mindgraph.client.commands import run_command
from mindgraph_desktop.look.dialogs import line_field
from mindgraph_desktop.runner import Json, Work
from mindgraph_desktop.state import State
from mindgraph_desktop.wording import sentence


def command(words: str, *arguments: str, answers: tuple[str, ...] = ()) -> Work:
    return lambda client: run_command(client.profile, words, *arguments, answers=answers)


def secret_field(name: str) -> QLineEdit:
    field = line_field(name)
    field.setEchoMode(QLineEdit.EchoMode.Password)
    return field


def has_passphrase(state: State) -> bool:
    return state.status.get("key") == "passphrase"


def with_warnings(text: str, reply: Json) -> str:
    return "\n\n".join([text, *map(sentence, reply["warnings"])])

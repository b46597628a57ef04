"""Offering the recovery key, showing it, and recovering with it."""

from PySide6.QtCore import QMimeData, QObject
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QGridLayout, QWidget

from mindgraph.client.demo import DEMO_PROFILE
from mindgraph_desktop.keys.asking import command, has_passphrase, secret_field, with_warnings
from mindgraph_desktop.look import theme
from mindgraph_desktop.look.dialogs import Prompt, line_field
from mindgraph_desktop.look.message import show_message
from mindgraph_desktop.look.text import Label
from mindgraph_desktop.look.widgets import button, frame
from mindgraph_desktop.runner import Json
from mindgraph_desktop.state import State
from mindgraph_desktop.views.notices import Notice, Notices

_ADVICE = (
    "Write it down, or put it in a password manager. It opens this profile and its backups on any "
    "computer, so keep it apart from them."
)
_OFFER = "Without it, a lost computer or keyring means a lost memory, backups included."
_NO_KEYRING = " There is no system keyring here, so the key is in a file that only you can read."
_GROUPS_IN_A_ROW = 5
# How KDE, macOS and Windows are asked to keep a copy out of the clipboard's history.
_CONCEALED = {
    "x-kde-passwordManagerHint": b"secret",
    "application/x-nspasteboard-concealed-type": b"secret",
    'application/x-qt-windows-mime;value="ExcludeClipboardContentFromMonitorProcessing"': b"1",
}


class Offer(QObject):
    """Made once in each window, until the key has been shown."""

    def __init__(self, window: QWidget, state: State, notices: Notices) -> None:
        super().__init__(window)
        self._window, self._state, self._notices = window, state, notices
        self._is_made = state.profile.name == DEMO_PROFILE
        state.status_changed.connect(self._follow)

    def _follow(self) -> None:
        status = self._state.status
        if status["recovery_key_shown"]:
            self._notices.dismiss("key")
        elif not self._is_made:
            self._is_made = True
            detail = _OFFER + (_NO_KEYRING if status["key"] == "file" else "")
            show = ("Show it", lambda: reveal_recovery_key(self._window, self._state))
            self._notices.show("key", Notice("info", "Save your recovery key", detail, show))


def reveal_recovery_key(parent: QWidget, state: State) -> None:
    def show(reply: Json) -> None:
        state.refresh()
        show_recovery_key(parent, reply["recovery_key"])

    if not has_passphrase(state):
        state.runner.run(command("key show"), show)
        return
    field = secret_field("Passphrase")
    Prompt(parent, "Show the recovery key", "Enter this profile's passphrase first.", "Show", field).ask(
        state.runner, lambda: command("key show", answers=(field.text(),)), show
    )


def show_recovery_key(parent: QWidget, key: str) -> None:
    grid = QGridLayout()
    grid.setContentsMargins(16, 16, 16, 16)
    grid.setVerticalSpacing(10)
    for number, group in enumerate(key.split("-")):
        label = Label(group, 18, weight=theme.MEDIUM, centred=True, spacing=1.5)
        grid.addWidget(label, *divmod(number, _GROUPS_IN_A_ROW))
        grid.setColumnStretch(number % _GROUPS_IN_A_ROW, 1)

    def copy() -> None:
        data = QMimeData()
        data.setText(key)
        for kind, value in _CONCEALED.items():
            data.setData(kind, value)
        QGuiApplication.clipboard().setMimeData(data)
        copier.setText("Copied")

    copier = button("Copy", copy)
    show_message(parent, "Your recovery key", _ADVICE, frame(grid, "card"), also=copier)


def recover(parent: QWidget, state: State) -> None:
    def reopen(reply: Json) -> None:
        state.runner.reconnect()
        told = "This computer has the profile's key again, with no passphrase. Settings can add one."
        show_message(parent, "Recovered", with_warnings(told, reply))

    field = line_field("Recovery key")
    explanation = "Enter the 14 groups that you wrote down. Capitals, spaces and dashes do not matter."
    Prompt(parent, "Use the recovery key", explanation, "Recover", field).ask(
        state.runner, lambda: command("key recover", answers=(field.text(),)), reopen
    )

"""Offering the recovery key, showing it, and recovering with it."""

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QFrame, QGridLayout, QWidget

from mindgraph.client.demo import DEMO_PROFILE
from mindgraph_desktop.keys.asking import command, has_passphrase, secret_field, with_warnings
from mindgraph_desktop.look import theme
from mindgraph_desktop.look.dialogs import Prompt, line_field, show_message
from mindgraph_desktop.look.icons import Glyph
from mindgraph_desktop.look.text import Label
from mindgraph_desktop.look.widgets import button, column, copy_button, frame, icon_button, row, rule
from mindgraph_desktop.runner import Json
from mindgraph_desktop.state import State

_ADVICE = (
    "Write it down, or put it in a password manager. It opens this profile and its backups on any "
    "computer, so keep it apart from them."
)
_OFFER = "If this computer's key is lost, nothing else opens your memory or its backups."
_NO_KEYRING = " With no system keyring here, that key is in a file that only you can read."
_GROUPS_IN_A_ROW = 5
# How KDE, macOS and Windows are asked to keep a copy out of the clipboard's history.
_CONCEALED = {
    "x-kde-passwordManagerHint": b"secret",
    "application/x-nspasteboard-concealed-type": b"secret",
    'application/x-qt-windows-mime;value="ExcludeClipboardContentFromMonitorProcessing"': b"1",
}


class Offer(QFrame):
    """A strip across the window, until the key has been shown. It covers nothing, since it may stay long."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self.setObjectName("strip")
        self._state = state
        self._is_dismissed = state.profile.name == DEMO_PROFILE
        self._detail = Label("", 12, theme.SOFT, lines=2)
        line = row(
            Glyph("lock", theme.WARM),
            Label("Save your recovery key", weight=theme.BOLD),
            self._detail,
            button("Show it", lambda: reveal_recovery_key(self.window(), state), "link"),
            icon_button("close", "Dismiss", self._dismiss),
            gap=12,
            margins=(22, 3, 12, 3),
            grow=self._detail,
        )
        self.setLayout(column(line, rule(), gap=0))
        self.setFixedHeight(43)
        self.hide()
        state.status_changed.connect(self._show)

    def _dismiss(self) -> None:
        self._is_dismissed = True
        self.hide()

    def _show(self) -> None:
        status = self._state.status
        self._detail.setText(_OFFER + (_NO_KEYRING if status["key"] == "file" else ""))
        self.setVisible(not (self._is_dismissed or status["recovery_key_shown"]))


def reveal_recovery_key(parent: QWidget, state: State) -> None:
    def show(reply: Json) -> None:
        state.refresh()
        _show_key(parent, reply["recovery_key"])

    if not has_passphrase(state):
        state.runner.run(command("key show"), show)
        return
    field = secret_field("Passphrase")
    Prompt(parent, "Show the recovery key", "Enter this profile's passphrase first.", "Show", field).ask(
        state.runner, lambda: command("key show", answers=(field.text(),)), show
    )


def _show_key(parent: QWidget, key: str) -> None:
    grid = QGridLayout()
    grid.setContentsMargins(16, 16, 16, 16)
    grid.setVerticalSpacing(10)
    for number, group in enumerate(key.split("-")):
        label = Label(group, 18, weight=theme.MEDIUM, centred=True, spacing=1.5)
        grid.addWidget(label, *divmod(number, _GROUPS_IN_A_ROW))
        grid.setColumnStretch(number % _GROUPS_IN_A_ROW, 1)

    def concealed() -> QMimeData:
        data = QMimeData()
        data.setText(key)
        for kind, value in _CONCEALED.items():
            data.setData(kind, value)
        return data

    show_message(parent, "Your recovery key", _ADVICE, frame(grid, "card"), also=copy_button(concealed))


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

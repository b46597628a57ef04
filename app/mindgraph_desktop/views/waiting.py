"""In place of everything else, while the owner is starting or cannot be reached."""

import os

from PySide6.QtWidgets import QFrame, QLineEdit

from mindgraph_desktop.look import theme
from mindgraph_desktop.look.dialogs import line_field
from mindgraph_desktop.look.icons import Logo
from mindgraph_desktop.look.text import Label
from mindgraph_desktop.look.widgets import button, column, frame, row
from mindgraph_desktop.runner import Runner
from mindgraph_desktop.wording import sentence

_PASSPHRASE = "MINDGRAPH_PASSPHRASE"


class Waiting(QFrame):
    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self.setObjectName("page")
        self._runner = runner
        self._title = Label("", 17, weight=theme.BOLD, centred=True)
        self._detail = Label("", colour=theme.SOFT, lines=0, centred=True)
        self.passphrase = line_field("Passphrase")
        self.passphrase.setEchoMode(QLineEdit.EchoMode.Password)
        self.passphrase.returnPressed.connect(self._retry)
        self._again = button("Try again", self._retry, "primary")
        middle = frame(
            column(
                row(None, Logo(52), None),
                6,
                self._title,
                self._detail,
                self.passphrase,
                row(None, self._again, None),
                gap=12,
            )
        )
        middle.setFixedWidth(440)
        self.setLayout(column(None, row(None, middle, None), 60, None))
        self._has_tried_passphrase = False
        runner.lost.connect(self._explain)
        self._show("Opening your memory…")

    def _explain(self, problem: str) -> None:
        if _PASSPHRASE not in problem:
            self._show("MindGraph cannot open this profile", sentence(problem))
            return
        wrong = "That passphrase does not open it. Try again."
        self._show("This profile is locked", wrong if self._has_tried_passphrase else "Enter its passphrase.")
        self._again.setText("Unlock")
        self.passphrase.show()
        self.passphrase.setFocus()

    def _show(self, title: str, detail: str = "") -> None:
        self._title.setText(title)
        self._detail.setText(detail)
        self._again.setText("Try again")
        self._again.setVisible(bool(detail))
        self.passphrase.hide()

    def _retry(self) -> None:
        if self.passphrase.text():  # the owner takes it from the environment of whoever starts it
            os.environ[_PASSPHRASE] = self.passphrase.text()
            self.passphrase.clear()
            self._has_tried_passphrase = True
        self._show("Opening your memory…")
        self._runner.reconnect()

"""In place of everything else, while the owner is starting or cannot be reached."""

from PySide6.QtWidgets import QFrame

from mindgraph.model.errors import (
    KeyringLockedError,
    LostKeyError,
    MindGraphError,
    NewerDataError,
    PassphraseError,
    StoreError,
)
from mindgraph_desktop.keys.asking import secret_field
from mindgraph_desktop.keys.backups import restore
from mindgraph_desktop.keys.recovery_key import recover
from mindgraph_desktop.look import theme
from mindgraph_desktop.look.icons import Logo
from mindgraph_desktop.look.text import Label
from mindgraph_desktop.look.widgets import button, column, frame, row
from mindgraph_desktop.state import State
from mindgraph_desktop.wording import sentence

_OPENING = "Opening your memory…"


class Waiting(QFrame):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.setObjectName("page")
        self._state = state
        self._title = Label("", 17, weight=theme.BOLD, centred=True)
        self._detail = Label("", colour=theme.SOFT, lines=0, centred=True)
        self.passphrase = secret_field("Passphrase")
        self.passphrase.returnPressed.connect(self._retry)
        self._again = button("Try again", self._retry, "primary")
        self._recover = button("Use the recovery key…", lambda: recover(self.window(), state))
        self._restore = button("Restore a backup…", lambda: restore(self.window(), state, is_damaged=True))
        middle = frame(
            column(
                row(None, Logo(52), None),
                6,
                self._title,
                self._detail,
                self.passphrase,
                row(None, self._recover, self._restore, self._again, None),
                gap=12,
            )
        )
        middle.setFixedWidth(440)
        self.setLayout(column(None, row(None, middle, None), 60, None))
        self._has_tried_passphrase = False
        state.runner.lost.connect(self._explain)
        state.runner.heard.connect(self._reset)
        self._show(_OPENING)

    def _explain(self, error: MindGraphError) -> None:
        detail = sentence(str(error))
        if isinstance(error, PassphraseError):
            wrong = "That passphrase does not open it. Try again."
            self._show(
                "This profile is locked", wrong if self._has_tried_passphrase else "Enter its passphrase."
            )
            self._again.setText("Unlock")
            self.passphrase.show()
            self.passphrase.setFocus()
        elif isinstance(error, LostKeyError):
            cause = str(error).rpartition(": ")[0]  # its remedy is the button below
            self._show("This profile needs its key", f"{sentence(cause)} Your data is untouched.")
        elif isinstance(error, KeyringLockedError):
            self._show("The keyring did not give the key", detail)
        else:
            self._show("MindGraph cannot open this profile", detail)
        is_about_key = isinstance(error, PassphraseError | LostKeyError | KeyringLockedError)
        self._recover.setVisible(is_about_key and self._state.profile in self._state.profile.siblings())
        self._restore.setVisible(isinstance(error, StoreError) and not isinstance(error, NewerDataError))

    def _reset(self) -> None:
        if self._detail.text() or self._has_tried_passphrase:
            self._has_tried_passphrase = False
            self._show(_OPENING)

    def _show(self, title: str, detail: str = "") -> None:
        self._title.setText(title)
        self._detail.setText(detail)
        self._again.setText("Try again")
        self._again.setVisible(bool(detail))
        for part in (self.passphrase, self._recover, self._restore):
            part.hide()

    def _retry(self) -> None:
        typed = self.passphrase.text()
        self._has_tried_passphrase = bool(typed)
        self.passphrase.clear()
        self._show(_OPENING)
        self._state.runner.reconnect(typed or None)

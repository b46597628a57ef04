"""The recovery key, the passphrase and backups."""

from collections.abc import Callable

from PySide6.QtWidgets import QLayout, QPushButton, QWidget

from mindgraph_desktop.edits import Edits
from mindgraph_desktop.keys.backups import back_up, restore
from mindgraph_desktop.keys.passphrase import remove_passphrase, set_passphrase
from mindgraph_desktop.keys.recovery_key import reveal_recovery_key
from mindgraph_desktop.keys.repairing import repair
from mindgraph_desktop.look import theme
from mindgraph_desktop.look.entries import entries, entry
from mindgraph_desktop.look.text import heading
from mindgraph_desktop.look.widgets import Part, Pill, button
from mindgraph_desktop.pages.page import introduction
from mindgraph_desktop.pages.sheet import Sheet
from mindgraph_desktop.runner import Json, Work
from mindgraph_desktop.state import State

_KEEPERS = {
    "keyring": "None. The key is kept by your system's keyring.",
    "passphrase": "Needed each time that MindGraph starts.",
    "file": "None. There is no system keyring, so the key is in a file that only you can read.",
}


class Keys(Sheet):
    title = "Keys and backups"

    def __init__(self, state: State, edits: Edits) -> None:
        super().__init__(state, edits)
        state.status_changed.connect(self.refresh_if_shown)

    def question(self) -> Work:
        known = {name: self.state.status.get(name) for name in ("key", "recovery_key_shown")}
        return lambda _: known

    def parts(self, answer: Json) -> list[Part]:
        top = introduction(self.title, "Everything in this profile is encrypted with one key.")
        restoring = entry("Restore", "From a backup. Nothing is deleted.", self._button("Restore…", restore))
        repairing = entry("Repair", "If a record is reported as damaged.", self._button("Repair…", repair))
        if answer["key"] is None:  # the profile has not opened
            return [top, entries(restoring, repairing)]
        return [
            top,
            heading("Key"),
            entries(self._recovery(answer["recovery_key_shown"]), self._passphrase(answer["key"])),
            10,
            heading("Backups"),
            entries(
                entry(
                    "Back up", "The whole profile, as one encrypted file.", self._button("Back up…", back_up)
                ),
                restoring,
                repairing,
            ),
        ]

    def _recovery(self, was_shown: bool) -> QLayout:
        return entry(
            "Recovery key",
            "Opens this profile and its backups on any computer.",
            *([] if was_shown else [Pill("Not saved yet", theme.WARM)]),
            self._button("Show…", reveal_recovery_key),
        )

    def _passphrase(self, keeper: str) -> QLayout:
        acts = {"Change…": set_passphrase, "Remove…": remove_passphrase}
        if keeper != "passphrase":
            acts = {"Set…": set_passphrase}
        return entry("Passphrase", _KEEPERS[keeper], *(self._button(*one) for one in acts.items()))

    def _button(self, name: str, act: Callable[[QWidget, State], None]) -> QPushButton:
        return button(name, lambda: act(self.window(), self.state))

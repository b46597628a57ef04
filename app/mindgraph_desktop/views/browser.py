"""The guide to pairing a browser, and the notices about capture from it."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QLayout, QWidget

from mindgraph_desktop.look import theme
from mindgraph_desktop.look.dialogs import show_message
from mindgraph_desktop.look.entries import entries
from mindgraph_desktop.look.text import Label
from mindgraph_desktop.look.widgets import Pill, button, column, copy_button, row
from mindgraph_desktop.runner import Failed, Json, call
from mindgraph_desktop.state import State
from mindgraph_desktop.views.notices import Notice, Notices
from mindgraph_desktop.wording import sentence

SECTION = "Browser"
PROMISE = "Captures chats with ChatGPT, Claude and Gemini as they happen."

_EXTENSIONS_PAGE = "chrome://extensions"  # Chrome lets no other program open it


def connect_browser(parent: QWidget, state: State, failed: Failed) -> None:
    state.runner.write(call("connect_browser"), lambda reply: _guide(parent, state, reply, failed), failed)


def _guide(parent: QWidget, state: State, reply: Json, failed: Failed) -> None:
    def renew() -> None:
        dialog.close()
        connect_browser(parent, state, failed)

    def hear(event: Json) -> None:
        if event["type"] == "paired":
            dialog.close()

    steps = entries(
        _step(1, "Open this page in Chrome, and turn on Developer mode.", _EXTENSIONS_PAGE, "address"),
        _step(2, "Choose Load unpacked, and paste this folder's path.", reply["path"], "folder"),
        _step(
            3, "Click MindGraph under the toolbar's puzzle piece, and enter this code.", reply["code"], "code"
        ),
    )
    explanation = "The code works once, for ten minutes. This guide closes when the browser has paired."
    dialog = show_message(parent, "Connect Chrome", explanation, steps, also=button("New code", renew))
    state.runner.heard.connect(hear)
    dialog.finished.connect(lambda: state.runner.heard.disconnect(hear))


def _step(number: int, instruction: str, value: str, name: str) -> QLayout:
    shown = (
        Label(value, 20, weight=theme.BOLD, spacing=1)
        if name == "code"
        else Label(value, 12, theme.LINK, lines=4)
    )
    mark = Pill(str(number), theme.LINK)
    mark.setFixedWidth(24)
    copier = copy_button(value)
    copier.setAccessibleName(f"Copy the {name}")
    words = column(Label(instruction, lines=0), row(shown, copier, grow=shown), gap=4)
    return row(column(mark, None), words, gap=12, margins=(14, 12, 12, 10), grow=words)


class BrowserNotices(QObject):
    """A warning that has been dismissed comes back only when it changes."""

    def __init__(self, parent: QObject, state: State, notices: Notices) -> None:
        super().__init__(parent)
        self._state, self._notices = state, notices
        self._warnings: list[str] = []
        state.status_changed.connect(lambda: self._warn(state.status["browser_warnings"]))
        state.runner.heard.connect(self._hear)

    def _hear(self, event: Json) -> None:
        if event["type"] == "browsers":
            self._warn(event["warnings"])
        elif event["type"] == "paired":
            notice = Notice(
                "good", f"{event['name']} is paired", "Open a chat, and it is captured.", seconds=12
            )
            self._notices.show("paired", notice)

    def _warn(self, warnings: list[str]) -> None:
        if warnings == self._warnings:
            return
        self._warnings = warnings
        self._notices.dismiss("browser")
        if warnings:
            details = ("Details", lambda: self._state.settings_wanted.emit(SECTION))
            text = "\n".join(map(sentence, warnings))
            self._notices.show("browser", Notice("bad", "Capture has stopped working", text, details))

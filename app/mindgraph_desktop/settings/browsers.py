"""The paired browsers."""

from PySide6.QtWidgets import QLayout

from mindgraph_desktop.edits import Edits
from mindgraph_desktop.look import theme
from mindgraph_desktop.look.dialogs import Prompt
from mindgraph_desktop.look.entries import entries, entry
from mindgraph_desktop.look.text import Label, heading
from mindgraph_desktop.look.widgets import Part, Pill, button
from mindgraph_desktop.pages.page import introduction, nothing_here
from mindgraph_desktop.pages.sheet import Sheet
from mindgraph_desktop.runner import Json, Work, call
from mindgraph_desktop.state import State
from mindgraph_desktop.views.browser import SECTION, connect_browser
from mindgraph_desktop.wording import day_and_time, dotted, short_day, source_name

_ABOUT = (
    "The extension sends chats with ChatGPT, Claude and Gemini here as they happen. It cannot read memories."
)
_LIMITS = "Temporary chats and incognito windows are never captured. Pause a site or a chat in the extension."
_REVOKING = "It can send no more chats until it is paired again. Those that it has sent stay."


class Browsers(Sheet):
    title = SECTION

    def __init__(self, state: State, edits: Edits) -> None:
        super().__init__(state, edits)
        state.runner.heard.connect(self._hear)

    def question(self) -> Work:
        return call("browsers")

    def parts(self, answer: Json) -> list[Part]:
        connect = button("Connect Chrome…", lambda: connect_browser(self.window(), self.state, self._fail))
        top = introduction(self.title, _ABOUT, connect)
        if not answer["browsers"]:
            return [top, nothing_here("No browser is paired", "Connecting one takes three steps.", "globe")]
        paired = entries(*map(self._browser, answer["browsers"]))
        return [top, heading("Paired"), paired, Label(_LIMITS, 12, theme.FAINT, lines=0)]

    def _hear(self, event: Json) -> None:
        if event["type"] == "browsers":
            self.refresh_if_shown()

    def _browser(self, browser: Json) -> QLayout:
        name, revoke = browser["name"], button("Revoke…", lambda: self._revoke(browser))
        if browser["broken"]:
            sites = " and ".join(map(source_name, browser["broken"]))
            detail = f"It cannot read chats on {sites}. Upgrade MindGraph, then connect Chrome again."
            return entry(name, detail, Pill("Stopped working", theme.BAD), revoke, colour=theme.BAD)
        if browser["outdated"]:
            detail = "Connect Chrome again, and reload the extension there."
            return entry(name, detail, Pill("Out of date", theme.WARM), revoke)
        last = browser["captured_at"]
        detail = dotted(
            f"Paired {short_day(browser['paired_at'])}",
            f"last capture {day_and_time(last)}" if last else "no capture yet",
        )
        return entry(name, detail, revoke)

    def _revoke(self, browser: Json) -> None:
        Prompt(self.window(), f"Revoke {browser['name']}?", _REVOKING, "Revoke", danger=True).ask(
            self.state.runner, lambda: call("revoke_browsers", id=browser["id"])
        )

"""The first run: an empty brain that asks to be filled."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QFrame

from mindgraph.client.demo import DEMO_PROFILE
from mindgraph_desktop.importing import Importing
from mindgraph_desktop.keys.backups import restore
from mindgraph_desktop.look import theme
from mindgraph_desktop.look.entries import entries, entry
from mindgraph_desktop.look.icons import Glyph
from mindgraph_desktop.look.text import Label, ProblemLabel, heading
from mindgraph_desktop.look.widgets import Part, Scroller, button, column, row
from mindgraph_desktop.pages.page import Page
from mindgraph_desktop.runner import Json, Lane, Work
from mindgraph_desktop.state import State
from mindgraph_desktop.views.browser import PROMISE, connect_browser
from mindgraph_desktop.views.notices import Notice, Notices
from mindgraph_desktop.views.tools import tool_entries

_PROMISE = (
    "MindGraph reads your chats with AI tools, keeps what is worth remembering, and hands it to your "
    "agents. It all stays on this computer, encrypted."
)
_TOOLS = "Watch a tool to keep reading its chats. Connect it to let it recall."
_EXPORTS = "In ChatGPT: Settings, Data controls, Export data.\nIn Claude: Settings, Privacy, Export data."


class DropZone(QFrame):
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor("#4A6592"), 1.4, Qt.PenStyle.DashLine))
            painter.setBrush(theme.tint("#101828", 0.92))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 14, 14)


def drop_zone(title: str, *below: Part) -> DropZone:
    zone = DropZone()
    name = Label(title, 15, weight=theme.BOLD, lines=2, centred=True)
    zone.setLayout(
        column(
            None, row(None, Glyph("drop", theme.LINK, 34), None), name, *below, None, margins=(20, 14, 20, 14)
        )
    )
    return zone


class Welcome(Page):
    """Stands beside the empty brain."""

    title = "Welcome"

    def __init__(self, state: State, importing: Importing, notices: Notices) -> None:
        super().__init__(state)
        self.setObjectName("panel")
        self._importing, self._notices = importing, notices
        self._found: tuple[list[Json], list[Json]] = [], []
        self._body = Scroller((32, 26, 32, 16), 520)
        self._problem = ProblemLabel(padding=10)
        self.setLayout(column(self._body, row(self._problem, margins=(32, 0, 32, 0)), gap=0))
        self._lane = Lane(state.runner, self._take, self._problem.report)
        self._show()
        if state.profile.name != DEMO_PROFILE:
            state.status_changed.connect(self._offer_to_connect)

    def refresh(self) -> None:
        self._lane.ask(
            lambda client: (client.call("watched")["tools"], client.call("connections")["clients"])
        )

    def _take(self, found: tuple[list[Json], list[Json]]) -> None:
        if found != self._found:
            self._found = found
            self._show()

    def _offer_to_connect(self) -> None:
        """The first chats take this page away, often between the clicks on Watch and on Connect."""
        if self.state.is_empty:
            return
        self.state.status_changed.disconnect(self._offer_to_connect)
        states = {client["state"] for client in self._found[1]} - {"absent"}
        if states and "connected" not in states:

            def connect() -> None:
                self._notices.dismiss("connect")
                self.state.settings_wanted.emit("Agents")

            detail = "Connect one, and it can recall what is here."
            notice = Notice("info", "No agent is connected yet", detail, ("Connect…", connect), seconds=60)
            self._notices.show("connect", notice)

    def _write(self, work: Work) -> None:
        self._problem.report()
        self.state.runner.write(work, lambda _: self.refresh(), self._problem.report)

    def _show(self) -> None:
        importing, tools = self._importing, tool_entries(*self._found, self._write)
        choices = row(
            None,
            button("Choose files…", importing.choose_files, "primary"),
            button("Choose a folder…", importing.choose_folder),
            None,
        )
        chrome = button("Connect Chrome…", lambda: connect_browser(self, self.state, self._problem.report))
        demo = row(
            None,
            Label("No export at hand?", colour=theme.SOFT),
            button("Open the demo", importing.open_demo, "link"),
            None,
            gap=6,
        )
        moving = entry(
            "Used MindGraph before?",
            "Bring your memory over from a backup.",
            button("Restore…", lambda: restore(self.window(), self.state)),
        )
        found: list[Part] = (
            [8, heading("Found on this computer"), Label(_TOOLS, 12, theme.FAINT, lines=0), entries(*tools)]
            if tools
            else []
        )
        self._body.fill(
            None,
            Label("Give your AI tools one memory", 26, weight=theme.BOLD, lines=2),
            Label(_PROMISE, 14, theme.SOFT, lines=0),
            6,
            drop_zone(
                "Drop a ChatGPT or Claude export here",
                Label(_EXPORTS, 12, theme.FAINT, lines=0, centred=True),
                4,
                choices,
            ),
            demo,
            *found,
            2,
            entries(entry("Chat in a browser?", PROMISE, chrome), moving),
            gap=10,
        )

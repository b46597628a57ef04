"""The latest conversations, and the reader."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedLayout

from mindgraph_desktop.edits import Edits
from mindgraph_desktop.look import theme
from mindgraph_desktop.look.rows import Row, RowList
from mindgraph_desktop.look.text import Label
from mindgraph_desktop.look.widgets import column, frame, row
from mindgraph_desktop.pages.page import Page
from mindgraph_desktop.pages.reader import Reader
from mindgraph_desktop.runner import Json, Lane, call
from mindgraph_desktop.state import State
from mindgraph_desktop.wording import GENERAL, count, dotted, short_day, source_name

_MOST_CHATS = 500


class ChatsPage(Page):
    title = "Chats"
    reading_ended = Signal()

    def __init__(self, state: State, edits: Edits) -> None:
        super().__init__(state)
        self.list = RowList("Conversations")
        self.list.setUniformItemSizes(True)
        self.reader = Reader(state, edits)
        self._summary = Label("", 12, theme.FAINT)
        top = row(
            Label("Latest first", weight=theme.BOLD), self._summary, None, gap=12, margins=(22, 18, 22, 4)
        )
        self._stack = QStackedLayout(self)
        self._stack.addWidget(frame(column(top, self.list)))
        self._stack.addWidget(self.reader)
        self.setFocusProxy(self.list)
        self._lane = Lane(state.runner, self._take)
        self.list.chosen.connect(lambda conversation: self.read(conversation, ""))
        self.reader.left.connect(self.close_reader)
        state.filter_changed.connect(self.refresh_if_shown)

    @property
    def is_reading(self) -> bool:
        return self._stack.currentWidget() is self.reader

    def read(self, conversation: str, message: str) -> None:
        self.reader.open(conversation, message)
        self._stack.setCurrentWidget(self.reader)
        self.setFocusProxy(self.reader)
        self.setFocus()

    def close_reader(self) -> None:
        self._stack.setCurrentIndex(0)
        self.setFocusProxy(self.list)
        self.reading_ended.emit()
        self.refresh_if_shown()

    def refresh(self) -> None:
        if self.is_reading:
            self.reader.refresh()
            return
        project, source = self.state.filtered_project, self.state.filter.source
        self._lane.ask(call("conversations", project=project, source=source, limit=_MOST_CHATS))

    def _take(self, reply: Json) -> None:
        only_general = self.state.filter.project == ""
        chats = [chat for chat in reply["conversations"] if not (only_general and chat["project"])]
        is_cut = len(reply["conversations"]) == _MOST_CHATS
        self._summary.setText(
            dotted(count(len(chats), "chat"), "search finds the older ones" if is_cut else None)
        )
        self.list.set_rows(
            [
                Row(
                    chat["id"],
                    chat["title"] or "Untitled chat",
                    dotted(
                        chat["project"] or GENERAL,
                        source_name(chat["source"]),
                        count(chat["messages"], "message"),
                    ),
                    short_day(chat["last_at"]),
                    "chat",
                    self.state.scene.colour_of(chat["project"]),
                )
                for chat in chats
            ]
        )

"""The conversations, and the reader."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedLayout

from mindgraph.client import Client
from mindgraph_desktop.edits import Edits
from mindgraph_desktop.look.rows import Row
from mindgraph_desktop.pages.listing import Listing
from mindgraph_desktop.pages.page import Page
from mindgraph_desktop.pages.reader import Reader
from mindgraph_desktop.runner import Json, Lane
from mindgraph_desktop.state import State
from mindgraph_desktop.wording import GENERAL, count, dotted, short_day, source_name

_PAGE = 500


class ChatsPage(Page):
    title = "Chats"
    reading_ended = Signal()

    def __init__(self, state: State, edits: Edits) -> None:
        super().__init__(state)
        self._listing = Listing(state, "Chats", "Drop an export on this window, or add a source.", "chat")
        self.list = self._listing.list
        self.reader = Reader(state, edits)
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self._listing)
        self._stack.addWidget(self.reader)
        self.setFocusProxy(self.list)
        self._wanted = _PAGE
        self._lane = Lane(state.runner, self._take)
        self.list.chosen.connect(lambda conversation: self.read(conversation, ""))
        self.reader.left.connect(self.close_reader)
        self.list.neared_end.connect(self._extend)
        state.filter_changed.connect(self._start_over)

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
        only = {"project": self.state.filtered_project, "source": self.state.filter.source}
        self._lane.ask(partial(_latest, self._wanted, only, self.state.only_general))

    def _start_over(self) -> None:
        self._wanted = _PAGE
        self.list.scrollToTop()
        self.refresh_if_shown()

    def _extend(self) -> None:
        if len(self.list.rows) >= self._wanted:
            self._wanted = len(self.list.rows) + _PAGE
            self.refresh()

    def _take(self, answer: tuple[list[Json], bool]) -> None:
        chats, has_more = answer
        summary = dotted(count(len(chats), "chat"), "scroll for older ones" if has_more else None)
        self._listing.set_rows([self._row(chat) for chat in chats], summary)

    def _row(self, chat: Json) -> Row:
        return Row(
            chat["id"],
            chat["title"] or "Untitled chat",
            dotted(
                chat["project"] or GENERAL, source_name(chat["source"]), count(chat["messages"], "message")
            ),
            short_day(chat["last_at"]),
            "chat",
            self.state.scene.colour_of(chat["project"]),
        )


def _latest(wanted: int, only: Json, only_general: bool, client: Client) -> tuple[list[Json], bool]:
    """At least so many chats if there are, and whether there may be more."""
    chats: dict[str, Json] = {}  # by id, since a chat that arrives between two pages shifts them
    offset = 0
    while len(chats) < wanted:
        page = client.call("conversations", limit=_PAGE, offset=offset, **only)["conversations"]
        chats |= {chat["id"]: chat for chat in page if not (only_general and chat["project"])}
        if len(page) < _PAGE:
            return list(chats.values()), False
        offset += _PAGE
    return list(chats.values()), True

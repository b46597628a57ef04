"""Lays the views out, and decides which of them are in sight."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QStackedWidget, QTabBar, QWidget

from mindgraph_desktop.brain import opengl_available
from mindgraph_desktop.edits import Edits
from mindgraph_desktop.importing import Importing
from mindgraph_desktop.keys.recovery_key import Offer
from mindgraph_desktop.look import theme
from mindgraph_desktop.look.widgets import column, frame, row, rule
from mindgraph_desktop.pages.agents.page import AgentsPage
from mindgraph_desktop.pages.brain import BrainPage
from mindgraph_desktop.pages.chats import ChatsPage
from mindgraph_desktop.pages.dream import DreamPage
from mindgraph_desktop.pages.memory_list import ListPage
from mindgraph_desktop.pages.page import Page
from mindgraph_desktop.pages.review import ReviewPage
from mindgraph_desktop.pages.topics import TopicsPage
from mindgraph_desktop.pages.welcome import Welcome
from mindgraph_desktop.state import State
from mindgraph_desktop.views.browser import BrowserNotices
from mindgraph_desktop.views.inspector import Inspector
from mindgraph_desktop.views.loading import LoadingNotice
from mindgraph_desktop.views.notices import Notices
from mindgraph_desktop.views.results import Results
from mindgraph_desktop.views.sidebar import Sidebar
from mindgraph_desktop.views.timeline import Timeline
from mindgraph_desktop.views.top_bar import TopBar
from mindgraph_desktop.views.waiting import Waiting

_ROOMY = 1360  # from this width on, the inspector keeps its place while nothing is selected


class Workspace(QFrame):
    def __init__(self, window: QWidget, state: State) -> None:
        super().__init__()
        self._state = state
        self._stack = QStackedWidget()
        self._stage = frame(row(self._stack), "page")
        self.notices = Notices(self._stage)
        self.edits = Edits(window, state, self.notices)
        self.importing = Importing(window, state, self.notices, self.edits)
        BrowserNotices(self, state, self.notices)

        self.top_bar = TopBar(state)
        self.sidebar = Sidebar(state, self.edits, self.importing)
        self.results = Results(state, self.top_bar.search)
        self.welcome = Welcome(state, self.importing, self.notices)
        self.timeline = Timeline(state)
        self.brain = BrainPage(state, self.notices) if opengl_available() else None
        self.inspector = Inspector(state, self.edits, can_fly=self.brain is not None)
        self.memories = ListPage(state)
        self.chats = ChatsPage(state, self.edits)
        self.review = ReviewPage(state, self.edits)
        self.topics = TopicsPage(state)
        self.agents = AgentsPage(state, self.edits)
        self.dream = DreamPage(state, self.edits)
        pages = (self.brain, self.memories, self.chats, self.topics, self.agents, self.review, self.dream)
        self.pages: list[Page] = [page for page in pages if page]
        self.waiting = Waiting(state)
        LoadingNotice(self, state, self.notices)
        self._before_reading: Page | None = None
        self._lay_out()
        self._connect()
        self._arrange()

    @property
    def page(self) -> Page:
        return self.pages[self.tabs.currentIndex()]

    def open_page(self, page: Page) -> None:
        self.tabs.setCurrentIndex(self.pages.index(page))
        page.setFocus()

    def start_search(self) -> None:
        self.top_bar.search.setFocus()
        self.top_bar.search.selectAll()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Escape steps back, once the view that has the keyboard has no more use for it."""
        if event.key() != Qt.Key.Key_Escape:
            event.ignore()
        elif self.page is self.chats and self.chats.is_reading:
            self.chats.close_reader()
        elif self._state.selected:
            self._state.select(None)
        else:
            self.top_bar.search.clear()
            self._state.set_focus(None)
            self.page.setFocus()

    def _lay_out(self) -> None:
        self.tabs = QTabBar(
            drawBase=False, expanding=False, usesScrollButtons=False, elideMode=Qt.TextElideMode.ElideRight
        )
        self.tabs.setAccessibleName("Pages")
        self.tabs.setFont(theme.font(13, theme.MEDIUM))
        for page in self.pages:
            self.tabs.addTab(page.title)
            self._stack.addWidget(page)
        self._left = QStackedWidget()
        for panel in (self.sidebar, self.results, self.welcome):
            self._left.addWidget(panel)
        self._top = frame(column(row(self.tabs, margins=(14, 0, 0, 0)), rule(), gap=0), "panel")
        self._bottom = frame(column(rule(), self.timeline, gap=0))
        self._right = frame(row(rule(upright=True), self.inspector, gap=0))
        self._middle = frame(column(self._top, self._stage, self._bottom, gap=0, grow=self._stage))
        panels = row(self._left, rule(upright=True), self._middle, self._right, gap=0, grow=self._middle)
        self._body = frame(column(Offer(self._state), panels, gap=0, grow=panels))
        self._whole = QStackedWidget()
        self._whole.addWidget(self.waiting)
        self._whole.addWidget(self._body)
        self.setLayout(column(self.top_bar, rule(), self._whole, gap=0))

    def _connect(self) -> None:
        state = self._state
        for signal in (
            state.reach_changed,
            state.status_changed,
            state.scene_changed,
            state.record_changed,
            self.top_bar.search.textChanged,
        ):
            signal.connect(self._arrange)
        self.tabs.currentChanged.connect(self._turn_page)
        self.tabs.tabBarClicked.connect(lambda: QTimer.singleShot(0, self, lambda: self.page.setFocus()))
        self.chats.reading_ended.connect(self._end_reading)
        state.reading_wanted.connect(self._read)
        state.search_wanted.connect(self.top_bar.search.setText)
        self.agents.turned.connect(self._arrange)
        state.flight_wanted.connect(self._follow_flight)
        state.project_wanted.connect(self._show_project)
        state.runner.failed.connect(self.notices.report)
        if self.brain:
            self.results.hits_changed.connect(self.brain.view.set_hits)

    def _arrange(self) -> None:
        state, is_roomy = self._state, self.width() >= _ROOMY
        is_open, is_new = state.is_open, state.is_empty
        is_searching = bool(self.top_bar.search.text().strip())
        if is_new:
            self.tabs.setCurrentIndex(0)
        self._left.setCurrentWidget(
            self.welcome if is_new else self.results if is_searching else self.sidebar
        )
        widths = (560, 320, 251, 340) if is_roomy else (480, 260, 220, 320)
        self._left.setFixedWidth(widths[0 if is_new else 1 if is_searching else 2])
        self._right.setFixedWidth(widths[3])
        has_overview = is_roomy and self.page is self.brain and state.scene.count > 0
        self._right.setVisible(state.record is not None or has_overview)
        self._top.setVisible(not is_new)
        self._bottom.setVisible(self.page.follows_time and state.scene.count > 0)
        self.top_bar.search.setEnabled(is_open and not is_new)
        doubts = state.status.get("to_review")
        self.tabs.setTabText(self.pages.index(self.review), f"Review ({doubts:,})" if doubts else "Review")
        if is_open != (self._whole.currentWidget() is self._body):
            self._whole.setCurrentWidget(self._body if is_open else self.waiting)
            if is_open:
                self.page.setFocus()

    def _turn_page(self, index: int) -> None:
        self._before_reading = None
        self._stack.setCurrentIndex(index)
        self._arrange()

    def _read(self, conversation: str, message: str) -> None:
        before = self._before_reading or self.page
        self.chats.read(conversation, message)
        self.open_page(self.chats)
        self._before_reading = before

    def _end_reading(self) -> None:
        if self.page is self.chats:
            self.open_page(self._before_reading or self.chats)

    def _follow_flight(self) -> None:
        if self.brain:
            self.tabs.setCurrentIndex(self.pages.index(self.brain))

    def _show_project(self, project: str) -> None:
        """The brain flies to it, and a page that can narrows to it."""
        state = self._state
        if not self.page.follows_filter:
            self.tabs.setCurrentIndex(0)
        if self.brain and self.page is self.brain:
            if state.filter.project is not None:
                state.set_filter(project=project)
            state.select(None)
            state.set_focus(project)
            self.brain.view.fly_to_project(project)
        else:
            state.set_filter(project=None if state.filter.project == project else project)

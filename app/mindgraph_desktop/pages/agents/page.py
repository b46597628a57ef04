"""The agents' page, with a row of buttons for its parts."""

from functools import partial

from PySide6.QtWidgets import QButtonGroup, QStackedWidget

from mindgraph_desktop.edits import Edits
from mindgraph_desktop.look.widgets import button, column, row
from mindgraph_desktop.pages.agents.briefing import Briefing, Portrait
from mindgraph_desktop.pages.agents.handoffs import Handoffs
from mindgraph_desktop.pages.agents.lessons import Lessons
from mindgraph_desktop.pages.agents.log import Log
from mindgraph_desktop.pages.page import Page
from mindgraph_desktop.state import State


class AgentsPage(Page):
    title = "Agents"

    def __init__(self, state: State, edits: Edits) -> None:
        super().__init__(state)
        self._sheets = [sheet(state, edits) for sheet in (Briefing, Handoffs, Lessons, Portrait, Log)]
        self._stack, group = QStackedWidget(), QButtonGroup(self)
        for index, sheet in enumerate(self._sheets):
            self._stack.addWidget(sheet)
            choice = button(sheet.title, partial(self._turn_to, index), "quiet")
            choice.setCheckable(True)
            choice.setChecked(index == 0)
            group.addButton(choice)
            state.filter_changed.connect(sheet.refresh_if_shown)
            if sheet.follows_time:
                state.moment_changed.connect(sheet.refresh_if_shown)
        self.setLayout(
            column(row(None, *group.buttons(), None, gap=4, margins=(0, 14, 0, 0)), self._stack, gap=0)
        )
        self._turn_to(0)

    def _turn_to(self, index: int) -> None:
        self._stack.setCurrentIndex(index)
        self.follows_time = self._sheets[index].follows_time
        self.turned.emit()

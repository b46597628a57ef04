"""The settings, a section at a time. Changes apply at once."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QDialog, QStackedWidget, QWidget

from mindgraph_desktop.edits import Edits
from mindgraph_desktop.look.rows import Row, RowList
from mindgraph_desktop.look.widgets import button, column, frame, row, rule
from mindgraph_desktop.settings.agents import Agents
from mindgraph_desktop.settings.browsers import Browsers
from mindgraph_desktop.settings.exclusions import Exclusions
from mindgraph_desktop.settings.keys import Keys
from mindgraph_desktop.settings.models import Models
from mindgraph_desktop.settings.profiles import Profiles
from mindgraph_desktop.settings.sources import Sources
from mindgraph_desktop.settings.sync import Sync
from mindgraph_desktop.state import State

_SECTIONS = {
    Sources: "folder",
    Browsers: "globe",
    Agents: "chat",
    Exclusions: "filter",
    Models: "search",
    Sync: "sync",
    Keys: "lock",
    Profiles: "person",
}


class Settings(QDialog):
    def __init__(self, window: QWidget, state: State, edits: Edits) -> None:
        super().__init__(window)
        self.setWindowTitle("Settings")
        self.resize(QSize(860, 620).boundedTo(window.screen().availableSize() * 0.92))
        self.setMinimumSize(760, 440)
        self._sections = {section.title: section(state, edits) for section in _SECTIONS}
        self._stack = QStackedWidget()
        for section in self._sections.values():
            self._stack.addWidget(section)
        self.sections = RowList("Sections")
        self.sections.chosen.connect(self._turn_to)
        self.sections.moved_to.connect(self._turn_to)
        done = row(button("Done", self.close), margins=(12, 0, 12, 0))
        side = frame(column(self.sections, done, margins=(0, 12, 0, 16)), "panel")
        side.setFixedWidth(190)
        self.setLayout(row(side, rule(upright=True), self._stack, gap=0))
        self._turn_to(Sources.title)

    def open_at(self, title: str) -> None:
        if title:
            self._turn_to(title)
        self.show()
        self.raise_()
        self.activateWindow()

    def _turn_to(self, title: str) -> None:
        self._stack.setCurrentWidget(self._sections[title])
        rows = [
            Row(one.title, one.title, glyph=glyph, is_marked=one.title == title)
            for one, glyph in _SECTIONS.items()
        ]
        self.sections.set_rows([Row(None, "Settings"), *rows])

"""Rows under a count, the latest first, or a word on why there are none."""

from collections.abc import Sequence

from PySide6.QtWidgets import QFrame

from mindgraph_desktop.look import theme
from mindgraph_desktop.look.rows import Row, RowList
from mindgraph_desktop.look.text import Label
from mindgraph_desktop.look.widgets import button, column, frame, row
from mindgraph_desktop.pages.page import nothing_here
from mindgraph_desktop.state import State


class Listing(QFrame):
    def __init__(self, state: State, name: str, when_empty: str, glyph: str) -> None:
        super().__init__()
        self._state = state
        self.list = RowList(name)
        self.list.setUniformItemSizes(True)
        self._summary = Label("", 12, theme.FAINT)
        self._top = frame(
            row(
                Label("Latest first", weight=theme.BOLD), self._summary, None, gap=12, margins=(22, 18, 22, 4)
            )
        )
        self._none = frame(nothing_here(f"No {name.lower()} yet", when_empty, glyph))
        self._no_match = frame(
            column(
                nothing_here(f"No {name.lower()} match", "The filter leaves them all out.", "filter"),
                row(None, button("Clear the filter", state.clear_filter), None),
                gap=14,
            )
        )
        self.setLayout(column(self._top, self._none, self._no_match, self.list, grow=self.list))
        for part in (self._top, self._none, self._no_match):
            part.hide()

    def set_rows(self, rows: Sequence[Row], summary: str) -> None:
        self.list.set_rows(rows)
        self._summary.setText(summary)
        self._top.setVisible(bool(rows))
        self._none.setVisible(not rows and not self._state.is_narrowed)
        self._no_match.setVisible(not rows and self._state.is_narrowed)

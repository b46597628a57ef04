"""What the pages have in common."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QLayout

from mindgraph_desktop.look import theme
from mindgraph_desktop.look.icons import Glyph
from mindgraph_desktop.look.text import Label
from mindgraph_desktop.look.widgets import Part, column, row
from mindgraph_desktop.state import State

MARGINS = (28, 22, 28, 28)

_BUTTON_HEIGHT = 34


class Page(QFrame):
    """Asks the owner only while it is in view."""

    turned = Signal()  # to another of its parts

    title = ""
    follows_time = False  # whether the time slider is shown below it
    follows_filter = True  # whether it narrows to a project

    def __init__(self, state: State) -> None:
        super().__init__()
        self.setObjectName("page")
        self.setAccessibleName(self.title)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.state = state
        state.changed.connect(self.refresh_if_shown)

    def refresh(self) -> None:
        """Called on coming into view, and when the owner's data has changed."""

    def refresh_if_shown(self) -> None:
        if self.isVisible():
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()


def introduction(title: str, explanation: str, *controls: Part) -> QLayout:
    name = Label(title, 22, weight=theme.BOLD, lines=2)
    top = row(name, *controls, grow=name)
    top.addStrut(_BUTTON_HEIGHT)  # or titles would jump between pages with and without buttons
    return column(top, Label(explanation, colour=theme.SOFT, lines=0), 8, gap=4)


def nothing_here(title: str, explanation: str, glyph: str = "ring", colour: str = theme.FAINT) -> QLayout:
    return column(
        70,
        row(None, Glyph(glyph, colour, 30), None),
        Label(title, 15, weight=theme.BOLD, centred=True),
        Label(explanation, colour=theme.FAINT, lines=0, centred=True),
        margins=(40, 0, 40, 0),
    )

"""Buttons, cards and the rows and columns that hold them."""

from collections.abc import Callable, Iterable
from typing import Literal

from PySide6.QtCore import QMimeData, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QGuiApplication, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QBoxLayout,
    QFrame,
    QLayout,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QWidget,
)

from mindgraph_desktop.look import theme
from mindgraph_desktop.look.icons import icon
from mindgraph_desktop.look.text import Label, caption, tooltip

Part = QWidget | QLayout | int | None  # a number is a gap, and None takes up the slack
Margins = tuple[int, int, int, int]
Look = Literal["plain", "primary", "danger", "quiet", "link"]
Act = Callable[[], object]

_NO_MARGINS = (0, 0, 0, 0)
_COPIED_MILLISECONDS = 1500
_ABOVE_HELD = 50  # pixels


def row(*parts: Part, gap: int = 8, margins: Margins = _NO_MARGINS, grow: Part = None) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, parts, gap, margins, grow)


def column(*parts: Part, gap: int = 8, margins: Margins = _NO_MARGINS, grow: Part = None) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, parts, gap, margins, grow)


def _box(
    direction: QBoxLayout.Direction, parts: Iterable[Part], gap: int, margins: Margins, grow: Part
) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setSpacing(gap)
    box.setContentsMargins(*margins)
    for part in parts:
        if part is None:
            box.addStretch(1)
        elif isinstance(part, int):
            box.addSpacing(part)
        elif isinstance(part, QLayout):
            box.addLayout(part, int(part is grow))
        else:
            box.addWidget(part, int(part is grow))
    return box


def frame(layout: QLayout, name: str = "") -> QFrame:
    """`name` picks its style: panel, page or card."""
    made = QFrame()
    made.setObjectName(name)
    made.setLayout(layout)
    return made


def card(*parts: Part, gap: int = 6) -> QFrame:
    return frame(column(*parts, gap=gap, margins=(15, 13, 15, 13)), "card")


def rule(*, upright: bool = False) -> QFrame:
    line = QFrame()
    line.setObjectName("rule")
    (line.setFixedWidth if upright else line.setFixedHeight)(1)
    return line


def button(text: str, act: Act | None = None, look: Look = "plain", *, glyph: str = "") -> QPushButton:
    made = QPushButton(caption(text))
    made.setProperty("look", look)
    made.setFont(theme.font(13, theme.MEDIUM if look in ("quiet", "link") else theme.BOLD))
    made.setCursor(Qt.CursorShape.PointingHandCursor)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setAutoDefault(False)
    if glyph:
        made.setIcon(icon(glyph))
    if act:
        made.clicked.connect(lambda: act())
    return made


def icon_button(glyph: str, name: str, act: Act | None = None, look: Look = "quiet") -> QPushButton:
    made = button("", act, look, glyph=glyph)
    made.setAccessibleName(name)
    made.setToolTip(tooltip(name))
    made.setFixedWidth(34)
    made.setStyleSheet("QPushButton { padding: 0; }")
    return made


def copy_button(content: str | Callable[[], QMimeData]) -> QPushButton:
    def copy() -> None:
        if isinstance(content, str):
            QGuiApplication.clipboard().setText(content)
        else:
            QGuiApplication.clipboard().setMimeData(content())
        made.setText("Copied")
        QTimer.singleShot(_COPIED_MILLISECONDS, made, lambda: made.setText("Copy"))

    made = button("Copy", copy)
    made.setFixedWidth(78)
    return made


def add_item(menu: QMenu, text: str, act: Act, *, checked: bool | None = None) -> None:
    action = menu.addAction(caption(text))
    action.setCheckable(checked is not None)
    action.setChecked(bool(checked))
    action.triggered.connect(lambda: act())


def attach_menu(opener: QPushButton, fill: Callable[[QMenu], object]) -> QPushButton:
    """The menu is filled anew each time that it opens."""
    menu = QMenu(opener)

    def refill() -> None:
        for submenu in menu.findChildren(QMenu):
            submenu.deleteLater()
        menu.clear()
        fill(menu)

    menu.aboutToShow.connect(refill)
    opener.setMenu(menu)
    return opener


class Pill(Label):
    def __init__(self, text: str, colour: str) -> None:
        super().__init__(text, 11, colour, theme.BOLD, centred=True)
        self._fill = theme.tint(colour, 0.15)
        self.setFixedSize(self.sizeHint() + QSize(18, 4))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(self._fill)
            painter.drawRoundedRect(QRectF(self.rect()), 10, 10)
        super().paintEvent(event)


class Pressable(QAbstractButton):
    """Any layout as a button."""

    def __init__(self, name: str, layout: QLayout, act: Act) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.clicked.connect(lambda: act())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.underMouse() or self.hasFocus():
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(QColor(theme.LINK if self.hasFocus() else theme.RAISED))
                painter.setBrush(QColor(theme.RAISED))
                painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)


class Switch(QAbstractButton):
    def __init__(self, name: str, is_on: bool, act: Callable[[bool], object]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setCheckable(True)
        self.setChecked(is_on)
        self.setFixedSize(38, 22)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(lambda: act(self.isChecked()))

    def paintEvent(self, event: QPaintEvent) -> None:
        track = QColor(theme.GOOD if self.isChecked() else theme.BAR)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(theme.TEXT) if self.hasFocus() else track)
            painter.setBrush(track)
            painter.drawRoundedRect(QRectF(0.5, 0.5, 37, 21), 10.5, 10.5)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor("white"))
            painter.drawEllipse(QRectF(19 if self.isChecked() else 3, 3, 16, 16))


class Scroller(QScrollArea):
    """Shows one column at a time, no wider than `widest`, in the middle."""

    def __init__(self, margins: Margins, widest: int = 760) -> None:
        super().__init__()
        self._margins, self._widest = margins, widest
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._held: int | QWidget | None = None
        self.verticalScrollBar().actionTriggered.connect(lambda: self.hold(None))
        self.verticalScrollBar().rangeChanged.connect(lambda: QTimer.singleShot(0, self, self._return))

    def hold(self, place: int | QWidget | None) -> None:
        """Stay at this offset or part until the person scrolls, since parts find their heights late."""
        self._held = place
        self._return()

    def _return(self) -> None:
        if (held := self._held) is not None:
            self.verticalScrollBar().setValue(held if isinstance(held, int) else held.y() - _ABOVE_HELD)

    def fill(self, *parts: Part, gap: int = 8, keep_place: bool = True) -> None:
        place = self.verticalScrollBar().value() if keep_place else 0
        if old := self.takeWidget():  # deleted later, since one of its buttons may have asked for this
            old.setParent(self)
            old.hide()
            old.deleteLater()
        body = frame(column(*parts, None, gap=gap))
        body.setMaximumWidth(self._widest)
        around = row(margins=self._margins, gap=0)
        around.addStretch()
        around.addWidget(body, 1)
        around.addStretch()
        self.setWidget(frame(around, "scrolled"))
        self.hold(place)

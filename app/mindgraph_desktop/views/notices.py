"""Cards that float over the pages: progress, results and failures that have no place of their own."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QFrame, QProgressBar, QWidget

from mindgraph_desktop.look import theme
from mindgraph_desktop.look.icons import Glyph
from mindgraph_desktop.look.text import Label
from mindgraph_desktop.look.widgets import Act, button, column, icon_button, row
from mindgraph_desktop.wording import sentence

_TONES = {
    "good": ("check", theme.GOOD),
    "info": ("info", theme.LINK),
    "busy": ("busy", theme.LINK),
    "bad": ("warning", theme.BAD),
}
_WIDTH = 520
_TALL = 700  # with this much room, the cards leave the brain's legend free
_MOST_SHOWN = 4
_STEPS = 1000


@dataclass(frozen=True, slots=True)
class Notice:
    tone: str
    title: str
    detail: str = ""
    action: tuple[str, Act] | None = None
    progress: float | None = None  # from 0 to 1
    seconds: float | None = None  # None stays until it is dismissed


class _Card(QFrame):
    def __init__(self, parent: QWidget, notice: Notice, dismiss: Act) -> None:
        super().__init__(parent)
        self.setObjectName("card")
        self.notice = notice
        self._glyph, self._title = Glyph("info"), Label(weight=theme.BOLD, lines=3)
        self._detail = Label("", 12, theme.SOFT, lines=0)
        self._bar = QProgressBar(textVisible=False, maximum=_STEPS)
        self._action = button("", self._act, "link")
        self._close = icon_button("close", "Dismiss", dismiss)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(lambda: dismiss())
        words = column(self._title, self._detail, gap=2)
        line = row(self._glyph, 6, words, 8, self._action, 4, self._close, gap=4, grow=words)
        self.setLayout(column(line, self._bar, margins=(14, 9, 10, 10)))

    def present(self, notice: Notice) -> None:
        if notice.title != self._title.text():
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, notice.title))
        self.notice = notice
        self._glyph.set_look(*_TONES[notice.tone])
        self._title.setText(notice.title)
        self._detail.setText(notice.detail)
        self._detail.setVisible(bool(notice.detail))
        self._bar.setVisible(notice.progress is not None)
        self._bar.setValue(round((notice.progress or 0) * _STEPS))
        self._action.setText(notice.action[0] if notice.action else "")
        self._action.setVisible(notice.action is not None)
        self._close.setVisible(notice.tone != "busy")
        self._timer.stop()
        if notice.seconds:
            self._timer.start(round(notice.seconds * 1000))

    def _act(self) -> None:
        if self.notice.action:
            self.notice.action[1]()


class Notices(QObject):
    """A notice replaces the one that has its key."""

    def __init__(self, host: QWidget) -> None:
        super().__init__(host)
        self._host = host
        self._cards: dict[str, _Card] = {}
        host.installEventFilter(self)

    @property
    def shown(self) -> Sequence[Notice]:
        return [card.notice for card in self._cards.values()]

    def show(self, key: str, notice: Notice) -> None:
        if key not in self._cards:
            self._cards[key] = _Card(self._host, notice, lambda: self.dismiss(key))
            self._cards[key].setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self._cards[key].present(notice)
        self._arrange()

    def report(self, problem: str) -> None:
        self.show("problem", Notice("bad", sentence(problem), seconds=15))

    def dismiss(self, key: str) -> None:
        if card := self._cards.pop(key, None):
            card.hide()
            card.deleteLater()
            self._arrange()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._arrange()
        return False

    def _arrange(self) -> None:
        width = min(_WIDTH, self._host.width() - 130)
        bottom = self._host.height() - (56 if self._host.height() > _TALL else 12)
        for number, card in enumerate(reversed(self._cards.values())):
            card.setVisible(number < _MOST_SHOWN)
            height = card.heightForWidth(width)
            card.setGeometry((self._host.width() - width) // 2, bottom - height, width, height)
            card.raise_()
            bottom -= height + 8

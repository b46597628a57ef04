"""A list of painted rows: cheap to refresh, and open to the keyboard and to screen readers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFontMetricsF, QKeyEvent, QPainter, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from mindgraph_desktop.look import theme
from mindgraph_desktop.look.icons import draw_icon
from mindgraph_desktop.look.text import draw_lines, line_height, tooltip, wrap

Index = QModelIndex | QPersistentModelIndex

_PADDING = 8
_INSET = 12
_TEXT_LEFT = 33
_HEADING_HEIGHT = 40
_SECTION_GAP = 16


@dataclass(frozen=True, slots=True)
class Row:
    key: Any  # None for a heading
    title: str
    detail: str = ""
    trailing: str = ""
    glyph: str = "dot"
    colour: str = theme.SOFT
    detail_colour: str = theme.FAINT
    is_marked: bool = False
    is_faded: bool = False


class RowList(QListView):
    chosen = Signal(object)  # a row's key, on a click or Enter
    moved_to = Signal(object)  # the same, on the arrow keys
    neared_end = Signal()  # by scrolling: the time to add more rows

    def __init__(self, name: str, *, lines: int = 1) -> None:
        super().__init__()
        self.rows: Sequence[Row] = ()
        self.lines = lines
        self._items = QStandardItemModel(0, 1, self)
        self.setObjectName("rows")
        self.setAccessibleName(name)
        self.setModel(self._items)
        self.setItemDelegate(_Painter(self))
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setWordWrap(lines > 1)  # which makes Qt measure the rows again when the width changes
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.verticalScrollBar().setSingleStep(24)
        self.verticalScrollBar().valueChanged.connect(self._note_scroll)
        self.clicked.connect(lambda index: self._tell(self.chosen, index))
        self.is_steered_by_keys = False

    def set_rows(self, rows: Sequence[Row]) -> None:
        """The scroll position and the current row stay."""
        before, current = self.rows, self.key_at(self.currentIndex())
        if list(rows) == list(before):
            return
        self.rows = rows
        self._items.setRowCount(len(rows))
        for number, row in enumerate(rows):
            if number >= len(before) or row != before[number]:
                item = QStandardItem(", ".join(filter(None, (row.title, row.detail, row.trailing))))
                item.setEnabled(row.key is not None)
                item.setToolTip(tooltip(row.title) if len(row.title) > 24 * self.lines else "")
                self._items.setItem(number, item)
        if current != self.key_at(self.currentIndex()):
            self.setAutoScroll(False)
            self.setCurrentIndex(self.index_of(current))
            self.setAutoScroll(True)
        self.scheduleDelayedItemsLayout()

    def key_at(self, index: Index) -> Any:
        return self.rows[index.row()].key if 0 <= index.row() < len(self.rows) else None

    def index_of(self, key: Any) -> QModelIndex:
        found = (number for number, row in enumerate(self.rows) if key is not None and row.key == key)
        return self._items.index(next(found, -1), 0)

    def step_in(self) -> None:
        """Take the keyboard, on the first row."""
        if first := next((row.key for row in self.rows if row.key is not None), None):
            self.is_steered_by_keys = True
            self.setFocus()
            self.setCurrentIndex(self.index_of(first))
            self.moved_to.emit(first)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before, self.is_steered_by_keys = self.currentIndex(), True
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._tell(self.chosen, before)
            return
        super().keyPressEvent(event)
        if self.currentIndex() != before:
            self._tell(self.moved_to, self.currentIndex())

    def _note_scroll(self, position: int) -> None:
        if position and position > self.verticalScrollBar().maximum() - self.height():
            self.neared_end.emit()

    def _tell(self, signal: Any, index: Index) -> None:
        if (key := self.key_at(index)) is not None:
            signal.emit(key)


class _Painter(QStyledItemDelegate):
    def __init__(self, view: RowList) -> None:
        super().__init__(view)
        self._view = view
        self._title, self._detail = theme.font(13, theme.MEDIUM), theme.font(12)

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        if index.row() >= len(self._view.rows):
            return QSize()
        row = self._view.rows[index.row()]
        if row.key is None:
            return QSize(1, _HEADING_HEIGHT + _SECTION_GAP * bool(index.row()))
        lines = 1 if self._view.lines == 1 else len(self._title_lines(row, self._view.viewport().width()))
        return QSize(1, 2 * _PADDING + 1 + lines * line_height(self._title) + 17 * bool(row.detail))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, whole = self._view.rows[index.row()], QRectF(option.rect)
        box = whole.adjusted(_INSET, 0, -_INSET, 0)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if row.key is None:
            if index.row():
                painter.fillRect(QRectF(box.left(), box.top() + 12, box.width(), 1), QColor(theme.RULE))
            line = QRectF(box.left() + 10, box.bottom() - 26, box.width() - 20, 16)
            draw_lines(painter, [row.title.upper()], theme.font(11, theme.BOLD, 0.7), theme.FAINT, line)
            self._draw_trailing(painter, row, line)
        else:
            self._draw_backing(painter, row, box, option.state)
            self._draw_row(painter, row, box, self._title_lines(row, whole.width()))
        painter.restore()

    def _draw_backing(self, painter: QPainter, row: Row, box: QRectF, state: QStyle.StateFlag) -> None:
        has_focus = bool(state & QStyle.StateFlag.State_HasFocus) and self._view.is_steered_by_keys
        if row.is_marked or has_focus or state & QStyle.StateFlag.State_MouseOver:
            fill = QColor(theme.RAISED if row.is_marked else theme.CARD)
            painter.setPen(theme.tint(theme.LINK, 0.6) if has_focus else fill)
            painter.setBrush(fill)
            painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)

    def _draw_row(self, painter: QPainter, row: Row, box: QRectF, lines: list[str]) -> None:
        text = box.adjusted(_TEXT_LEFT, _PADDING, -10, -_PADDING)
        middle = box.center().y() if self._view.lines == 1 else text.top() + 10
        draw_icon(painter, row.glyph, row.colour, QRectF(box.left() + 8, middle - 8, 16, 16))
        draw_lines(painter, lines, self._title, theme.FAINT if row.is_faded else theme.TEXT, text)
        if row.detail:
            below = text.adjusted(0, len(lines) * line_height(self._title), 0, 0)
            draw_lines(
                painter,
                wrap(row.detail, self._detail, below.width(), 1),
                self._detail,
                row.detail_colour,
                below,
            )
        self._draw_trailing(painter, row, QRectF(text.left(), text.top(), text.width(), 20))

    def _draw_trailing(self, painter: QPainter, row: Row, line: QRectF) -> None:
        painter.setFont(self._detail)
        painter.setPen(QColor(theme.TEXT if row.is_marked else theme.FAINT))
        painter.drawText(line, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, row.trailing)

    def _title_lines(self, row: Row, width: float) -> list[str]:
        trailing = QFontMetricsF(self._detail).horizontalAdvance(row.trailing) + 10 if row.trailing else 0
        return wrap(row.title, self._title, width - 2 * _INSET - _TEXT_LEFT - 10 - trailing, self._view.lines)

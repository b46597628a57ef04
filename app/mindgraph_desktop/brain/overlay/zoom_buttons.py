"""Closer, farther and the whole brain."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QWidget

from mindgraph_desktop.brain import palette
from mindgraph_desktop.brain.overlay import drawing
from mindgraph_desktop.look import theme

_Strokes = list[list[tuple[float, float]]]

_SIDE = 32
_MINUS: _Strokes = [[(-5, 0), (5, 0)]]
_PLUS: _Strokes = [*_MINUS, [(0, -5), (0, 5)]]
_FRAME: _Strokes = [
    [(x * 2.5, y * 5.5), (x * 5.5, y * 5.5), (x * 5.5, y * 2.5)] for x in (1, -1) for y in (1, -1)
]


class _Button(QAbstractButton):
    def __init__(self, parent: QWidget, place: int, name: str, strokes: _Strokes) -> None:
        super().__init__(parent)
        self._strokes = strokes
        self.setGeometry(1, 1 + place * _SIDE, _SIDE, _SIDE)
        self.setAccessibleName(name)
        self.setToolTip(name)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)

    def paintEvent(self, event: QPaintEvent) -> None:
        is_lit = self.underMouse() or self.hasFocus()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if is_lit:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(theme.tint(palette.WHITE, 0.14 if self.isDown() else 0.08))
                painter.drawRoundedRect(QRectF(2, 2, _SIDE - 4, _SIDE - 4), 6, 6)
            drawing.stroke(painter, theme.TEXT if is_lit else theme.SOFT, width=1.4)
            for points in self._strokes:
                painter.drawPolyline([QPointF(_SIDE / 2 + x, _SIDE / 2 + y) for x, y in points])


class ZoomButtons(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setFixedSize(_SIDE + 2, 3 * _SIDE + 2)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.closer = _Button(self, 0, "Zoom in", _PLUS)
        self.farther = _Button(self, 1, "Zoom out", _MINUS)
        self.whole = _Button(self, 2, "Show the whole brain", _FRAME)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            drawing.plate(painter, QRectF(self.rect().adjusted(0, 0, -1, -1)), corner=9)

"""Topics in three rings. Each keeps its bearing, so over time it drifts inwards and outwards."""

import zlib
from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QEasingCurve, QPointF, QPropertyAnimation, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QWidget

from mindgraph_desktop.look import theme
from mindgraph_desktop.look.icons import draw_icon
from mindgraph_desktop.look.text import draw_lines, wrap
from mindgraph_desktop.runner import Json

# A zone's outer edge as a share of the map, the band that its topics keep to, and their type.
_ZONES = {
    "focus": (0.36, (0.16, 0.23, 0.06, 0.28), 15, theme.BOLD, theme.TEXT),
    "nearby": (0.68, (0.48, 0.54, 0.60, 0.43), 13, theme.MEDIUM, "#CBD4E4"),
    "background": (1.0, (0.77, 0.83, 0.89, 0.94), 12, theme.REGULAR, theme.FAINT),
}
_TURNS = np.radians([0, *(side * step for step in range(6, 181, 6) for side in (1, -1))])
_AREA_PER_TOPIC = 12_000  # square pixels; the lightest topics give way on a small map
_WIDEST_NAME = 150
_GLIDE = 450  # milliseconds


class _Chip(QAbstractButton):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCheckable(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.glide = QPropertyAnimation(self, b"pos", self)
        self.glide.setDuration(_GLIDE)
        self.glide.setEasingCurve(QEasingCurve.Type.OutCubic)

    def present(self, topic: Json, colour: str) -> None:
        _, _, size, weight, self._ink = _ZONES[topic["zone"]]
        self._face, self._colour, self._is_focus = theme.font(size, weight), colour, topic["zone"] == "focus"
        self._mark = "speck" if topic["zone"] == "background" else "dot"
        self._name = wrap(topic["name"], self._face, _WIDEST_NAME, 1)
        self.setAccessibleName(f"{topic['name']}, {topic['zone']}")
        self.resize(QFontMetrics(self._face).horizontalAdvance("".join(self._name)) + 36, 2 * size)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        box = QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            is_lit = self.isChecked() or self.underMouse() or self.hasFocus()
            if is_lit or self._is_focus:
                painter.setPen(theme.tint(self._colour, 1 if is_lit else 0.35))
                painter.setBrush(QColor(theme.CARD))
                painter.drawRoundedRect(box, box.height() / 2, box.height() / 2)
            draw_icon(painter, self._mark, self._colour, QRectF(6, box.center().y() - 8, 16, 16))
            where = box.adjusted(24, self._face.pixelSize() * 0.26, 0, 0)
            draw_lines(painter, self._name, self._face, self._ink, where)


class TopicMap(QWidget):
    chosen = Signal(str)  # a topic's id

    def __init__(self) -> None:
        super().__init__()
        self.chips: dict[str, _Chip] = {}
        self._topics: list[Json] = []
        self._colours: dict[str, str] = {}
        self._selected: str | None = None

    def set_topics(self, topics: list[Json], colours: dict[str, str]) -> None:
        """The weightiest first, with a colour for each id."""
        self._topics, self._colours = topics, colours
        self._place(glide=True)

    def select(self, topic: str | None) -> None:
        self._selected = topic
        for key, chip in self.chips.items():
            chip.setChecked(key == topic)
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place(glide=False)

    def paintEvent(self, event: QPaintEvent) -> None:
        centre, (across, up) = QRectF(self.rect()).center(), self._reach()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for name, (edge, *_) in reversed(_ZONES.items()):
                painter.setPen(theme.tint("#6B9EFF", 0.16))
                painter.setBrush(theme.tint("#6B9EFF", 0.04))
                painter.drawEllipse(centre, across * edge, up * edge)
                draw_lines(
                    painter,
                    [name.upper()],
                    theme.font(11, theme.BOLD, 0.7),
                    "#7B93C4",
                    QRectF(self._caption(edge)),
                    True,
                )
            for topic in self._topics:
                if topic["id"] == self._selected or (self._selected is None and topic["zone"] == "focus"):
                    self._draw_links(painter, topic)

    def _draw_links(self, painter: QPainter, topic: Json) -> None:
        def dot(key: str) -> QPointF:
            return QPointF(self.chips[key].x() + 14, self.chips[key].y() + self.chips[key].height() / 2)

        painter.setPen(QPen(theme.tint(self._colours[topic["id"]], 0.55 if self._selected else 0.16), 1))
        for link in topic["links"]:
            if {topic["id"], link["id"]} <= self.chips.keys():
                painter.drawLine(dot(topic["id"]), dot(link["id"]))

    def _reach(self) -> tuple[float, float]:
        return self.width() / 2 - 14, self.height() / 2 - 10

    def _caption(self, edge: float) -> QRect:
        return QRect(self.width() // 2 - 48, round(self.height() / 2 - self._reach()[1] * edge) + 6, 96, 16)

    def _place(self, *, glide: bool) -> None:
        taken = [self._caption(edge) for edge, *_ in _ZONES.values()]
        before, self.chips = self.chips, {}
        most = self.width() * self.height() // _AREA_PER_TOPIC + 8
        for topic in self._topics[:most]:
            chip = before.pop(topic["id"], None) or self._new_chip(topic["id"])
            chip.present(topic, self._colours[topic["id"]])
            spots = self._spots(topic, chip.size())
            spot = next(
                (s for s in spots if self.rect().contains(s) and not any(map(s.intersects, taken))), None
            )
            if spot is None:
                before[topic["id"]] = chip
                continue
            taken.append(spot.adjusted(-3, -3, 3, 3))
            self.chips[topic["id"]] = chip
            chip.glide.stop()
            if glide and chip.isVisible():
                chip.glide.setStartValue(chip.pos())
                chip.glide.setEndValue(spot.topLeft())
                chip.glide.start()
            else:
                chip.move(spot.topLeft())
                chip.show()
        for chip in before.values():
            chip.hide()
            chip.deleteLater()
        self.select(self._selected)

    def _new_chip(self, topic: str) -> _Chip:
        chip = _Chip(self)
        chip.clicked.connect(lambda: self.chosen.emit(topic))
        chip.glide.valueChanged.connect(lambda: self.update())
        return chip

    def _spots(self, topic: Json, size: QSize) -> Iterator[QRect]:
        """Its own bearing first, then farther and farther round its ring."""
        bearing, (across, up) = zlib.crc32(topic["id"].encode()) / 2**32 * 2 * np.pi, self._reach()
        angles, band = bearing + _TURNS[:, None], np.array(_ZONES[topic["zone"]][1])
        xs = (self.width() - size.width()) / 2 + across * band * np.cos(angles)
        ys = (self.height() - size.height()) / 2 + up * band * np.sin(angles)
        for x, y in zip(xs.ravel().tolist(), ys.ravel().tolist(), strict=True):
            yield QRect(round(x), round(y), size.width(), size.height())

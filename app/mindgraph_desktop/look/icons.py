"""Line icons on a grid of 16, drawn sharp at any size."""

from functools import cache

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPaintEvent, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QWidget

from mindgraph.model.places import asset
from mindgraph_desktop.look.theme import SOFT

_SOLID = 'stroke="none" fill="currentColor"'
_SHAPES = {
    "search": '<circle cx="7" cy="7" r="4.8"/><path d="m10.7 10.7 3.3 3.3"/>',
    "lock": '<rect x="3" y="7" width="10" height="7" rx="1.6"/><path d="M5.3 7V5a2.7 2.7 0 0 1 5.4 0v2"/>',
    "person": '<circle cx="8" cy="5.2" r="2.7"/><path d="M2.8 13.8a5.2 4.4 0 0 1 10.4 0"/>',
    "settings": '<path d="M1.5 4.5h7m4 0h2m-13 7h2m4 0h7"/><circle cx="10.5" cy="4.5" r="2"/>'
    '<circle cx="5.5" cy="11.5" r="2"/>',
    "globe": '<circle cx="8" cy="8" r="6.2"/><ellipse cx="8" cy="8" rx="2.6" ry="6.2"/><path d="M2 8h12"/>',
    "menu": '<path d="M2 4h12M2 8h12M2 12h12"/>',
    "filter": '<path d="M2 4h12M4.5 8h7M7 12h2"/>',
    "close": '<path d="m4 4 8 8m0-8-8 8"/>',
    "back": '<path d="M13 8H3m4-4L3 8l4 4"/>',
    "up": '<path d="M8 13V3M4 7l4-4 4 4"/>',
    "sync": '<path d="M2 5h11.5M11 2.5 13.5 5 11 7.5M14 11H2.5M5 8.5 2.5 11 5 13.5"/>',
    "check": '<path d="m3 8.5 3.2 3.2L13 4.5"/>',
    "down": '<path d="m4.5 6.5 3.5 3.5 3.5-3.5"/>',
    "warning": '<path d="M8 2.2 14.3 13.5H1.7ZM8 6.5v3m0 2v.1"/>',
    "info": '<circle cx="8" cy="8" r="6.2"/><path d="M8 7.5V11m0-6v.1"/>',
    "busy": '<circle cx="8" cy="8" r="5.5" opacity=".25"/><path d="M8 2.5A5.5 5.5 0 1 1 2.5 8"/>',
    "drop": '<path stroke-width=".9" d="M8 2v8M5 7l3 3 3-3M2.5 10.5v1.5A1.5 1.5 0 0 0 4 13.5h8'
    'a1.5 1.5 0 0 0 1.5-1.5v-1.5"/>',
    "chat": '<path d="M4 2.8h8a2 2 0 0 1 2 2v4.4a2 2 0 0 1-2 2H7.5L4.5 14v-2.8H4a2 2 0 0 1-2-2V4.8'
    'a2 2 0 0 1 2-2Z"/>',
    "folder": '<path d="M2 4.5a1 1 0 0 1 1-1h3.2l1.5 1.7H13a1 1 0 0 1 1 1V12'
    'a1 1 0 0 1-1 1H3a1 1 0 0 1-1-1Z"/>',
    "arrow": '<path d="M1 8h14m-3.5-3.5L15 8l-3.5 3.5"/>',
    "against": '<path d="M1 8h2.5M6 8h2.5M11 8h3.5m0-4v8"/>',
    "line": '<path d="M2 8h12"/>',
    "play": f'<path {_SOLID} d="M4.5 2.2 14 8l-9.5 5.8Z"/>',
    "pause": f'<path {_SOLID} d="M3.5 2.5h3v11h-3Zm6 0h3v11h-3Z"/>',
    "more": "".join(f'<circle {_SOLID} cx="{x}" cy="8" r="1.3"/>' for x in (3, 8, 13)),
    "dot": f'<circle {_SOLID} cx="8" cy="8" r="7" opacity=".18"/><circle {_SOLID} cx="8" cy="8" r="4"/>',
    "speck": f'<circle {_SOLID} cx="8" cy="8" r="2.5"/>',
    "ring": '<circle cx="8" cy="8" r="3.8"/>',
}


@cache
def _renderer(name: str, colour: str) -> QSvgRenderer:
    stroke = (
        'fill="none" stroke="currentColor" stroke-width="1.4" stroke-linecap="round" stroke-linejoin="round"'
    )
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><g {stroke}>{_SHAPES[name]}</g></svg>'
    return QSvgRenderer(svg.replace("currentColor", colour).encode())


def draw_icon(painter: QPainter, name: str, colour: str, where: QRectF) -> None:
    _renderer(name, colour).render(painter, where)


def icon(name: str, colour: str = SOFT) -> QIcon:
    made = QIcon()
    for scale in (1, 2, 3):
        pixmap = QPixmap(16 * scale, 16 * scale)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            draw_icon(painter, name, colour, QRectF(pixmap.rect()))
        made.addPixmap(pixmap)
    return made


class Glyph(QWidget):
    def __init__(self, name: str, colour: str = SOFT, size: int = 16) -> None:
        super().__init__()
        self._look = name, colour
        self.setFixedSize(QSize(size, size))

    def set_look(self, name: str, colour: str) -> None:
        self._look = name, colour
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            draw_icon(painter, *self._look, QRectF(self.rect()))


class Logo(QWidget):
    def __init__(self, size: int) -> None:
        super().__init__()
        self._svg = QSvgRenderer(str(asset("icon.svg")), self)
        self.setFixedSize(size, round(size * 0.88))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._svg.render(painter, "mark", QRectF(self.rect()))

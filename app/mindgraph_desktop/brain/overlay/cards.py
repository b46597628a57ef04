"""A memory's words on a plate."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from mindgraph.model.times import from_micros
from mindgraph_desktop.brain import palette
from mindgraph_desktop.brain.overlay import drawing
from mindgraph_desktop.brain.overlay.drawing import Type
from mindgraph_desktop.brain.sight import Sight
from mindgraph_desktop.look import theme


@dataclass(frozen=True, slots=True)
class Style:
    title: Type
    widest: int
    lines: int
    padding: tuple[int, int]
    colour: str
    detail: Type | None = None
    is_accented: bool = False


SMALL = Style(Type(12), 230, 1, (8, 4), "#C3CCDD")
LINKED = Style(Type(13, 600), 220, 2, (12, 7), theme.TEXT, Type(11))
SELECTED_FAR = Style(Type(13, 600), 260, 2, (11, 5), palette.WHITE, is_accented=True)
SELECTED = Style(Type(15, 600), 270, 3, (14, 9), palette.WHITE, Type(12), is_accented=True)


class Card:
    def __init__(self, sight: Sight, row: int, words: str, style: Style) -> None:
        self._style = style
        self._is_ghost = bool(sight.appearance.is_ghost[row])
        self._accent = sight.scene.project_of(row).colour
        self._lines = drawing.fitted(words, style.title, style.widest, style.lines)
        self._detail = _detail(sight, row) if style.detail else ""
        widths = [drawing.width_of(line, style.title) for line in self._lines]
        widths += [drawing.width_of(self._detail, style.detail)] if style.detail else []
        height = len(self._lines) * (style.title.pixels + 4) + (
            style.detail.pixels + 5 if style.detail else 0
        )
        self.box = QRectF(0, 0, max(widths) + 2 * style.padding[0], height + 2 * style.padding[1])

    def places(self, centre: QPointF, gap: float) -> list[QRectF]:
        """Around a point: right, left, below, above, and then the corners."""
        across, down = self.box.width() / 2 + gap, self.box.height() / 2 + gap
        corners = [(x * (across - gap / 2), y * (down - gap / 4)) for x in (1, -1) for y in (1, -1)]
        shifts = [(across, 0), (-across, 0), (0, down), (0, -down), *corners]
        return [self.box.translated(centre - self.box.center() + QPointF(*shift)) for shift in shifts]

    def paint(self, painter: QPainter) -> None:
        style, box = self._style, QRectF(self.box.toRect())
        if style.is_accented:
            drawing.plate(painter, box, self._accent, 0.7, 9)
        else:
            drawing.plate(
                painter, box, opacity=0.16 if style.detail else 0.08, corner=8 if style.detail else 6
            )
        x, y = box.x() + style.padding[0], box.y() + style.padding[1] - 3
        for line in self._lines:
            y += style.title.pixels + 4
            drawing.text(painter, x, y, line, style.title, theme.SOFT if self._is_ghost else style.colour)
        if style.detail:
            colour = self._accent if style.is_accented else theme.FAINT
            drawing.text(painter, x, y + style.detail.pixels + 5, self._detail, style.detail, colour)


def _detail(sight: Sight, row: int) -> str:
    scene = sight.scene
    if sight.appearance.is_ghost[row]:
        ending = scene.endings[scene.ending[row]] or "ended"
        return f"{ending.capitalize()} · true until {_day(scene.end_times[row], scene.at)}"
    return f"{scene.kinds[scene.kind[row]].capitalize()} · since {_day(scene.times[row], scene.at)}"


def _day(seconds: float, today: float) -> str:
    # Windows cannot convert times before 1970 to its zone, so today's offset is added by hand.
    offset = datetime.now().astimezone().utcoffset() or timedelta()
    within = (min(max(float(moment), -6.2e10), 2.534e11) for moment in (seconds, today))
    day, now = (from_micros(int(moment * 1e6)) + offset for moment in within)
    return f"{day.day} {day:%B}" if day.year == now.year else f"{day.day} {day:%b} {day.year}"

"""Fonts, pens and the few shapes that all of the overlay uses."""

from dataclasses import dataclass
from functools import cache, lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen, QTextLayout, QTextOption

from mindgraph_desktop.brain import palette
from mindgraph_desktop.look.theme import tint


@dataclass(frozen=True, slots=True)
class Type:
    pixels: int
    weight: int = 400


@dataclass(frozen=True, slots=True)
class Target:
    """Something drawn that can be clicked. With neither a memory nor a project, it is the whole brain."""

    box: QRectF
    memory: str | None = None
    project: str | None = None


@cache
def _font(style: Type) -> QFont:
    font = QFont()
    font.setFamilies(["Inter", font.family()])
    font.setPixelSize(style.pixels)
    font.setWeight(QFont.Weight(style.weight))
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return font


@lru_cache(2048)
def width_of(words: str, style: Type) -> float:
    return QFontMetricsF(_font(style)).horizontalAdvance(words)


@lru_cache(2048)
def fitted(words: str, style: Type, width: int, lines: int = 1) -> tuple[str, ...]:
    """Broken into at most that many lines, the last cut short if need be."""
    if lines == 1 or width_of(words, style) <= width:
        return (QFontMetricsF(_font(style)).elidedText(words, Qt.TextElideMode.ElideRight, width),)
    layout, option = QTextLayout(words, _font(style)), QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(option)
    layout.beginLayout()
    line = layout.createLine()
    line.setLineWidth(min(width, width_of(words, style) / lines + 40))
    units, cut = words.encode("utf-16-le", "replace"), 2 * line.textLength()  # Qt counts in UTF-16
    layout.endLayout()
    first, rest = (part.decode("utf-16-le", "replace") for part in (units[:cut], units[cut:]))
    return (first.rstrip(), *fitted(rest, style, width, lines - 1))


def stroke(
    painter: QPainter, colour: str, opacity: float = 1, width: float = 1, *, dashed: bool = False
) -> None:
    pen = QPen(tint(colour, opacity), width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
    if dashed:
        pen.setDashPattern([2, 2.8])
    painter.setPen(pen)
    painter.setBrush(Qt.BrushStyle.NoBrush)


def text(painter: QPainter, x: float, baseline: float, words: str, style: Type, colour: str) -> float:
    """Returns where it ends."""
    painter.setFont(_font(style))
    painter.setPen(QColor(colour))
    painter.drawText(QPointF(x, round(baseline)), words)
    return x + width_of(words, style)


def plate(
    painter: QPainter, box: QRectF, border: str = palette.WHITE, opacity: float = 0.13, corner: float = 8
) -> None:
    stroke(painter, border, opacity)
    painter.setBrush(tint(palette.PANEL, 0.96))
    painter.drawRoundedRect(QRectF(box.toRect()).translated(0.5, 0.5), corner, corner)


def ring(
    painter: QPainter, centre: QPointF, radius: float, colour: str, opacity: float, width: float = 1
) -> None:
    stroke(painter, colour, opacity, width)
    painter.drawEllipse(centre, radius, radius)


def disc(painter: QPainter, centre: QPointF, radius: float, colour: str, opacity: float = 1) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(tint(colour, opacity))
    painter.drawEllipse(centre, radius, radius)


def square(centre: QPointF, reach: float) -> QRectF:
    return QRectF(centre.x() - reach, centre.y() - reach, 2 * reach, 2 * reach)


def link(painter: QPainter, path: list[QPointF], kind: str, size: float = 1) -> None:
    """Each kind of link has a tip of its own, so that colour is not needed to tell them apart."""
    colour, is_related = palette.link_colour(kind), kind == "related"
    stroke(
        painter, colour, 0.6 if is_related else 0.95, 1.2 if is_related else 1.7, dashed=kind == "contradicts"
    )
    painter.drawPolyline(path)
    tip, way = path[-1], path[-1] - path[-2]
    way *= size / max((way.x() ** 2 + way.y() ** 2) ** 0.5, 1e-6)
    side = QPointF(way.y(), -way.x()) * 5
    stroke(painter, colour, 1, 1.7)
    if kind == "contradicts":
        painter.drawLine(tip + side * 1.2, tip - side * 1.2)
    elif kind == "extends":
        disc(painter, tip - way * 3, 4.4 * size, colour)
    elif kind == "prerequisite":
        painter.setBrush(QColor(colour))
        painter.drawPolygon([tip, tip - way * 5 + side * 0.8, tip - way * 10, tip - way * 5 - side * 0.8])
    elif not is_related:
        for head in (tip, tip - way * 7) if kind == "supersedes" else (tip,):
            painter.drawPolyline([head - way * 7 + side, head, head - way * 7 - side])


class Space:
    """The parts of the picture that are taken."""

    def __init__(self, width: int, height: int) -> None:
        self._bounds = QRectF(10, 10, width - 20, height - 20)
        self._taken: list[QRectF] = []

    def take(self, box: QRectF) -> None:
        self._taken.append(box)

    def is_free(self, box: QRectF, margin: float) -> bool:
        wider = box.adjusted(-margin, -margin, margin, margin)
        return self._bounds.contains(box) and not any(map(wider.intersects, self._taken))

    def take_first(self, boxes: list[QRectF], margin: float) -> QRectF | None:
        box = next((box for box in boxes if self.is_free(box, margin)), None)
        if box is not None:
            self.take(box)
        return box

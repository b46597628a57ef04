"""The selection with its links, and then as many of the brightest memories as have room."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter

from mindgraph_desktop.brain import palette
from mindgraph_desktop.brain.display import Display, Link
from mindgraph_desktop.brain.lens import ramp
from mindgraph_desktop.brain.overlay import cards, drawing
from mindgraph_desktop.brain.overlay.cards import Card
from mindgraph_desktop.brain.overlay.drawing import Space, Target, Type
from mindgraph_desktop.brain.sight import Sight
from mindgraph_desktop.look import theme

_KIND = Type(11, 600)
_CANDIDATES, _TOP_HITS, _FEW_MEMORIES = 36, 5, 80
_NEAR = 1  # the distance within which linked memories get cards
_LINK_STEPS = np.linspace(0, 1, 48)[:, None]


@dataclass(slots=True)
class _Arrow:
    link: Link
    path: list[QPointF]
    end: QPointF  # the other memory, or where the link leaves the picture
    leaves: bool
    pill: QRectF | None = None


def drawn_links(display: Display, sight: Sight) -> list[Link]:
    """From afar, only the typed ones."""
    return [link for link in display.links if sight.focus < _NEAR or link.kind != "related"]


class MemoryLabels:
    """Arranged anew for each frame, the selection first."""

    def __init__(self, display: Display, sight: Sight, space: Space) -> None:
        self._display, self._sight, self._space = display, sight, space
        self._inside = sight.lens.pose.inside
        self._arrows: list[_Arrow] = []
        self._cards: dict[int, Card] = {}
        self._plain: list[int] = []
        self.wanted: list[str] = []  # the memories whose words would be shown
        if display.selected is not None and sight.is_on_screen(display.selected):
            self._arrange_selection(display.selected)

    @property
    def targets(self) -> list[Target]:
        return [Target(card.box, memory=self._sight.scene.ids[row]) for row, card in self._cards.items()]

    def add_brightest(self, favoured: list[Target]) -> None:
        """Those that had a label a moment ago keep it while it fits."""
        sight, pose, hits = self._sight, self._sight.lens.pose, self._sight.appearance.hits
        most = round(5 * ramp(pose.distance, 3.9, 1.8) + (4 if self._arrows else 7) * self._inside)
        most = max(most, 4) if sight.appearance.count <= _FEW_MEMORIES else most
        if hits is not None:
            most, rows = max(most, _TOP_HITS), hits[:_CANDIDATES].tolist()
        elif most:
            before = {target.memory for target in favoured}
            rows = sorted(
                sight.brightest(_CANDIDATES).tolist(), key=lambda r: sight.scene.ids[r] not in before
            )
        else:
            return
        linked = {self._display.selected, *(arrow.link.row for arrow in self._arrows)}
        for row in rows:
            if len(self._plain) < most and row not in linked and sight.is_on_screen(row):
                centre = self._centre(row)
                if self._space.is_free(drawing.square(centre, 8), 0) and (
                    card := self._card(row, cards.SMALL)
                ):
                    self._place_plain(row, card, centre)

    def paint(self, painter: QPainter) -> None:
        selected = self._display.selected
        for arrow in self._arrows:
            if self._inside > 0.5 and arrow.link.kind != "related":
                drawing.stroke(painter, palette.link_colour(arrow.link.kind), 0.1, 7)
                painter.drawPolyline(arrow.path)
            drawing.link(painter, arrow.path, arrow.link.kind, 0.6 + 0.4 * self._inside)
            if not arrow.leaves:
                self._mark(painter, arrow.link.row, 5 + 7 * self._inside)
        for arrow in self._arrows:
            if arrow.pill:
                colour = palette.link_colour(arrow.link.kind)
                drawing.plate(painter, arrow.pill, colour, 0.5, 11)
                drawing.text(
                    painter, arrow.pill.x() + 9.5, arrow.pill.y() + 15.5, arrow.link.kind, _KIND, colour
                )
        for row in self._plain:
            self._mark(painter, row, 8)
        if selected is not None and self._sight.is_on_screen(selected):
            drawing.ring(painter, self._centre(selected), 13 + 11 * self._inside, palette.WHITE, 0.95, 1.6)
            drawing.ring(painter, self._centre(selected), self._halo, self._colour(selected), 0.45)
            if self._sight.appearance.is_ghost[selected]:
                self._mark(painter, selected, 7 + 5 * self._inside)
        for card in self._cards.values():
            card.paint(painter)

    def paint_hover(self, painter: QPainter, row: int) -> None:
        """Above all else, since it goes when the pointer does."""
        centre = self._centre(row)
        drawing.ring(painter, centre, 9 + 4 * self._inside, palette.WHITE, 0.8, 1.2)
        if row not in self._cards and (card := self._card(row, cards.LINKED)):
            places, lens = card.places(centre, 17), self._sight.lens
            anywhere = Space(lens.width, lens.height)
            card.box = self._space.take_first(places, 2) or anywhere.take_first(places, 0) or places[0]
            card.paint(painter)

    @property
    def _halo(self) -> float:
        return 19 + 12 * self._inside

    def _arrange_selection(self, row: int) -> None:
        centre, space, is_near = self._centre(row), self._space, self._sight.focus < _NEAR
        space.take(drawing.square(centre, self._halo))
        links = drawn_links(self._display, self._sight)
        self._arrows = [found for link in links if (found := self._arrow(row, link))]
        lines = Space(self._sight.lens.width, self._sight.lens.height)
        for arrow in self._arrows:
            for box in (
                drawing.square(arrow.end, 12),
                *(drawing.square(point, 4) for point in arrow.path[::2]),
            ):
                lines.take(box)

        def place(row: int, card: Card, places: list[QRectF]) -> None:
            # Better over a line than nowhere.
            if box := space.take_first(sorted(places, key=lambda box: not lines.is_free(box, 3)), 3):
                card.box, self._cards[row] = box, card

        if card := self._card(row, cards.SELECTED if is_near else cards.SELECTED_FAR):
            places = card.places(centre, self._halo + 12)
            places = [places[1], *places] if is_near else [places[2], *places]
            place(row, card, [*places, *card.places(centre, self._halo + 60)])
        if not is_near:
            return
        for arrow in self._arrows:
            if arrow.link.kind != "related" and QLineF(arrow.path[0], arrow.path[-1]).length() > 95:
                pill = QRectF(0, 0, drawing.width_of(arrow.link.kind, _KIND) + 18, 22)
                middles = (arrow.path[int(len(arrow.path) * part)] for part in (0.5, 0.35, 0.65))
                arrow.pill = space.take_first([pill.translated(at - pill.center()) for at in middles], 3)
            space.take(drawing.square(arrow.end, 11))
        for arrow in self._arrows:
            if card := self._card(arrow.link.row, cards.LINKED):
                places = card.places(arrow.end, 20)
                place(
                    arrow.link.row, card, sorted(places, key=lambda box: _hindrance(box, arrow.end, centre))
                )
        for arrow in self._arrows:
            for point in arrow.path[::3]:
                space.take(drawing.square(point, 2))

    def _arrow(self, row: int, link: Link) -> _Arrow | None:
        sight, lens = self._sight, self._sight.lens
        start = np.array([sight.x[row], sight.y[row]], float)
        way = np.array([sight.x[link.row], sight.y[link.row]], float) - start
        # A link to a memory out of view stops near the border, with its card.
        limits = np.where(way < 0, (70, 110), (lens.width - 70, lens.height - 110))
        part = (
            1.0
            if sight.is_on_screen(link.row)
            else float(np.min((limits - start) / np.where(way, way, 1e-9)))
        )
        end = start + way * min(max(part, 0), 1)
        bow = (start + end) / 2 + (end - start)[::-1] * (0.11, -0.11)
        step = _LINK_STEPS
        points = (1 - step) ** 2 * start + 2 * step * (1 - step) * bow + step**2 * end
        clear = (np.hypot(*(points - start).T) > self._halo + 5) & (
            np.hypot(*(points - end).T) > 8 + 9 * self._inside
        )
        if clear.sum() < 4:
            return None
        path = [QPointF(x, y) for x, y in points[clear].tolist()]
        return _Arrow(link, path if link.is_outgoing else path[::-1], QPointF(*end.tolist()), part != 1)

    def _place_plain(self, row: int, card: Card, centre: QPointF) -> None:
        if box := self._space.take_first(card.places(centre, 13)[:2], 20):
            card.box, self._cards[row] = box, card
            self._space.take(drawing.square(centre, 8))
            self._plain.append(row)

    def _card(self, row: int, style: cards.Style) -> Card | None:
        memory = self._sight.scene.ids[row]
        self.wanted.append(memory)
        words = self._display.texts.get(memory)
        return Card(self._sight, row, words, style) if words else None

    def _mark(self, painter: QPainter, row: int, radius: float) -> None:
        centre = self._centre(row)
        if self._sight.appearance.is_ghost[row]:
            drawing.disc(painter, centre, radius * 0.8, palette.PANEL, 0.9)
            drawing.disc(painter, centre, radius / 4, theme.FAINT)
            drawing.stroke(painter, theme.SOFT, 0.9, 1.4, dashed=True)
            painter.drawEllipse(centre, radius * 0.8, radius * 0.8)
        else:
            drawing.ring(painter, centre, radius, self._colour(row), 0.5)

    def _centre(self, row: int) -> QPointF:
        return QPointF(float(self._sight.x[row]), float(self._sight.y[row]))

    def _colour(self, row: int) -> str:
        return self._sight.scene.project_of(row).colour


def _hindrance(box: QRectF, memory: QPointF, selection: QPointF) -> float:
    """Least for a card that is close to its memory and on the side away from the selection."""
    return QLineF(box.center(), memory).length() - QLineF(box.center(), selection).length()

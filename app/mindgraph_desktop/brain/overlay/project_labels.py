"""Project names: outside the brain on leaders that never cross, or on the lobes when it fills the picture."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter

from mindgraph_desktop import wording
from mindgraph_desktop.brain import shell
from mindgraph_desktop.brain.appearance import ShownLobe
from mindgraph_desktop.brain.lens import Floats
from mindgraph_desktop.brain.overlay import drawing
from mindgraph_desktop.brain.overlay.drawing import Space, Target, Type
from mindgraph_desktop.brain.scene import SceneProject
from mindgraph_desktop.brain.sight import Sight
from mindgraph_desktop.look import theme

_NAME, _COUNT, _TAG = Type(14, 600), Type(11), Type(12, 600)
_ROW, _TOP, _MARGIN, _CLEARANCE, _WIDEST = 54, 90, 20, 14, 170
_SLANT = 0.7
_MOST = 16
_FEW = 12  # memories, which a name on their lobe would hide
_OUTSIDE_FROM = 4.1  # the camera's distance


@dataclass(frozen=True)
class _Label:
    project: SceneProject
    name: str
    count: str
    box: QRectF
    leader: tuple[QPointF, ...] = ()  # from under the name, by the bend, to the memory

    def crosses(self, other: "_Label") -> bool:
        if not self._reach.intersects(other._reach):
            return False
        bounded = QLineF.IntersectionType.BoundedIntersection
        return any(a.intersects(b)[0] == bounded for a in self._lines for b in other._lines)

    @cached_property
    def _reach(self) -> QRectF:
        return self.box.united(drawing.square(self.leader[2], 1))

    @cached_property
    def _lines(self) -> list[QLineF]:
        diagonals = [
            QLineF(self.box.topLeft(), self.box.bottomRight()),
            QLineF(self.box.bottomLeft(), self.box.topRight()),
        ]
        return [QLineF(*self.leader[:2]), QLineF(*self.leader[1:]), *diagonals]


class ProjectLabels:
    """A label keeps its row and its memory while it can, so that nothing jumps as the brain turns."""

    def __init__(self) -> None:
        self._labels: list[_Label] = []
        self._seats: dict[str, int] = {}
        self._anchors: dict[str, str] = {}

    def arrange(self, sight: Sight, space: Space) -> list[Target]:
        self._labels = []
        if not sight.lens.pose.is_inside:
            lobes = sight.appearance.lobes
            if sight.lens.pose.distance > _OUTSIDE_FROM:
                self._arrange_outside(sight, lobes[:_MOST], space)
            labelled = {label.project.id for label in self._labels}
            # In the overview a few names without a place may go on their lobes. More would hide the brain.
            for lobe in lobes[: 8 if labelled else 2 * _MOST]:
                if sight.scene.projects[lobe.project].id not in labelled:
                    self._tag(sight, lobe, space)
        return [Target(label.box, project=label.project.id) for label in self._labels]

    def paint(self, painter: QPainter) -> None:
        for label in self._labels:
            box, colour = label.box, label.project.colour
            if not label.leader:
                drawing.plate(painter, box, colour, 0.45, 12)
                drawing.text(painter, box.x() + 11, box.y() + 17, label.name, _TAG, colour)
                continue
            start, bend, anchor = label.leader
            last = QLineF(bend, anchor)
            last.setLength(max(last.length() - 6, 0.1))
            drawing.stroke(painter, colour, 0.7)
            painter.drawPolyline([start, bend, last.p2()])
            drawing.ring(painter, anchor, 6, colour, 0.9, 1.1)
            for words, style, shade, below in (
                (label.name, _NAME, colour, -8),
                (label.count, _COUNT, theme.SOFT, 17),
            ):
                x = start.x() - drawing.width_of(words, style) * (start.x() > box.center().x())
                drawing.text(painter, x, start.y() - 0.5 + below, words, style, shade)

    def _tag(self, sight: Sight, lobe: ShownLobe, space: Space) -> None:
        project = sight.scene.projects[lobe.project]
        (name,) = drawing.fitted(" ".join(project.name.split()), _TAG, _WIDEST)
        box = QRectF(0, 0, drawing.width_of(name, _TAG) + 22, 24)
        box.moveCenter(QPointF(float(sight.x[lobe.rows].mean()), float(sight.y[lobe.rows].mean())))
        beside = [box.translated(0, -36), box.translated(0, 36)]
        if placed := space.take_first([box, *beside] if lobe.count > _FEW else beside, 8):
            self._labels.append(_Label(project, name, "", placed))

    def _arrange_outside(self, sight: Sight, lobes: list[ShownLobe], space: Space) -> None:
        lens = sight.lens
        x, y, _ = lens.project(shell.outline_points())
        middle = np.array([x.mean(), y.mean()])
        levels = np.arange(_TOP, lens.height - 80, _ROW)
        beside = np.abs(y - levels[:, None]) < 30
        edges = np.r_[np.where(beside, x, middle[0]).min(1), np.where(beside, x, middle[0]).max(1)]
        # A seat is a row on the left (-1) or the right (1).
        sides, levels = np.repeat([-1, 1], len(levels)), np.tile(levels, 2)
        room = np.where(sides < 0, edges, lens.width - edges) - _MARGIN - _CLEARANCE
        longest = 0.5 * float(np.ptp(x))  # a leader across the brain misleads more than it helps
        seats: dict[str, int] = {}
        for lobe in lobes:
            project = sight.scene.projects[lobe.project]
            anchor = self._anchor(sight, lobe, middle)
            count = wording.count(lobe.count, "memory")
            (name,) = drawing.fitted(" ".join(project.name.split()), _NAME, _WIDEST)
            width = max(drawing.width_of(name, _NAME), drawing.width_of(count, _COUNT)) + 2
            rise = np.abs(levels - anchor.y())
            # Far enough out to clear the brain and to leave the leader its slant.
            inner = sides * np.maximum(
                sides * edges + _CLEARANCE + 14, sides * anchor.x() + _SLANT * rise + 24
            )
            outer = np.clip(inner + sides * width, _MARGIN, lens.width - _MARGIN)
            cost = np.hypot(outer - sides * width - anchor.x(), rise) + 0.3 * np.abs(rise - 70)
            cost += 120 * (sides * (anchor.x() - middle[0]) < 0) + 1e4 * (room < width)
            cost -= 70 * (np.arange(len(cost)) == self._seats.get(project.id))
            for seat in np.argsort(cost)[:8].tolist():
                side, level, end = int(sides[seat]), float(levels[seat]) + 0.5, float(outer[seat])
                box = QRectF(end - width * (side > 0), level - 23, width, 44)
                bend = side * min(side * anchor.x() + _SLANT * float(rise[seat]), side * end - width - 6)
                label = _Label(project, name, count, box, (QPointF(end, level), QPointF(bend, level), anchor))
                if (
                    cost[seat] < longest
                    and space.is_free(box, 1)
                    and not any(map(label.crosses, self._labels))
                ):
                    self._labels.append(label)
                    seats[project.id] = seat
                    space.take(box)
                    break
        self._seats = seats
        for label in self._labels:
            space.take(drawing.square(label.leader[2], 7))
            space.take(QRectF(label.leader[0], label.leader[1]).normalized().adjusted(0, -1, 0, 1))

    def _anchor(self, sight: Sight, lobe: ShownLobe, middle: Floats) -> QPointF:
        """A bright memory on the lobe's outer side."""
        scene, rows = sight.scene, lobe.rows
        project = scene.projects[lobe.project].id
        points = np.c_[sight.x[rows], sight.y[rows]]
        outwards = points.mean(0) - middle
        aim = points.mean(0) + 0.9 * points.std(0) * outwards / (np.linalg.norm(outwards) + 1e-6)
        cost = np.linalg.norm(points - aim, axis=1) - 3 * np.minimum(
            sight.gain[rows] * sight.radius[rows], 12
        )
        row = int(rows[np.argmin(cost - 60 * (rows == scene.row_of(self._anchors.get(project))))])
        self._anchors[project] = scene.ids[row]
        return QPointF(float(sight.x[row]), float(sight.y[row]))

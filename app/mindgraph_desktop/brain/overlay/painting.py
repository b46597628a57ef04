"""Puts the labels and the furniture together, and asks for the words that they lack."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QObject, QPointF, QRectF, QTimer, Signal
from PySide6.QtGui import QImage, QPainter

from mindgraph_desktop.brain import palette
from mindgraph_desktop.brain.lens import Floats, Lens
from mindgraph_desktop.brain.overlay import furniture
from mindgraph_desktop.brain.overlay.drawing import Space, Target
from mindgraph_desktop.brain.overlay.memory_labels import MemoryLabels, drawn_links
from mindgraph_desktop.brain.overlay.project_labels import ProjectLabels
from mindgraph_desktop.brain.scene import SceneProject
from mindgraph_desktop.brain.sight import Sight
from mindgraph_desktop.brain.stage import Stage

_ASKING_MS = 90
_OVERVIEW_FROM = 3.4  # the camera's distance


class Overlay(QObject):
    changed = Signal()
    labels_wanted = Signal(list)

    def __init__(self, stage: Stage, portray: Callable[[Lens], QImage]) -> None:
        super().__init__(stage)
        self.targets: list[Target] = []
        self._stage, self._portray = stage, portray
        self._projects = ProjectLabels()
        self._hovered: str | None = None
        self._portrait: tuple[Floats, QImage] | None = None
        self._wanted: list[str] = []
        self._asked: set[str] = set()
        self._asking = QTimer(self, singleShot=True, interval=_ASKING_MS)
        self._asking.timeout.connect(self._ask)
        stage.display.texts_changed.connect(self.changed)
        stage.display.scene_changed.connect(self._ask_again)

    def target_at(self, point: QPointF) -> Target | None:
        return next((target for target in self.targets if target.box.contains(point)), None)

    def hover(self, memory: str | None) -> None:
        if memory != self._hovered:
            self._hovered = memory
            self.changed.emit()

    def paint(self, painter: QPainter) -> None:
        sight, display = self._stage.sight, self._stage.display
        if not sight.scene.count:
            self.targets = []
            return
        lens, hints = sight.lens, QPainter.RenderHint
        painter.setRenderHints(hints.Antialiasing | hints.TextAntialiasing | hints.SmoothPixmapTransform)
        space = Space(lens.width, lens.height)
        space.take(QRectF(lens.width - 52, lens.height - 116, 52, 116))  # the zoom buttons
        targets = self._paint_furniture(painter, sight, space)
        memories = MemoryLabels(display, sight, space)
        targets += self._projects.arrange(sight, space)
        memories.add_brightest(favoured=self.targets)
        self.targets = memories.targets + targets
        self._projects.paint(painter)
        memories.paint(painter)
        row = sight.scene.row_of(self._hovered)
        if row is not None and row != display.selected and sight.is_on_screen(row):
            memories.paint_hover(painter, row)
        self._wanted = memories.wanted
        if not (self._asked.issuperset(self._wanted) or self._asking.isActive()):
            self._asking.start()

    def _paint_furniture(self, painter: QPainter, sight: Sight, space: Space) -> list[Target]:
        lens, targets = sight.lens, list[Target]()
        if lens.pose.distance > _OVERVIEW_FROM and not lens.pose.is_inside:
            furniture.title(painter, sight, space)
        else:
            project = self._project_here(sight)
            targets += furniture.breadcrumb(painter, sight, project, space)
            if lens.pose.is_inside:
                colour = project.colour if project else palette.GENERAL
                targets += furniture.inset(
                    painter, lens, self._portrait_of(sight.appearance.tint), colour, space
                )
        if lens.pose.distance < _OVERVIEW_FROM or lens.pose.is_inside:
            kinds = {link.kind for link in drawn_links(self._stage.display, sight)}
            furniture.link_legend(painter, lens, kinds, space)
        else:
            furniture.heat_legend(painter, lens, bool(sight.appearance.is_ghost.any()), space)
        return targets

    def _project_here(self, sight: Sight) -> SceneProject | None:
        """That of the memories around the point looked at."""
        scene, centre, selected = sight.scene, sight.lens.pose.centre, self._stage.display.selected
        if selected is not None and np.linalg.norm(scene.positions[selected] - centre) < 0.02:
            return scene.project_of(selected)
        if not sight.appearance.lobes:
            return None
        rows = np.concatenate([lobe.rows for lobe in sight.appearance.lobes])
        return scene.project_of(rows[np.square(scene.positions[rows] - centre).sum(1).argmin()])

    def _portrait_of(self, tint: Floats) -> QImage:
        if self._portrait is None or self._portrait[0] is not tint:
            self._portrait = (tint, self._portray(furniture.INSET_LENS))
        return self._portrait[1]

    def _ask_again(self) -> None:
        """A new scene may come from an edit."""
        self._asked.clear()

    def _ask(self) -> None:
        if missing := [memory for memory in dict.fromkeys(self._wanted) if memory not in self._asked]:
            self._asked.update(missing)
            self.labels_wanted.emit(missing)

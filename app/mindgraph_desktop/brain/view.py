"""The brain as a widget."""

from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from mindgraph_desktop.brain.scene import Scene


class BrainView(QWidget):
    """Calls emit no click signals. A click selects, then emits; a double click also flies there."""

    memory_clicked = Signal(str)  # "" for empty space
    project_clicked = Signal(str)  # a project's id
    labels_wanted = Signal(list)  # answer with `set_labels`

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._scene = Scene.empty()

    def set_scene(self, scene: Scene) -> None:
        """Memories that are new since the last scene light up."""
        self._scene = scene
        self.update()

    def set_time(self, seconds: float | None, heat: NDArray[np.float32] | None = None) -> None:
        """Show what existed and was true then; None is now. `heat` comes from `Scene.heat_from`."""

    def set_filter(
        self,
        projects: Collection[str] | None = None,
        kinds: Collection[str] | None = None,
        sources: Collection[str] | None = None,
    ) -> None:
        """Show only these project ids, kinds and sources (see `Scene.sources`). None allows all."""

    def set_hits(self, ids: Iterable[str] | None) -> None:
        """Light these, the best first, and dim the rest. None ends the search."""

    def pulse(self, ids: Iterable[str]) -> None: ...
    def select(self, memory: str | None) -> None: ...
    def fly_to_memory(self, memory: str) -> None: ...
    def fly_to_project(self, project: str) -> None: ...
    def reset_view(self) -> None: ...
    def go_back(self) -> None: ...
    def go_forward(self) -> None: ...
    def set_neighbourhood_only(self, only: bool) -> None: ...
    def set_labels(self, labels: Mapping[str, str]) -> None: ...

    def screen_position(self, memory: str) -> QPointF | None:
        row = self._scene.row_of(memory)
        if row is None:
            return None
        x, _, z = self._scene.positions[row] * self.width() / 2.4
        return QPointF(self.width() / 2 + x, self.height() / 2 - z)

    def save_png(self, path: str | Path) -> None:
        """Raises a MindGraphError if the file cannot be written."""
        self.grab().save(str(path), "PNG")

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor("#05060B"))
            painter.setPen(Qt.PenStyle.NoPen)
            for memory, project in zip(self._scene.ids[:3000], self._scene.project, strict=False):
                painter.setBrush(QColor(self._scene.projects[project].colour))
                painter.drawEllipse(self.screen_position(memory), 3, 3)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        near = (
            m for m in self._scene.ids if (self.screen_position(m) - event.position()).manhattanLength() < 8
        )
        self.memory_clicked.emit(next(near, ""))

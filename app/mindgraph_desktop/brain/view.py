"""The brain as a widget."""

from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import (
    QFocusEvent,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QWidget

from mindgraph.model.errors import InvalidInputError
from mindgraph_desktop.brain import viewpoints
from mindgraph_desktop.brain.lens import HOME
from mindgraph_desktop.brain.overlay.painting import Overlay
from mindgraph_desktop.brain.overlay.zoom_buttons import ZoomButtons
from mindgraph_desktop.brain.render.canvas import Canvas
from mindgraph_desktop.brain.scene import Scene
from mindgraph_desktop.brain.stage import Stage
from mindgraph_desktop.brain.steering import Steering

_ZOOM_STEP = 0.62
_Button, _Key, _Modifier = Qt.MouseButton, Qt.Key, Qt.KeyboardModifier


class BrainView(QWidget):
    """Calls emit no click signals. A click selects, then emits; a double click also flies there."""

    memory_clicked = Signal(str)  # "" for empty space
    project_clicked = Signal(str)  # a project's id
    labels_wanted = Signal(list)  # answer with `set_labels`

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.stage = Stage(self)
        self.canvas = Canvas(self.stage)
        self.overlay = Overlay(self.stage, self.canvas.portrait)
        self.buttons = ZoomButtons(self)
        self._camera, self._display, self._steering = (
            self.stage.camera,
            self.stage.display,
            Steering(self.stage),
        )
        self._pointer: QPointF | None = None  # while a button is down
        self._is_dragging = False
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Brain")
        self.setMinimumSize(240, 180)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.buttons.hide()
        self.canvas.changed.connect(self.update)
        self.overlay.changed.connect(self.update)
        self.overlay.labels_wanted.connect(self.labels_wanted)
        self.buttons.closer.clicked.connect(self.zoom_in)
        self.buttons.farther.clicked.connect(self.zoom_out)
        self.buttons.whole.clicked.connect(self.reset_view)

    @property
    def is_at_rest(self) -> bool:
        """Whether nothing moves and the picture is drawn in full."""
        return self.canvas.is_finished and not (self._camera.is_flying or self.stage.effects.is_running)

    def set_scene(self, scene: Scene) -> None:
        """Memories that are new since the last scene light up."""
        self._display.set_scene(scene)
        self.buttons.setVisible(scene.count > 0)

    def set_time(self, seconds: float | None, heat: NDArray[np.float32] | None = None) -> None:
        """Show what existed and was true then; None is now. `heat` comes from `Scene.heat_from`."""
        self._display.set_time(seconds, heat)

    def set_filter(
        self,
        projects: Collection[str] | None = None,
        kinds: Collection[str] | None = None,
        sources: Collection[str] | None = None,
    ) -> None:
        """Show only these project ids, kinds and sources (see `Scene.sources`). None allows all."""
        self._display.set_filter(projects, kinds, sources)

    def set_hits(self, ids: Iterable[str] | None) -> None:
        """Light these, the best first, and dim the rest. None ends the search."""
        self._display.set_hits(ids)

    def set_neighbourhood_only(self, only: bool) -> None:
        """While a memory is selected, show only those within two links of it."""
        self._display.set_neighbourhood_only(only)

    def set_labels(self, labels: Mapping[str, str]) -> None:
        self._display.add_texts(labels)

    def select(self, memory: str | None) -> None:
        self._display.select(memory)

    def pulse(self, ids: Iterable[str]) -> None:
        """Show that an agent recalled these."""
        scene = self._display.scene
        self.stage.effects.flare(scene, scene.rows_of(ids), is_recall=True)

    def fly_to_memory(self, memory: str) -> None:
        scene = self._display.scene
        if (row := scene.row_of(memory)) is not None:
            project = scene.positions[scene.project == scene.project[row]]
            self._camera.visit(
                viewpoints.of_memory(scene.positions[row], project, scene.close, self._camera.pose)
            )

    def fly_to_project(self, project: str) -> None:
        scene = self._display.scene
        for index, each in enumerate(scene.projects):
            if each.id == project:
                self._camera.visit(viewpoints.of_project(scene.positions[scene.project == index]))

    def zoom_in(self) -> None:
        self._steering.zoom(_ZOOM_STEP)

    def zoom_out(self) -> None:
        self._steering.zoom(1 / _ZOOM_STEP)

    def reset_view(self) -> None:
        self._camera.visit(HOME)

    def go_back(self) -> None:
        self._camera.go_back()

    def go_forward(self) -> None:
        self._camera.go_forward()

    def screen_position(self, memory: str) -> QPointF | None:
        """In this widget. None if the memory is not on show or out of view."""
        sight, row = self.stage.sight, self._display.scene.row_of(memory)
        if row is None or not sight.is_on_screen(row):
            return None
        return QPointF(float(sight.x[row]), float(sight.y[row]))

    def save_png(self, path: str | Path) -> None:
        """The full look with its labels. Raises a MindGraphError if the file cannot be written."""
        self.canvas.finish()
        self.overlay.hover(None)
        picture = self.canvas.picture().convertToFormat(QImage.Format.Format_RGB32)
        with QPainter(picture) as painter:
            self.overlay.paint(painter)
        if not picture.save(str(path), "PNG"):  # type: ignore[call-overload]
            raise InvalidInputError(f"{path} cannot be written: choose another folder")

    def event(self, event: QEvent) -> bool:
        if (
            isinstance(event, QNativeGestureEvent)
            and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        ):
            self._steering.zoom(float(np.exp(-1.5 * event.value())), event.position())
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        picture = self.canvas.picture()
        with QPainter(self) as painter:
            painter.drawImage(0, 0, picture)
            self.overlay.paint(painter)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.buttons.move(
            self.width() - self.buttons.width() - 16, self.height() - self.buttons.height() - 15
        )

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._steering.scroll(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == _Button.BackButton:
            self.go_back()
        elif event.button() == _Button.ForwardButton:
            self.go_forward()
        else:
            self._pointer, self._is_dragging = event.position(), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if self._pointer is None or not event.buttons():
            memory = self._memory_at(point)
            self.overlay.hover(memory)
            can_click = memory or self.overlay.target_at(point)
            self.setCursor(Qt.CursorShape.PointingHandCursor if can_click else Qt.CursorShape.ArrowCursor)
        elif (
            self._is_dragging
            or (point - self._pointer).manhattanLength() >= QApplication.startDragDistance() / 2
        ):
            orbits = event.buttons() == _Button.LeftButton and not event.modifiers()
            (self._steering.orbit if orbits else self._steering.pan)(point - self._pointer)
            self._pointer, self._is_dragging = point, True
            self.overlay.hover(None)
            self.setCursor(Qt.CursorShape.ClosedHandCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._is_dragging:
            self.unsetCursor()
        elif self._pointer is not None and event.button() == _Button.LeftButton:
            self._click(event.position())
        self._pointer, self._is_dragging = None, False

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Goes by the first click, since the picture may have shifted for an inspector since."""
        if event.button() != _Button.LeftButton:
            self.mousePressEvent(event)
        elif self._display.selected is not None and not self._camera.is_flying:
            self.fly_to_memory(self._display.scene.ids[self._display.selected])

    def leaveEvent(self, event: QEvent) -> None:
        self.overlay.hover(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if event.modifiers() & (_Modifier.ControlModifier | _Modifier.AltModifier | _Modifier.MetaModifier):
            event.ignore()
        elif key in (_Key.Key_Escape, _Key.Key_Home) and self._camera.destination != HOME:
            self.reset_view()
        elif key in (_Key.Key_Plus, _Key.Key_Equal):
            self.zoom_in()
        elif key == _Key.Key_Minus:
            self.zoom_out()
        elif not self._steering.press(key):
            event.ignore()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if not event.isAutoRepeat():
            self._steering.release(event.key())

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._steering.release()

    def _memory_at(self, point: QPointF) -> str | None:
        if target := self.overlay.target_at(point):
            return target.memory
        row = self.stage.sight.pick(point.x(), point.y())
        return None if row is None else self._display.scene.ids[row]

    def _click(self, point: QPointF) -> None:
        target = self.overlay.target_at(point)
        if target is None or target.memory is not None:
            memory = self._memory_at(point)
            self.select(memory)
            self.memory_clicked.emit(memory or "")
        elif target.project is None:
            self.reset_view()
        else:
            self.fly_to_project(target.project)
            self.project_clicked.emit(target.project)

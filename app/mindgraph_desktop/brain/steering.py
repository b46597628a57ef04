"""Turns drags, scrolls, pinches and keys into moves of the camera."""

import time
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QObject, QPointF, Qt, QTimer
from PySide6.QtGui import QWheelEvent

from mindgraph_desktop.brain import viewpoints
from mindgraph_desktop.brain.camera import TICK_MS
from mindgraph_desktop.brain.stage import Stage

_DEGREES_A_PIXEL = 0.3
_ZOOM_A_NOTCH = 0.8
_Key = Qt.Key
# Flight to the right, up and forwards; then turning across and up.
_HELD_KEYS: dict[int, tuple[int, ...]] = {
    _Key.Key_D: (1, 0, 0, 0, 0),
    _Key.Key_A: (-1, 0, 0, 0, 0),
    _Key.Key_E: (0, 1, 0, 0, 0),
    _Key.Key_Q: (0, -1, 0, 0, 0),
    _Key.Key_W: (0, 0, 1, 0, 0),
    _Key.Key_S: (0, 0, -1, 0, 0),
    _Key.Key_Right: (0, 0, 0, 1, 0),
    _Key.Key_Left: (0, 0, 0, -1, 0),
    _Key.Key_Up: (0, 0, 0, 0, 1),
    _Key.Key_Down: (0, 0, 0, 0, -1),
}


class Steering(QObject):
    def __init__(self, stage: Stage) -> None:
        super().__init__(stage)
        self._stage, self._camera = stage, stage.camera
        self._held: set[int] = set()
        self._stepped = 0.0
        self._timer = QTimer(self, interval=TICK_MS)
        self._timer.timeout.connect(self._step)

    def orbit(self, by: QPointF) -> None:
        self._camera.jump(self._camera.pose.turned(-by.x() * _DEGREES_A_PIXEL, by.y() * _DEGREES_A_PIXEL))

    def pan(self, by: QPointF) -> None:
        pose = self._camera.pose
        shift = np.array([-by.x(), by.y(), 0]) @ pose.axes * pose.distance / self._stage.lens.focal
        self._camera.jump(pose.moved(pose.centre + shift))

    def zoom(self, factor: float, at: QPointF | None = None) -> None:
        """Towards the memory under the pointer, if there is one. Below 1 is closer."""
        sight, towards = self._stage.sight, None
        lens = replace(sight.lens, pose=self._camera.destination)
        if at is not None:
            row = sight.pick(at.x(), at.y())
            towards = (
                lens.unproject(at.x(), at.y(), lens.pose.distance) if row is None else sight.positions[row]
            )
        self._camera.nudge(viewpoints.zoomed(lens, factor, towards))

    def scroll(self, event: QWheelEvent) -> None:
        """On a trackpad, two fingers sideways orbit, and with Shift they pan."""
        notches = QPointF(event.angleDelta()) / 120
        pixels = notches * 40 if event.pixelDelta().isNull() else QPointF(event.pixelDelta())
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.pan(pixels)
        elif abs(notches.x()) > abs(notches.y()):
            self.orbit(QPointF(pixels.x(), 0))
        elif notches.y():
            self.zoom(_ZOOM_A_NOTCH ** notches.y(), event.position())

    def press(self, key: int) -> bool:
        """Whether the key steers."""
        if key not in _HELD_KEYS:
            return False
        self._held.add(key)
        if not self._timer.isActive():
            self._stepped = time.monotonic() - 0.03  # so that a tap moves too
            self._timer.start()
            self._step()
        return True

    def release(self, key: int | None = None) -> None:
        """That key, or all."""
        self._held = set() if key is None else self._held - {key}
        if not self._held:
            self._timer.stop()

    def _step(self) -> None:
        now = time.monotonic()
        way = np.sum([_HELD_KEYS[key] for key in self._held], 0) * min(now - self._stepped, 0.15)
        self._stepped = now
        pose = viewpoints.flown(self._camera.pose, way[:3], self._stage.display.scene.close)
        self._camera.jump(pose.turned(*(way[3:] * 75).tolist()))

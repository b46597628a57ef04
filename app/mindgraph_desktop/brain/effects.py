"""What moves by itself for a moment: flares on new and recalled memories, and glides to new places."""

import time
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from mindgraph_desktop.brain.lens import Floats, Rows, ramp
from mindgraph_desktop.brain.scene import Scene

_FLARE_SECONDS, _GLIDE_SECONDS = 1.8, 0.9
_MOST_FLARES = 80
_TICK_MS = 33


@dataclass(frozen=True, slots=True)
class Flare:
    ids: list[str]
    began: float
    is_recall: bool

    @property
    def age(self) -> float:
        """From 0 to 1."""
        return min((time.monotonic() - self.began) / _FLARE_SECONDS, 1)


class Effects(QObject):
    flared = Signal()
    glided = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.flares: list[Flare] = []
        self.positions = self._goal = Scene.empty().positions
        self._glide: tuple[Floats, float] | None = None  # from where, and since when
        self._lent: dict[str, Floats] = {}
        self._timer = QTimer(self, interval=_TICK_MS)
        self._timer.timeout.connect(self._advance)

    @property
    def is_running(self) -> bool:
        return self._timer.isActive()

    def arrive(self, scene: Scene, before: Scene) -> None:
        was = scene.rows_in(before)
        known = was >= 0
        start = scene.positions
        if before.count:
            start = np.where(known, self.positions.T.take(was, 1), start.T).T
        self._glide_from(start, scene)
        # The first scene after opening is not news, unless it is the first few memories ever.
        if before.count or scene.count <= _MOST_FLARES:
            self.flare(scene, scene.by_lot[~known[scene.by_lot]], is_recall=False)

    def lend(self, scene: Scene, places: dict[str, Floats]) -> None:
        """Show these memories away from home, and send any others back."""
        self._lent = places
        self._glide_from(self.positions, scene)

    def _glide_from(self, start: Floats, scene: Scene) -> None:
        self._goal = scene.positions.copy(order="F")  # by column, as the lens reads them
        for memory, place in self._lent.items():
            if (row := scene.row_of(memory)) is not None:
                self._goal[row] = place
        self.positions, self._glide = start, None
        if not np.array_equal(start, self._goal):
            self._glide = (start, time.monotonic())
            self._timer.start()

    def flare(self, scene: Scene, rows: Rows, *, is_recall: bool) -> None:
        if len(rows):
            ids = [scene.ids[row] for row in rows[:_MOST_FLARES]]
            self.flares = [*self.flares[-3:], Flare(ids, time.monotonic(), is_recall)]
            self._timer.start()

    def _advance(self) -> None:
        self.flares = [flare for flare in self.flares if flare.age < 1]
        if self._glide:
            start, began = self._glide
            part = ramp(time.monotonic() - began, 0, _GLIDE_SECONDS)
            self.positions = start + (self._goal - start) * part
            if part == 1:
                self.positions, self._glide = self._goal, None
            self.glided.emit()
        if not (self.flares or self._glide):
            self._timer.stop()
        self.flared.emit()

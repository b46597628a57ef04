"""The camera: its pose, its eased flights, and the places it has been."""

import math
import time
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QObject, Qt, QTimer, Signal

from mindgraph_desktop.brain.lens import HOME, Pose, ramp

TICK_MS = 16
_FLIGHT_SECONDS, _NUDGE_SECONDS = 0.95, 0.16
_HISTORY = 100


@dataclass(frozen=True, slots=True)
class _Flight:
    start: Pose
    end: Pose
    began: float
    seconds: float

    def pose_at(self, part: float) -> Pose:
        start, end = self.start, self.end
        # A nudge follows the hand, so it begins at speed.
        eased = ramp(part, 0, 1) if self.seconds > _NUDGE_SECONDS else 1 - (1 - part) ** 2
        distance = start.distance * (end.distance / start.distance) ** eased
        # The ground is covered while the eye is far, so that the goal crosses the screen evenly.
        if end.distance < start.distance:
            covered = 1 - (1 - eased) * distance / start.distance
        else:
            covered = eased * distance / end.distance
        way = np.subtract(end.centre, start.centre)
        hop = max(0.8 * float(np.linalg.norm(way)) - max(start.distance, end.distance), 0)
        turn = (end.azimuth - start.azimuth + 180) % 360 - 180
        return start.moved(start.centre + way * covered, distance + hop * math.sin(math.pi * eased)).turned(
            turn * eased, (end.elevation - start.elevation) * eased
        )


class Camera(QObject):
    changed = Signal()
    departed = Signal()  # on a flight to `destination`

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.pose = HOME
        self._flight: _Flight | None = None
        self._behind: list[Pose] = []
        self._ahead: list[Pose] = []
        self._timer = QTimer(self, interval=TICK_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._advance)

    @property
    def is_flying(self) -> bool:
        return self._flight is not None

    @property
    def destination(self) -> Pose:
        return self._flight.end if self._flight else self.pose

    def jump(self, pose: Pose) -> None:
        self._flight = None
        self._timer.stop()
        self._show(pose)

    def nudge(self, pose: Pose) -> None:
        """A short glide that is not remembered."""
        self._fly(pose, _NUDGE_SECONDS)

    def visit(self, pose: Pose) -> None:
        """A flight that `go_back` returns from."""
        if pose != self.destination:
            self._behind = [*self._behind[-_HISTORY:], self.destination]
            self._ahead = []
            self._fly(pose, _FLIGHT_SECONDS)

    def go_back(self) -> None:
        self._retrace(self._behind, self._ahead)

    def go_forward(self) -> None:
        self._retrace(self._ahead, self._behind)

    def _retrace(self, towards: list[Pose], away: list[Pose]) -> None:
        if towards:
            away.append(self.destination)
            self._fly(towards.pop(), _FLIGHT_SECONDS)

    def _fly(self, pose: Pose, seconds: float) -> None:
        self._flight = _Flight(self.pose, pose, time.monotonic(), seconds)
        if not self._timer.isActive():
            self._timer.start()
        self.departed.emit()

    def _advance(self) -> None:
        if flight := self._flight:
            part = (time.monotonic() - flight.began) / flight.seconds
            if part >= 1:
                self.jump(flight.end)
            else:
                self._show(flight.pose_at(part))

    def _show(self, pose: Pose) -> None:
        if pose != self.pose:
            self.pose = pose
            self.changed.emit()

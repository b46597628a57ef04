"""Makes the picture: only when something changed, and the full look in short turns."""

import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QImage

from mindgraph_desktop.brain import shell
from mindgraph_desktop.brain.lens import Lens
from mindgraph_desktop.brain.render.pace import Pace
from mindgraph_desktop.brain.stage import Stage

if TYPE_CHECKING:
    from mindgraph_desktop.brain.render.workshop import Workshop

_REST_MS = 140  # of stillness before the full drawing begins
_TURN_SECONDS = 0.012


class Canvas(QObject):
    changed = Signal()  # `picture` would be another
    drawn = Signal()

    def __init__(self, stage: Stage) -> None:
        super().__init__(stage)
        self._stage = stage
        self._picture: QImage | None = None
        self._steps: Iterator[None] | None = None
        self._shown: tuple[Lens, int] | None = None
        self._moved_at = self._spent = 0.0
        self._turns, self._flushed = QTimer(self, singleShot=True), QTimer(self, singleShot=True)
        self._turns.timeout.connect(self._take_turn)
        self._flushed.timeout.connect(self._time_frame)
        stage.changed.connect(self._outdate)
        threading.Thread(target=shell.mesh, args=("fine",), daemon=True).start()

    @property
    def is_finished(self) -> bool:
        """Whether the picture has the full look of the present moment."""
        return self._picture is not None and not self._workshop.unfinished()

    @property
    def pace(self) -> Pace:
        return self._workshop.pace

    def picture(self) -> QImage:
        now = (self._stage.lens, self._stage.epoch)
        if self._picture is not None and now == self._shown:
            return self._picture
        workshop = self._resume()
        if now != self._shown:
            self._shown, self._moved_at, self._steps = now, time.perf_counter(), None
            self._turns.start(_REST_MS)
            self._flushed.start(0)
        if workshop.pace.is_full:
            self._finish()
        self._picture = picture = workshop.frame(now[0])
        if not self._workshop.unfinished():
            self._turns.stop()
        elif not self._turns.isActive():
            self._turns.start(0)
        self.drawn.emit()
        return picture

    def finish(self) -> None:
        """Draw the full look now, however long it takes."""
        self._resume()
        self._finish()
        self._outdate()

    def portrait(self, lens: Lens) -> QImage:
        return self._resume().glass.portrait(lens)

    @cached_property
    def _workshop(self) -> "Workshop":
        # Importing PyOpenGL and pyqtgraph takes as long as all else that comes before the window.
        from mindgraph_desktop.brain.render.workshop import Workshop

        workshop = Workshop(self._stage)
        self.destroyed.connect(workshop.view.deleteLater)
        return workshop

    def _resume(self) -> "Workshop":
        self._workshop.view.makeCurrent()
        return self._workshop

    def _outdate(self) -> None:
        self._picture = None
        self.changed.emit()

    def _refine(self) -> Iterator[None]:
        unfinished = self._workshop.unfinished()
        self._spent = 0
        for layer in unfinished:
            yield from layer.refine()
        if len(unfinished) == len(self._workshop.layers) and self._spent:
            self.pace.note_full_drawing(self._spent)

    def _finish(self) -> None:
        self._steps = None
        for _ in self._refine():
            pass

    def _take_turn(self) -> None:
        if self._shown != (self._stage.lens, self._stage.epoch):
            return  # the next picture starts again
        self._resume()
        self._steps = self._steps or self._refine()
        until = time.perf_counter() + _TURN_SECONDS
        with suppress(StopIteration):
            while (began := time.perf_counter()) < until:
                next(self._steps)
                self._workshop.wait_until_drawn()
                self._spent += time.perf_counter() - began
            self._turns.start(1)
            return
        self._steps = None
        self._outdate()

    def _time_frame(self) -> None:
        self.pace.note_moving_frame(time.perf_counter() - self._moved_at)

"""Makes the picture: only when something changed, and the full look in short turns."""

import threading
import time
from contextlib import suppress
from functools import cached_property

from OpenGL import GL
from pyqtgraph.opengl import GLViewWidget
from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QImage

from mindgraph_desktop.brain import shell
from mindgraph_desktop.brain.lens import Lens
from mindgraph_desktop.brain.render.layers import GlassLayer, LightsLayer, Studio
from mindgraph_desktop.brain.render.pace import Pace
from mindgraph_desktop.brain.render.tools import Steps
from mindgraph_desktop.brain.stage import Stage

_SOFTWARE = (b"llvmpipe", b"softpipe", b"swiftshader", b"software", b"basic render")
_REST_MS = 140  # of stillness before the full drawing begins
_TURN_SECONDS = 0.012


class Canvas(QObject):
    """Its GLViewWidget is never shown, and each frame is read back.

    A window that holds an OpenGL widget is composed with OpenGL as a whole. Without a GPU that adds
    25 ms to every frame, and to every blink of a cursor elsewhere in the window.
    """

    changed = Signal()  # `picture` would be another
    drawn = Signal()

    def __init__(self, stage: Stage) -> None:
        super().__init__(stage)
        self._stage = stage
        self._gl = GLViewWidget()
        self._picture: QImage | None = None
        self._steps: Steps | None = None
        self._shown: tuple[Lens, int] | None = None
        self._moved_at = self._spent = 0.0
        self._turns, self._flushed = QTimer(self, singleShot=True), QTimer(self, singleShot=True)
        self._turns.timeout.connect(self._take_turn)
        self._flushed.timeout.connect(self._time_frame)
        self.destroyed.connect(self._gl.deleteLater)
        stage.changed.connect(self._outdate)
        threading.Thread(target=shell.mesh, args=("fine",), daemon=True).start()

    @property
    def is_finished(self) -> bool:
        """Whether the picture has the full look of the present moment."""
        return self._picture is not None and not self._unfinished()

    @property
    def pace(self) -> Pace:
        return self._studio.pace

    def picture(self) -> QImage:
        now = (self._stage.lens, self._stage.epoch)
        if self._picture is not None and now == self._shown:
            return self._picture
        studio = self._resume()
        if now != self._shown:
            self._shown, self._moved_at, self._steps = now, time.perf_counter(), None
            self._turns.start(_REST_MS)
            self._flushed.start(0)
        if studio.pace.is_full:
            self._finish()
        studio.screen.fit(now[0].device_size)
        studio.screen.resume()
        self._gl.paintGL()
        self._picture = picture = studio.screen.image()
        picture.setDevicePixelRatio(now[0].pixel_ratio)
        if not self._unfinished():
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
        self._resume()
        glass: GlassLayer = self._gl.items[0]
        return glass.portrait(lens)

    @cached_property
    def _studio(self) -> Studio:
        self._gl.resize(1, 1)
        self._gl.grabFramebuffer()  # gives a hidden widget its context
        self._gl.makeCurrent()
        renderer = GL.glGetString(GL.GL_RENDERER).lower()
        studio = Studio(self._stage, Pace(has_gpu=not any(name in renderer for name in _SOFTWARE)))
        self._gl.addItem(GlassLayer(studio))
        self._gl.addItem(LightsLayer(studio))
        return studio

    def _resume(self) -> Studio:
        studio = self._studio
        self._gl.makeCurrent()
        return studio

    def _outdate(self) -> None:
        self._picture = None
        self.changed.emit()

    def _unfinished(self) -> list[GlassLayer | LightsLayer]:
        return [layer for layer in self._gl.items if not layer.is_finished]

    def _refine(self) -> Steps:
        unfinished = self._unfinished()
        self._spent = 0
        for layer in unfinished:
            yield from layer.refine()
        if len(unfinished) == len(self._gl.items) and self._spent:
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
                GL.glFinish()
                self._spent += time.perf_counter() - began
            self._turns.start(1)
            return
        self._steps = None
        self._outdate()

    def _time_frame(self) -> None:
        self.pace.note_moving_frame(time.perf_counter() - self._moved_at)

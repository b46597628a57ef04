"""The OpenGL widget. It paints only when something changed, and finishes the picture in short turns."""

import threading
import time
from contextlib import suppress

from OpenGL import GL
from pyqtgraph.opengl import GLViewWidget
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from mindgraph_desktop.brain import shell
from mindgraph_desktop.brain.lens import Lens
from mindgraph_desktop.brain.render.layers import GlassLayer, LightsLayer, Studio
from mindgraph_desktop.brain.render.pace import Pace
from mindgraph_desktop.brain.render.tools import Steps, draw_into
from mindgraph_desktop.brain.stage import Stage

_SOFTWARE = (b"llvmpipe", b"softpipe", b"swiftshader", b"software", b"basic render")
_REST_MS = 140  # of stillness before the full drawing begins
_TURN_SECONDS = 0.012


class Canvas(GLViewWidget):
    def __init__(self, stage: Stage, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._stage = stage
        self._steps: Steps | None = None
        self._painted: tuple[Lens, int] | None = None
        self._moving_since: float | None = None
        self._spent = 0.0
        self._turns = QTimer(self, singleShot=True)
        self._turns.timeout.connect(self._take_turn)
        self.frameSwapped.connect(self._time_frame)
        stage.changed.connect(self.update)
        threading.Thread(target=shell.mesh, args=("fine",), daemon=True).start()

    @property
    def is_finished(self) -> bool:
        """Whether the full look of the present moment has been drawn."""
        return bool(self.items) and all(layer.is_finished for layer in self.items)

    def finished_picture(self) -> QImage:
        if not self.items:
            self.grabFramebuffer()  # makes the context of a widget that was never shown
        self.makeCurrent()
        self._finish()
        picture: QImage = self.grabFramebuffer()
        return picture

    def portrait(self, lens: Lens) -> QImage:
        self.makeCurrent()
        return self._glass.portrait(lens)

    def initializeGL(self) -> None:
        self.clear()  # Qt gives a widget a new context when it moves to another window
        super().initializeGL()
        renderer = GL.glGetString(GL.GL_RENDERER).lower()
        self._pace = Pace(has_gpu=not any(name in renderer for name in _SOFTWARE))
        studio = Studio(self._stage, self._pace, self._draw_on_screen)
        self._glass, self._steps = GlassLayer(studio), None
        for depth, layer in enumerate((self._glass, LightsLayer(studio))):
            layer.setDepthValue(depth)
            self.addItem(layer)

    def paintGL(self) -> None:
        now = (self._stage.lens, self._stage.epoch)
        if now != self._painted:
            self._painted, self._moving_since, self._steps = now, time.perf_counter(), None
            self._turns.start(_REST_MS)
        if self._pace.is_full:
            self._finish()
        super().paintGL()
        if self.is_finished:
            self._turns.stop()
        elif not self._turns.isActive():
            self._turns.start(0)

    def _draw_on_screen(self) -> None:
        draw_into(self.defaultFramebufferObject(), self._stage.lens.device_size)

    def _refine(self) -> Steps:
        unfinished = [layer for layer in self.items if not layer.is_finished]
        self._spent = 0
        for layer in unfinished:
            yield from layer.refine()
        if len(unfinished) == len(self.items) and not self._pace.is_full and self._spent:
            self._pace.note_full_drawing(self._spent)

    def _finish(self) -> None:
        self._steps = None
        for _ in self._refine():
            pass

    def _take_turn(self) -> None:
        if not self.isVisible() or self._painted != (self._stage.lens, self._stage.epoch):
            return  # the next paint starts again
        self.makeCurrent()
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
        self.update()

    def _time_frame(self) -> None:
        if self._moving_since is not None:
            self._pace.note_moving_frame(time.perf_counter() - self._moving_since)
            self._moving_since = None

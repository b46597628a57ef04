"""The OpenGL side of the canvas: a hidden pyqtgraph view and its two layers."""

from OpenGL import GL
from pyqtgraph.opengl import GLViewWidget
from PySide6.QtGui import QImage

from mindgraph_desktop.brain.lens import Lens
from mindgraph_desktop.brain.render.layers import GlassLayer, LightsLayer, Studio
from mindgraph_desktop.brain.render.pace import Pace
from mindgraph_desktop.brain.stage import Stage

_SOFTWARE = (b"llvmpipe", b"softpipe", b"swiftshader", b"software", b"basic render")


class Workshop:
    """Its GLViewWidget is never shown, and each frame is read back.

    A window that holds an OpenGL widget is composed with OpenGL as a whole. Without a GPU that adds
    25 ms to every frame, and to every blink of a cursor elsewhere in the window.
    """

    def __init__(self, stage: Stage) -> None:
        self.view = GLViewWidget()
        self.view.resize(1, 1)
        self.view.grabFramebuffer()  # gives a hidden widget its context
        self.view.makeCurrent()
        renderer = GL.glGetString(GL.GL_RENDERER).lower()
        self.pace = Pace(has_gpu=not any(name in renderer for name in _SOFTWARE))
        self._studio = Studio(stage, self.pace)
        self.glass = GlassLayer(self._studio)
        self.layers = (self.glass, LightsLayer(self._studio))
        for layer in self.layers:
            self.view.addItem(layer)

    def unfinished(self) -> list[GlassLayer | LightsLayer]:
        return [layer for layer in self.layers if not layer.is_finished]

    def frame(self, lens: Lens) -> QImage:
        screen = self._studio.screen
        screen.fit(lens.device_size)
        screen.resume()
        self.view.paintGL()
        picture = screen.image()
        picture.setDevicePixelRatio(lens.pixel_ratio)
        return picture

    def wait_until_drawn(self) -> None:
        GL.glFinish()

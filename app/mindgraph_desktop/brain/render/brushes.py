"""The draw calls. They draw into whatever is bound."""

import ctypes

import numpy as np
from OpenGL import GL

from mindgraph_desktop.brain import shell
from mindgraph_desktop.brain.appearance import TINT_BOX
from mindgraph_desktop.brain.lens import Floats, Lens
from mindgraph_desktop.brain.render import shaders
from mindgraph_desktop.brain.render.tools import Geometry, Program, Sheet, Volume, add_light

_LIGHT = np.array((-0.45, 0.85, -0.3)) / 1.007  # from the upper left, in the screen's axes


class ShellBrush:
    """Only the nearest surface shows: the outer one, or from within the far wall."""

    def __init__(self, *, is_draft: bool) -> None:
        self._mesh = mesh = shell.mesh("coarse" if is_draft else "fine")
        self._program = Program(shaders.SHELL_VERTEX, shaders.SHELL_FRAGMENT, is_draft=is_draft)
        self._geometry = Geometry()
        self._geometry.load(0, np.pad(mesh.points, ((0, 0), (0, 1))), [4])
        self._geometry.load(1, np.hstack([mesh.normals, mesh.outward]), [4, 4])
        self._geometry.load_faces(mesh.faces)
        self._tints, self._relief = Volume(), Volume()
        self._tint: Floats | None = None
        if is_draft:
            relief, (corner, size) = shell.relief()
            self._relief.load(relief)
            self._program.use(reliefCorner=corner, reliefSize=size)
        self._program.use(tints=0, relief=1, units=mesh.units, tintCorner=TINT_BOX[0], tintSize=TINT_BOX[1])

    def faces(self, lens: Lens) -> range:
        return range(self._mesh.vault_faces if lens.pose.is_inside else len(self._mesh.faces))

    def draw(self, lens: Lens, tint: Floats, faces: range) -> None:
        if tint is not self._tint:
            self._tint = tint
            self._tints.load((tint * 255).astype(np.uint8))
        pose = lens.pose
        self._program.use(
            matrix=lens.matrix(), eye=pose.eye, light=_LIGHT @ pose.axes, inside=float(pose.inside)
        )
        self._tints.bind(0)
        self._relief.bind(1)
        self._geometry.bind()
        GL.glDisable(GL.GL_BLEND)
        GL.glEnable(GL.GL_DEPTH_TEST)
        GL.glEnable(GL.GL_CULL_FACE)
        GL.glCullFace(GL.GL_FRONT if pose.is_inside else GL.GL_BACK)
        GL.glDrawElements(
            GL.GL_TRIANGLES, 3 * len(faces), GL.GL_UNSIGNED_INT, ctypes.c_void_p(12 * faces.start)
        )
        GL.glDisable(GL.GL_CULL_FACE)
        GL.glDisable(GL.GL_DEPTH_TEST)


class Brushes:
    def __init__(self) -> None:
        self._lines = Program(shaders.LINE_VERTEX, shaders.LINE_FRAGMENT)
        self._quads = Program(shaders.SPRITE_VERTEX, shaders.SPRITE_FRAGMENT)
        self._points = Program(shaders.SPRITE_VERTEX, shaders.SPRITE_FRAGMENT, is_draft=True)
        self._sky = Program(shaders.SCREEN_VERTEX, shaders.SKY_FRAGMENT)
        self._glass = Program(shaders.SCREEN_VERTEX, shaders.GLASS_FRAGMENT)
        self._copy = Program(shaders.SCREEN_VERTEX, shaders.COPY_FRAGMENT)
        self._screen, self._stream = Geometry(), Geometry()

    def lines(self, lens: Lens, ends: Floats) -> None:
        if len(ends):
            self._lines.use(size=(lens.width, lens.height))
            self._stream.load(0, ends, (2, 3))
            add_light()
            GL.glDrawArrays(GL.GL_LINES, 0, len(ends))

    def sprites(self, lens: Lens, sprites: Floats, *, is_draft: bool = False) -> None:
        if not len(sprites):
            return
        program = self._points if is_draft else self._quads
        program.use(size=(lens.width, lens.height), pixelRatio=float(lens.pixel_ratio))
        self._stream.load(0, sprites, (4, 4), per_instance=not is_draft)
        add_light()
        if is_draft:
            GL.glEnable(GL.GL_PROGRAM_POINT_SIZE)
            GL.glDrawArrays(GL.GL_POINTS, 0, len(sprites))
        else:
            GL.glDrawArraysInstanced(GL.GL_TRIANGLE_STRIP, 0, 4, len(sprites))

    def sky(self) -> None:
        self._sky.use()
        GL.glDisable(GL.GL_BLEND)
        self._cover()

    def glass(self, sky: Sheet, shell: Sheet, strength: float, clearing: float) -> None:
        """The shell over the sky. `clearing` thins it in the middle of the picture."""
        self._glass.use(sky=0, shell=1, strength=float(strength), clearing=float(clearing))
        sky.bind(0)
        shell.bind(1)
        GL.glDisable(GL.GL_BLEND)
        self._cover()

    def copy(self, sheet: Sheet) -> None:
        self._copy.use(picture=0)
        sheet.bind(0)
        GL.glDisable(GL.GL_BLEND)
        self._cover()

    def light_from(self, sheet: Sheet) -> None:
        self._copy.use(picture=0)
        sheet.bind(0)
        add_light()
        self._cover()

    def _cover(self) -> None:
        self._screen.bind()
        GL.glDrawArrays(GL.GL_TRIANGLE_STRIP, 0, 4)

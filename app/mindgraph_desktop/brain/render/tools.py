"""Thin helpers over OpenGL. All need the canvas's context to be current."""

import ctypes
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from OpenGL import GL
from PySide6.QtCore import QRect
from PySide6.QtGui import QImage
from PySide6.QtOpenGL import (
    QOpenGLBuffer,
    QOpenGLFramebufferObject,
    QOpenGLFramebufferObjectFormat,
    QOpenGLShader,
    QOpenGLShaderProgram,
)

Steps = Iterator[None]  # drawing that can pause; each step sets up all the state that it needs

_TYPES = {"float32": GL.GL_FLOAT, "int16": GL.GL_SHORT, "int8": GL.GL_BYTE}
_STRIP_PIXELS = 250_000


class Program:
    def __init__(self, vertex: str, fragment: str, *, is_draft: bool = False) -> None:
        head = "#version 330 core\n" + "#define DRAFT\n" * is_draft
        self._program = program = QOpenGLShaderProgram()
        program.addShaderFromSourceCode(QOpenGLShader.ShaderTypeBit.Vertex, head + vertex)
        program.addShaderFromSourceCode(QOpenGLShader.ShaderTypeBit.Fragment, head + fragment)
        if not program.link():
            raise RuntimeError(program.log())

    def use(self, **uniforms: Any) -> None:
        """An int names a texture unit. All else is floats."""
        self._program.bind()
        for name, value in uniforms.items():
            location = self._program.uniformLocation(name)
            numbers = np.asarray(value, "f4")
            if isinstance(value, int):
                GL.glUniform1i(location, value)
            elif numbers.ndim == 2:
                GL.glUniformMatrix4fv(location, 1, True, numbers.data)
            else:
                (GL.glUniform1f, GL.glUniform2f, GL.glUniform3f)[numbers.size - 1](location, *numbers.flat)


class Geometry:
    """A vertex array and its buffers."""

    def __init__(self) -> None:
        self._array = GL.glGenVertexArrays(1)  # goes with the context
        self._buffers: dict[int | None, QOpenGLBuffer] = {}

    def bind(self) -> None:
        GL.glBindVertexArray(self._array)

    def load(
        self, first: int, rows: NDArray[Any], widths: Sequence[int], *, per_instance: bool = False
    ) -> None:
        """Each row holds attributes of these widths, numbered from `first`. Bytes stand for -1 to 1."""
        self._fill(first, GL.GL_ARRAY_BUFFER, rows)
        stride, offset = sum(widths) * rows.itemsize, 0
        for location, width in enumerate(widths, first):
            GL.glEnableVertexAttribArray(location)
            start = ctypes.c_void_p(offset * rows.itemsize)
            GL.glVertexAttribPointer(
                location, width, _TYPES[rows.dtype.name], rows.itemsize == 1, stride, start
            )
            GL.glVertexAttribDivisor(location, int(per_instance))
            offset += width

    def load_faces(self, faces: NDArray[np.int32]) -> None:
        self._fill(None, GL.GL_ELEMENT_ARRAY_BUFFER, faces)

    def _fill(self, slot: int | None, target: int, rows: NDArray[Any]) -> None:
        self.bind()
        if slot not in self._buffers:
            self._buffers[slot] = QOpenGLBuffer()
            self._buffers[slot].create()
        GL.glBindBuffer(target, self._buffers[slot].bufferId())
        GL.glBufferData(target, rows.nbytes, np.ascontiguousarray(rows), GL.GL_DYNAMIC_DRAW)


class Volume:
    """A 3D texture from an array of (z, y, x, 4) bytes."""

    def __init__(self) -> None:
        self._texture = GL.glGenTextures(1)

    def load(self, values: NDArray[np.int8] | NDArray[np.uint8]) -> None:
        self.bind(0)
        inner, given = (
            (GL.GL_RGBA8_SNORM, GL.GL_BYTE) if values.dtype == "i1" else (GL.GL_RGBA8, GL.GL_UNSIGNED_BYTE)
        )
        data = np.ascontiguousarray(values)
        depth, height, width, _ = values.shape
        GL.glTexImage3D(GL.GL_TEXTURE_3D, 0, inner, width, height, depth, 0, GL.GL_RGBA, given, data.data)
        _smooth(GL.GL_TEXTURE_3D)

    def bind(self, unit: int) -> None:
        GL.glActiveTexture(GL.GL_TEXTURE0 + unit)
        GL.glBindTexture(GL.GL_TEXTURE_3D, self._texture)
        GL.glActiveTexture(GL.GL_TEXTURE0)


class Sheet:
    """A picture to draw into, made again whenever another size is asked for."""

    def __init__(self, *, has_depth: bool = False, is_deep: bool = False) -> None:
        self._format = QOpenGLFramebufferObjectFormat()
        if has_depth:
            self._format.setAttachment(QOpenGLFramebufferObject.Attachment.Depth)
        if is_deep:  # faint hazes would band in 8 bits
            self._format.setInternalTextureFormat(GL.GL_RGBA16)
        self._made: tuple[tuple[int, int], int] | None = None
        self.buffer: QOpenGLFramebufferObject

    def begin(self, size: tuple[int, int], samples: int = 0) -> None:
        """Draw here from now on, starting from black."""
        self.fit(size, samples)
        self.resume()
        GL.glClearColor(0, 0, 0, 1)
        GL.glClear(GL.GL_COLOR_BUFFER_BIT | GL.GL_DEPTH_BUFFER_BIT)

    def fit(self, size: tuple[int, int], samples: int = 0) -> None:
        if self._made != (size, samples):
            self._made = (size, samples)
            self._format.setSamples(samples)
            self.buffer = QOpenGLFramebufferObject(*size, self._format)
            if not self.buffer.format().samples():
                self.bind(0)
                _smooth(GL.GL_TEXTURE_2D)

    @property
    def size(self) -> tuple[int, int]:
        return self.buffer.width(), self.buffer.height()

    def resume(self) -> None:
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self.buffer.handle())
        GL.glViewport(0, 0, *self.size)

    def bind(self, unit: int) -> None:
        GL.glActiveTexture(GL.GL_TEXTURE0 + unit)
        GL.glBindTexture(GL.GL_TEXTURE_2D, self.buffer.texture())
        GL.glActiveTexture(GL.GL_TEXTURE0)

    def image(self) -> QImage:
        image = QImage(*self.size, QImage.Format.Format_RGBX8888)
        self.resume()
        GL.glReadPixels(0, 0, *self.size, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, image.bits())
        image.flip()
        return image

    def copy_to(self, other: "Sheet") -> Steps:
        width, height = self.size
        other.fit((width, height))
        rows = _STRIP_PIXELS // width + 1
        for top in range(0, height, rows):
            strip = QRect(0, top, width, min(rows, height - top))
            QOpenGLFramebufferObject.blitFramebuffer(other.buffer, strip, self.buffer, strip)
            yield


def add_light() -> None:
    GL.glEnable(GL.GL_BLEND)
    GL.glBlendFuncSeparate(GL.GL_ONE, GL.GL_ONE_MINUS_SRC_COLOR, GL.GL_ZERO, GL.GL_ONE)


def _smooth(target: int) -> None:
    for name in (GL.GL_TEXTURE_MIN_FILTER, GL.GL_TEXTURE_MAG_FILTER):
        GL.glTexParameteri(target, name, GL.GL_LINEAR)
    for name in (GL.GL_TEXTURE_WRAP_S, GL.GL_TEXTURE_WRAP_T, GL.GL_TEXTURE_WRAP_R):
        GL.glTexParameteri(target, name, GL.GL_CLAMP_TO_EDGE)

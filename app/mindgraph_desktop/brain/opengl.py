"""Asking for OpenGL, and finding out whether there is any."""

from PySide6.QtCore import QCoreApplication, Qt
from PySide6.QtGui import QGuiApplication, QOffscreenSurface, QOpenGLContext, QSurfaceFormat

_VERSION = (3, 3)


def prepare_opengl() -> None:
    """Call before the QApplication is made."""
    surface = QSurfaceFormat()
    surface.setVersion(*_VERSION)
    surface.setProfile(QSurfaceFormat.OpenGLContextProfile.CoreProfile)
    QSurfaceFormat.setDefaultFormat(surface)
    if QCoreApplication.instance() is None:
        QCoreApplication.setAttribute(Qt.ApplicationAttribute.AA_ShareOpenGLContexts)


def opengl_available() -> bool:
    """Whether a BrainView can draw here. Call after the QApplication is made."""
    if QGuiApplication.platformName() in ("offscreen", "minimal"):
        return False
    context, surface = QOpenGLContext(), QOffscreenSurface()
    surface.create()
    if not (context.create() and context.makeCurrent(surface)):
        return False
    context.doneCurrent()
    given = context.format()
    return not context.isOpenGLES() and (given.majorVersion(), given.minorVersion()) >= _VERSION

"""Starting Qt, and keeping one window per profile."""

import hashlib
import os
import signal
import sys

from PySide6.QtCore import QMessageLogContext, QObject, QSettings, Qt, QtMsgType, qInstallMessageHandler
from PySide6.QtNetwork import QLocalServer, QLocalSocket
from PySide6.QtWidgets import QApplication

from mindgraph.model.places import Profile
from mindgraph_desktop.brain import prepare_opengl
from mindgraph_desktop.look.theme import apply_theme
from mindgraph_desktop.window import Window

_KNOCK_MILLISECONDS = 500


def launch(profile: Profile) -> int:
    application = start_qt()
    windows = Windows(application)
    if windows.open(profile) is None:
        return 0
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's own handler never runs inside Qt's loop
    return application.exec()


def start_qt() -> QApplication:
    prepare_opengl()
    # Or Qt's own file dialog would write down, in the clear, the folders that were visited.
    QSettings.setPath(QSettings.Format.NativeFormat, QSettings.Scope.UserScope, os.devnull)
    handler = qInstallMessageHandler(_leave_if_fatal)
    application = QApplication(["mindgraph"])
    qInstallMessageHandler(handler)
    application.setApplicationName("MindGraph")
    application.setDesktopFileName("mindgraph")
    apply_theme(application)
    return application


def _leave_if_fatal(kind: QtMsgType, context: QMessageLogContext, message: str) -> None:
    # Qt aborts once this returns, and no exception can pass through it.
    if kind == QtMsgType.QtFatalMsg:
        remedy = "check DISPLAY, and that libxcb-cursor0 and libxkbcommon-x11-0 are installed"
        print(f"Error: the window cannot open on this display: {remedy}", file=sys.stderr, flush=True)
        os._exit(1)


class Windows(QObject):
    """Choosing another profile opens its window in place of the present one."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.current: Window | None = None

    def open(self, profile: Profile) -> Window | None:
        """None if the profile has a window already, which is then brought to the front."""
        name = "mindgraph-" + hashlib.sha256(os.fsencode(profile.folder)).hexdigest()[:16]
        knock = QLocalSocket()
        knock.connectToServer(name)
        if knock.waitForConnected(_KNOCK_MILLISECONDS):
            return None
        previous = self.current
        if previous:
            previous.save_geometry()
        window = self.current = Window(profile)
        window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        window.state.profile_wanted.connect(self.open)
        _answer_knocks(window, name)
        window.closed.connect(self._forget)
        window.show()
        if previous:
            previous.close()
        return window

    def _forget(self) -> None:
        if self.sender() is self.current:
            self.current = None


def _answer_knocks(window: Window, name: str) -> None:
    QLocalServer.removeServer(name)  # left by a crash
    door = QLocalServer(window)
    door.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
    door.listen(name)

    def answer() -> None:
        door.nextPendingConnection().deleteLater()
        window.come_forward()

    door.newConnection.connect(answer)
    window.closed.connect(door.close)

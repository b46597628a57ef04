"""The main window: drops, menus, the tray and its place on the screen."""

from PySide6.QtCore import QByteArray, QMimeData, QSettings, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDragLeaveEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QSystemTrayIcon

from mindgraph.client.demo import DEMO_PROFILE
from mindgraph.model.places import DEFAULT_PROFILE, Profile, config_folder
from mindgraph_desktop.look import theme
from mindgraph_desktop.look.text import Label
from mindgraph_desktop.menus import install_menus
from mindgraph_desktop.pages.welcome import drop_zone
from mindgraph_desktop.settings.dialog import Settings
from mindgraph_desktop.state import State
from mindgraph_desktop.tray import Tray
from mindgraph_desktop.workspace import Workspace

_FIRST_SIZE, _LEAST_SIZE = (1600, 1000), (1024, 620)
_TITLE_BAR = 32
_DROPPABLE = "Exports, transcripts, notes and whole folders. Nothing is stored twice."


class Window(QMainWindow):
    closed = Signal()

    def __init__(self, profile: Profile) -> None:
        super().__init__()
        self.setWindowTitle("MindGraph" if profile.name == DEFAULT_PROFILE else f"MindGraph ({profile.name})")
        # Scaled to 200%, a full HD screen has only 960 by 540 to give.
        self.setMinimumSize(
            QSize(*_LEAST_SIZE).boundedTo(self.screen().availableSize() - QSize(0, _TITLE_BAR))
        )
        self.setAcceptDrops(True)
        self.state = State(profile, self)
        self.workspace = Workspace(self, self.state)
        self.setCentralWidget(self.workspace)
        self.settings: Settings | None = None
        self._veil = drop_zone("Drop to import", Label(_DROPPABLE, colour=theme.SOFT, centred=True))
        self._veil.setParent(self)
        self._veil.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._veil.hide()
        self._tray = (
            Tray(self, self.state, self.come_forward) if QSystemTrayIcon.isSystemTrayAvailable() else None
        )
        install_menus(self, self.workspace, self.state)
        self._restore_geometry()

        self.state.settings_wanted.connect(self._open_settings)
        self.state.runner.start()
        if profile.name == DEMO_PROFILE:
            self.workspace.importing.open_demo()

    def come_forward(self) -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()

    def save_geometry(self) -> None:
        _preferences().setValue("geometry", self.saveGeometry())

    def closeEvent(self, event: QCloseEvent) -> None:
        """The owner goes on importing, watching and answering agents."""
        self.save_geometry()
        self.state.runner.close()
        if self.settings:
            self.settings.close()
        if self._tray:
            self._tray.hide()
        self.closed.emit()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _paths(event.mimeData()) and not self.state.is_lost:
            # After a move, the file manager may delete the file.
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            self._veil.setGeometry(self.rect().adjusted(14, 14, -14, -14))
            self._veil.show()
            self._veil.raise_()

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self._veil.hide()

    def dropEvent(self, event: QDropEvent) -> None:
        self._veil.hide()
        if paths := _paths(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            self.workspace.importing.start(paths)

    def _restore_geometry(self) -> None:
        saved = _preferences().value("geometry")
        if not (isinstance(saved, QByteArray) and self.restoreGeometry(saved)):
            self.resize(QSize(*_FIRST_SIZE).boundedTo(self.screen().availableSize() * 0.92))

    def _open_settings(self, section: str) -> None:
        self.settings = self.settings or Settings(self, self.state, self.workspace.edits)
        self.settings.open_at(section)


def _preferences() -> QSettings:
    """Stored in the clear, so nothing of the person's goes here."""
    return QSettings(str(config_folder() / "window.ini"), QSettings.Format.IniFormat)


def _paths(dragged: QMimeData) -> list[str]:
    return [url.toLocalFile() for url in dragged.urls() if url.isLocalFile()]

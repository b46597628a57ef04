"""The tray icon."""

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QMenu, QSystemTrayIcon, QWidget

from mindgraph_desktop.look.widgets import Act, add_item
from mindgraph_desktop.runner import call
from mindgraph_desktop.state import State
from mindgraph_desktop.wording import count, dotted


class Tray(QSystemTrayIcon):
    def __init__(self, window: QWidget, state: State, come_forward: Act) -> None:
        super().__init__(window.windowIcon(), window)
        self._state = state
        menu = QMenu(window)
        add_item(menu, "Show MindGraph", come_forward)
        add_item(menu, "Hide to the tray", window.hide)
        self._pause = menu.addAction("Pause capture")
        self._pause.setCheckable(True)
        self._pause.triggered.connect(
            lambda: state.runner.write(call("pause", paused=self._pause.isChecked()))
        )
        menu.addSeparator()
        add_item(menu, "Quit", QCoreApplication.quit)
        self.setContextMenu(menu)
        self.activated.connect(lambda reason: reason == self.ActivationReason.Trigger and come_forward())
        state.status_changed.connect(self._show_status)
        self.show()

    def _show_status(self) -> None:
        status = self._state.status
        is_paused = status["watching"]["paused"]
        self._pause.setChecked(is_paused)
        self.setToolTip(
            dotted("MindGraph", count(status["memories"], "memory"), "paused" if is_paused else None)
        )

"""Says why the brain is still empty, when a large one takes a while to arrive."""

from PySide6.QtCore import QObject, QTimer

from mindgraph_desktop.state import State
from mindgraph_desktop.views.notices import Notice, Notices
from mindgraph_desktop.wording import count

_PATIENCE = 700  # milliseconds


class LoadingNotice(QObject):
    def __init__(self, parent: QObject, state: State, notices: Notices) -> None:
        super().__init__(parent)
        self._state, self._notices = state, notices
        state.status_changed.connect(lambda: QTimer.singleShot(_PATIENCE, self, self._show))
        state.scene_changed.connect(lambda: notices.dismiss("loading"))

    def _show(self) -> None:
        if not self._state.has_scene and (memories := self._state.status["memories"]):
            title = f"Loading {count(memories, 'memory')}…"
            self._notices.show("loading", Notice("busy", title, "You can search meanwhile."))

"""The brain, kept in step with what the other views have chosen."""

from PySide6.QtCore import QTimer

from mindgraph.model.errors import MindGraphError
from mindgraph_desktop.brain import BrainView
from mindgraph_desktop.look.dialogs import choose_destination
from mindgraph_desktop.look.widgets import row
from mindgraph_desktop.pages.page import Page
from mindgraph_desktop.runner import Json, Lane, call
from mindgraph_desktop.state import State
from mindgraph_desktop.views.notices import Notice, Notices

_MOST_LABELS = 1000
_HEAT_PAUSE = 150  # milliseconds


class BrainPage(Page):
    title = "Brain"
    follows_time = True

    def __init__(self, state: State, notices: Notices) -> None:
        super().__init__(state)
        self._notices = notices
        view = self.view = BrainView()
        self.setLayout(row(view))
        self.setFocusProxy(view)
        self._heat = Lane(
            state.runner, lambda reply: view.set_time(state.moment, state.scene.heat_from(reply))
        )
        self._heat_due = QTimer(self, singleShot=True, interval=_HEAT_PAUSE)
        self._heat_due.timeout.connect(lambda: self._heat.ask(call("heat", as_of=state.as_of)))

        view.memory_clicked.connect(lambda memory: state.select(memory or None))
        view.project_clicked.connect(state.set_focus)
        view.labels_wanted.connect(self._fetch_labels)
        state.scene_changed.connect(self._show_scene)
        state.moment_changed.connect(self._show_moment)
        state.filter_changed.connect(self._show_filter)
        state.selection_changed.connect(lambda: view.select(state.selected))
        state.record_changed.connect(self._relabel)
        state.flight_wanted.connect(view.fly_to_memory)
        state.runner.heard.connect(self._hear)

    def save_picture(self) -> None:
        def save(path: str) -> None:
            try:
                self.view.save_png(path)
            except MindGraphError as error:
                self._notices.report(str(error))
            else:
                self._notices.show("picture", Notice("good", "Picture saved", path, seconds=6))

        choose_destination(self.window(), "Save the view", "MindGraph.png", save)

    def _show_scene(self) -> None:
        self.view.set_scene(self.state.scene)
        self._show_moment()

    def _show_moment(self) -> None:
        self.view.set_time(self.state.moment)
        if self.state.moment is None:
            self._heat_due.stop()
            self._heat.cancel()
        elif not self._heat_due.isActive():
            self._heat_due.start()

    def _show_filter(self) -> None:
        chosen = self.state.filter
        self.view.set_filter(
            *(None if one is None else [one] for one in (chosen.project, chosen.kind, chosen.source))
        )

    def _fetch_labels(self, ids: list[str]) -> None:
        self.state.runner.run(call("labels", ids=ids[:_MOST_LABELS]), self.view.set_labels)

    def _relabel(self) -> None:
        if record := self.state.record:
            self.view.set_labels({record["id"]: record["text"]})

    def _hear(self, event: Json) -> None:
        if event["type"] == "recalled":
            self.view.pulse(event["ids"])

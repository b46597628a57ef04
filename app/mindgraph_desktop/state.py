"""What the views share: the owner's latest answers, and what the person has chosen to look at."""

import time
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from PySide6.QtCore import QObject, QTimer, Signal

from mindgraph.client import Client
from mindgraph.model.places import Profile
from mindgraph.model.times import format_time
from mindgraph_desktop.brain import GENERAL_ID, Scene
from mindgraph_desktop.runner import Json, Lane, Runner, call

_QUICK_REFRESH = 0.12  # seconds
_BUSY_REFRESH = 1.5
_REST_PER_WORK = 4  # the owner spends at most a fifth of an import on drawing it


@dataclass(frozen=True, slots=True)
class Filter:
    project: str | None = None  # id
    kind: str | None = None
    source: str | None = None


class State(QObject):
    changed = Signal()  # the owner's data, at most a few times a second
    reach_changed = Signal()  # `is_lost`
    status_changed = Signal()
    scene_changed = Signal()
    selection_changed = Signal()
    record_changed = Signal()
    filter_changed = Signal()
    moment_changed = Signal()
    focus_changed = Signal()

    flight_wanted = Signal(str)  # to a memory
    project_wanted = Signal(str)
    reading_wanted = Signal(str, str)  # a conversation, and a message of it or ""
    settings_wanted = Signal(str)  # a section's title
    search_wanted = Signal(str)
    profile_wanted = Signal(object)

    def __init__(self, profile: Profile, parent: QObject) -> None:
        super().__init__(parent)
        self.profile = profile
        self.runner = Runner(profile, self)
        self.status: Json = {}  # empty until the owner has answered
        self.is_lost = False  # the owner cannot be reached, and the person has been told why
        self.restricted: dict[str, str] = {}  # walled or private, by id
        self.scene = Scene.empty()
        self.has_scene = False  # a large one comes seconds after the status
        self.selected: str | None = None
        self.record: Json | None = None  # the selection's, a moment after it
        self.filter = Filter()
        self.moment: float | None = None  # None is now
        self.focus: str | None = None  # the project last flown to or selected in

        self._status = Lane(self.runner, self._take_status)
        self._scene = Lane(self.runner, self._take_scene)
        self._record = Lane(self.runner, self._take_record, lambda _: self.select(None))
        self._scene_seconds = 0.0
        self._refresh = QTimer(self, singleShot=True)
        self._refresh.timeout.connect(self.refresh)
        self.runner.heard.connect(self._hear)
        self.runner.lost.connect(lambda: self._set_lost(True))

    @property
    def as_of(self) -> str | None:
        return None if self.moment is None else format_time(datetime.fromtimestamp(self.moment, UTC))

    @property
    def is_open(self) -> bool:
        return bool(self.status) and not self.is_lost

    @property
    def is_narrowed(self) -> bool:
        return self.filter != Filter()

    @property
    def is_empty(self) -> bool:
        return not (self.status.get("memories") or self.status.get("conversations"))

    @property
    def is_busy(self) -> bool:
        return bool(self.status) and bool(self.status["imports"] or any(self.status["pending"].values()))

    @property
    def filtered_project(self) -> str | None:
        """Its name. General is no project to the owner: see `only_general`."""
        return self.project_name(self.filter.project) if self.filter.project else None

    @property
    def only_general(self) -> bool:
        return self.filter.project == GENERAL_ID

    def project_name(self, project: str | None) -> str | None:
        return next((p.name for p in self.scene.projects if p.id == project), None)

    def select(self, memory: str | None) -> None:
        if memory == self.selected:
            return
        self.selected = memory
        if memory is None:
            self._record.cancel()
            self._take_record(None)
        else:
            self._record.replace(call("show", id=memory))
        row = self.scene.row_of(memory)
        self.set_focus(None if row is None else self.scene.project_of(row).id)
        self.selection_changed.emit()

    def visit(self, memory: str) -> None:
        self.select(memory)
        self.flight_wanted.emit(memory)

    def set_focus(self, project: str | None) -> None:
        if project != self.focus:
            self.focus = project
            self.focus_changed.emit()

    def set_filter(self, **choices: str | None) -> None:
        self.filter = replace(self.filter, **choices)
        self.filter_changed.emit()

    def clear_filter(self) -> None:
        self.set_filter(project=None, kind=None, source=None)

    def set_moment(self, seconds: float | None) -> None:
        if seconds != self.moment:
            self.moment = seconds
            self.moment_changed.emit()

    def refresh(self) -> None:
        self._refresh.stop()
        self._status.ask(lambda client: client.call("status") | client.call("restrictions"))
        self._scene.ask(_timed_scene)
        if self.selected:
            self._record.ask(call("show", id=self.selected))
        self.changed.emit()

    def _set_lost(self, is_lost: bool) -> None:
        if is_lost != self.is_lost:
            self.is_lost = is_lost
            self.reach_changed.emit()

    def _hear(self, event: Json) -> None:
        self._set_lost(False)
        if event["type"] == "connected" or (event["type"] == "import" and event["finished"]):
            self.refresh()
        elif event["type"] in ("changed", "watching"):
            self._refresh_soon()
        elif event["type"] in ("agents", "names", "sync"):
            self.changed.emit()

    def _refresh_soon(self) -> None:
        if not self._refresh.isActive():
            busy = max(_BUSY_REFRESH, _REST_PER_WORK * self._scene_seconds)
            self._refresh.start(round(1000 * (busy if self.is_busy else _QUICK_REFRESH)))

    def _take_status(self, status: Json) -> None:
        self.status = status
        self.restricted = {one["id"]: one["visibility"] for one in status["restricted"]}
        self.status_changed.emit()
        if self.is_busy and not status["warnings"]:  # the background's last steps send no event
            self._refresh_soon()

    def _take_scene(self, answer: tuple[Scene, float]) -> None:
        scene, self._scene_seconds = answer
        before, self.scene, self.has_scene = self.scene, scene, True
        if self.filter.project is not None and self.project_name(self.filter.project) is None:
            self.set_filter(project=None)
        if self.filter.source is not None and self.filter.source not in scene.sources:
            self.set_filter(source=None)
        self.scene_changed.emit()
        if scene.legend != before.legend:  # pages colour their rows by it
            self.changed.emit()

    def _take_record(self, record: Json | None) -> None:
        if record != self.record:
            self.record = record
            self.record_changed.emit()


def _timed_scene(client: Client) -> tuple[Scene, float]:
    began = time.monotonic()
    return Scene(client.call("graph")), time.monotonic() - began

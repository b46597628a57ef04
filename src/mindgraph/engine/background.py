"""Work that follows a write. What is left to do is in the store, so a restart resumes it."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from mindgraph.engine.models import RETRY_SECONDS
from mindgraph.engine.priority import lower_this_thread
from mindgraph.model.errors import MindGraphError, StoppingError

Stage = Callable[[], bool]  # does a little work, and says whether there was any

_GATHER_SECONDS = 0.5  # after a write, so that a run of writes is looked into once
_GIVE_WAY_SECONDS = 1.0  # at most, for each step, so that busy agents cannot starve a lane

_log = logging.getLogger(__name__)


class Background:
    """A thread for each lane. In a lane, a stage runs only when those before it have nothing to do."""

    def __init__(self, lanes: Mapping[str, Sequence[Stage]]) -> None:
        self._changed = threading.Condition()
        self._wakes = 0
        self._awaited = 0  # the last wake that somebody waits for
        self._seen = dict.fromkeys(lanes, -1)  # the last wake after which each lane ran out of work
        self._failures: dict[Stage, str] = {}
        self._foreground = 0
        self._stopping = False
        self._threads = [
            threading.Thread(target=self._run, args=(name, stages), name=name, daemon=True)
            for name, stages in lanes.items()
        ]

    def start(self) -> None:
        for thread in self._threads:
            thread.start()

    def stop(self) -> None:
        with self._changed:
            self._stopping = True
            self._changed.notify_all()

    def wake(self, *, at_once: bool = True) -> int:
        """Say that there may be work. The result is a ticket for `has_finished`."""
        with self._changed:
            self._wakes += 1
            if at_once:
                self._awaited = self._wakes
            self._changed.notify_all()
            return self._wakes

    def has_finished(self, ticket: int, patience: float = 0) -> bool:
        """Whether all that could be done when the ticket was drawn has been."""
        with self._changed:
            return self._changed.wait_for(lambda: min(self._seen.values()) >= ticket, patience)

    @contextmanager
    def giving_way(self) -> Iterator[None]:
        """For work that somebody waits on: no stage begins beside it, to slow it or to do it twice."""
        with self._changed:
            self._foreground += 1
        try:
            yield
        finally:
            with self._changed:
                self._foreground -= 1
                self._changed.notify_all()

    @property
    def is_busy(self) -> bool:
        return not self.has_finished(self._wakes)

    def problems(self) -> list[str]:
        return list(dict.fromkeys(self._failures.copy().values()))

    def _run(self, name: str, stages: Sequence[Stage]) -> None:
        lower_this_thread()
        while not self._stopping:
            wake, deadline = self._wakes, time.monotonic() + _GIVE_WAY_SECONDS
            if any(self._attempt(stage, deadline) for stage in stages):
                continue
            self._rest(name, wake)

    def _rest(self, name: str, wake: int) -> None:
        with self._changed:
            self._seen[name] = wake
            self._changed.notify_all()
            self._changed.wait_for(lambda: self._wakes > wake or self._stopping, RETRY_SECONDS)
            self._changed.wait_for(lambda: self._awaited > wake or self._stopping, _GATHER_SECONDS)

    def _attempt(self, stage: Stage, deadline: float) -> bool:
        with self._changed:
            self._changed.wait_for(lambda: not self._foreground, deadline - time.monotonic())
        try:
            worked = stage()
        except Exception as error:
            if not (self._stopping or isinstance(error, StoppingError) or stage in self._failures):
                _log.exception("A background stage failed")
            expected = isinstance(error, MindGraphError)
            self._failures[stage] = str(error) if expected else "background work failed: see the log"
            return False
        self._failures.pop(stage, None)
        return worked

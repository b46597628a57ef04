"""Runs rounds of sync, one at a time: on request, and in the background once it is set up."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial

from mindgraph.engine.background import Background
from mindgraph.engine.events import Events
from mindgraph.engine.importing import Importing
from mindgraph.engine.syncing.connecting import Connection
from mindgraph.engine.syncing.rounds import put_head, run_round
from mindgraph.engine.syncing.visit import Changes, Report, Visit
from mindgraph.engine.writer import Writer
from mindgraph.model.errors import MindGraphError, StoppingError, SyncError
from mindgraph.store import Store
from mindgraph.sync.progress import Progress
from mindgraph.vault.profiles import Unlocked

_AFTER_A_CHANGE = 60.0  # seconds; a busy agent's writes then share a batch
_TICKS_WHEN_QUIET = 5  # so many of those pass between rounds when nothing has changed here
_PATIENCE = 30.0  # seconds that a background round waits for distilling, before it leaves sending to the next

_log = logging.getLogger(__name__)


class Syncing:
    def __init__(
        self,
        store: Store,
        writer: Writer,
        events: Events,
        unlocked: Unlocked,
        background: Background,
        importing: Importing,
    ) -> None:
        self._store = store
        self._writer = writer
        self._events = events
        self._background = background
        self._importing = importing
        self._connection = Connection(store, writer, unlocked)
        self._changes = Changes(writer)
        self._turn = threading.Lock()
        self._stopping = threading.Event()
        self._failure: str | None = None
        self._warnings: list[str] = []
        self.running: Report | None = None

    def start(self) -> None:
        threading.Thread(target=self._keep_syncing, name="sync", daemon=True).start()

    def stop(self) -> None:
        self._stopping.set()

    @property
    def is_receiving(self) -> bool:
        report = self.running
        return report is not None and report.phase == "receiving" and report.total > 0

    def problems(self) -> list[str]:
        return [self._failure] if self._failure else self._warnings

    @contextmanager
    def connecting(self) -> Iterator[Connection]:
        with self._turn:
            yield self._connection
            self._failure, self._warnings = None, []
        self._events.publish("sync")

    def leave(self) -> None:
        """Also while the storage is out of reach, in which case the others go on listing this machine."""
        with self.connecting() as connection:
            if progress := Progress.load(self._store):
                with suppress(MindGraphError):
                    visit = self._visit(progress, Report())
                    if visit.exchange.identify() == progress.storage and progress.own.tag:
                        put_head(visit, has_left=True)
                connection.forget(progress)

    def sync(self, patience: float = float("inf")) -> Report:
        with self._turn:
            progress = Progress.load(self._store)
            if progress is None:
                raise SyncError(
                    "sync is not set up: run `mindgraph sync init URL`, or `mindgraph sync join URL`"
                )
            self.running = report = Report()
            self._events.publish("sync")
            try:
                run_round(self._visit(progress, report), partial(self._settle, patience))
            except Exception as error:
                self._failure = (
                    str(error) if isinstance(error, MindGraphError) else "sync failed: see the log"
                )
                raise
            else:
                self._failure, self._warnings = None, report.warnings
            finally:
                self.running = None
                self._events.publish("sync")
            return report

    def _visit(self, progress: Progress, report: Report) -> Visit:
        return Visit(
            self._store, self._writer, self._changes, self._connection.open(progress), progress, report
        )

    def _settle(self, patience: float) -> bool:
        deadline = time.monotonic() + patience
        for _ in range(2):  # the second time for what was written during the first
            ticket = self._background.wake()
            while self._importing.is_reading or not self._background.has_finished(ticket, 1):
                if self._stopping.wait(0.1):
                    raise StoppingError
                if time.monotonic() > deadline:
                    return False
        return True

    def _keep_syncing(self) -> None:
        ticks = _TICKS_WHEN_QUIET  # an owner begins by syncing
        while True:
            if ticks >= _TICKS_WHEN_QUIET or (self._changes.are_pending and not self._failure):
                ticks = 0
                self._sync_unasked()
            if self._stopping.wait(_AFTER_A_CHANGE):
                return
            ticks += 1

    def _sync_unasked(self) -> None:
        try:
            if Progress.load(self._store):
                self.sync(_PATIENCE)
        except (MindGraphError, StoppingError):
            pass  # `problems` tells of it
        except Exception:
            _log.exception("A sync failed")

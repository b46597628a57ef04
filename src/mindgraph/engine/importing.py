"""Imports: each runs on a thread of its own, and one that a crash cut short is taken up again."""

import logging
import threading
import time
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from mindgraph.engine.background import Background
from mindgraph.engine.change import Change
from mindgraph.engine.events import Events
from mindgraph.engine.models import Models
from mindgraph.engine.priority import SessionPriority
from mindgraph.engine.reading import Reading
from mindgraph.engine.writer import Writer
from mindgraph.model.errors import MindGraphError, NotFoundError, StoppingError
from mindgraph.sources.findings import Bookmark, Finding, Problem, Progress
from mindgraph.sources.reading import read
from mindgraph.store import Store
from mindgraph.store.imports import Import, ImportState

_REPORT_SECONDS = 0.25
_COUNT_SECONDS = 2.0  # counting scans the tables
_STEADY_ARRIVALS = 10

_log = logging.getLogger(__name__)


class Job:
    """Phases: waiting, reading, distilling, embedding, reconciling, then done, cancelled or failed."""

    def __init__(self, record: Import, reading: Reading) -> None:
        self.record = record
        self.reading = reading
        self.phase = "waiting"
        self.done = self.total = 0
        self.error: str | None = None
        self.reported_at = self.counted_at = 0.0
        self.added: dict[str, int] = {}
        self.cancelled = threading.Event()
        if record.state is ImportState.CANCELLED:  # before a restart
            self.cancelled.set()
        self.finished = threading.Event()


class Importing:
    def __init__(
        self, store: Store, writer: Writer, events: Events, models: Models, background: Background
    ) -> None:
        self._store = store
        self._writer = writer
        self._events = events
        self._models = models
        self._background = background
        self._jobs: dict[str, Job] = {}
        self._starting = threading.Lock()
        self._turn = threading.Lock()
        self._priority = SessionPriority()
        self._arrivals = 0  # writes that gave the background new statements to look into
        writer.observe(self._count_arrival)

    @property
    def is_reading(self) -> bool:
        return any(job.phase in ("waiting", "reading") for job in self.unfinished())

    def unfinished(self) -> list[Job]:
        return [job for job in self._jobs.copy().values() if not job.finished.is_set()]

    def resume(self) -> None:
        for record in self._store.imports.all():
            if record.state is ImportState.READING:
                self.start(record)

    def start(self, record: Import) -> Job:
        with self._starting:
            if record.id not in self._jobs:
                self._writer.write(lambda change: change.store.imports.put(record))
                job = self._jobs[record.id] = Job(record, Reading(self._store, self._writer, record.id))
                threading.Thread(target=self._run, args=(job,), name="import", daemon=True).start()
            return self._jobs[record.id]

    def job(self, import_id: str) -> Job:
        """After a restart, an import that had been read is followed again through what remains."""
        if import_id in self._jobs:
            return self._jobs[import_id]
        for record in self._store.imports.all():
            if record.id == import_id:
                return self.start(record)
        raise NotFoundError(f"no import has the id {import_id!r}: see `mindgraph imports`")

    def report(self, job: Job) -> dict[str, Any]:
        reading, is_finished = job.reading, job.phase in ("done", "cancelled", "failed")
        if is_finished or not job.added or time.monotonic() >= job.counted_at + _COUNT_SECONDS:
            job.added, job.counted_at = self._store.imports.added_by(job.record.id), time.monotonic()
        return {
            "id": job.record.id,
            "paths": job.record.paths,
            "phase": job.phase,
            "done": job.done,
            "total": job.total,
            "finished": is_finished,
            "error": job.error,
            **job.added,
            "found": reading.found,
            "skipped": [{"path": p.path, "reason": p.reason, "fatal": p.fatal} for p in reading.problems],
            "passed_over": dict(reading.passed_over),
            "warnings": self._models.problems() + self._background.problems() if is_finished else [],
        }

    def _run(self, job: Job) -> None:
        try:
            with self._priority.lowered():
                if job.record.state is ImportState.READING:
                    with self._turn:
                        self._read(job)
                self._follow_background(job)
            job.phase = "cancelled" if job.cancelled.is_set() else "done"
        except StoppingError:
            return
        except Exception as error:
            _log.exception("An import failed")
            job.error = str(error) if isinstance(error, MindGraphError) else "the import failed: see the log"
            job.phase = "failed"
            self._background.wake()
        job.finished.set()
        self._events.publish("import", **self.report(job))

    def _read(self, job: Job) -> None:
        reading, paths = job.reading, job.record.paths
        for number, path in enumerate(paths):

            def advance(progress: Progress, before: int = number) -> None:
                share = before + progress.done / max(progress.total, 1)
                self._advance(job, "reading", int(share * 1000), len(paths) * 1000)

            advance(Progress(0, 1))
            if reading.capture.excludes_path(Path(path)):
                reading.take([Problem(path, "it is excluded: see `mindgraph watch list`", fatal=True)])
                continue
            findings = read(Path(path), excluded=reading.capture.excludes_path, scripted=job.record.scripted)
            reading.take(_until_cancelled(job, findings), advance)
        reading.finish()
        state = ImportState.CANCELLED if job.cancelled.is_set() else ImportState.READ
        self._writer.write(lambda change: change.store.imports.put(replace(job.record, state=state)))

    def _follow_background(self, job: Job) -> None:
        """Until it rests or, as it never does while others keep storing, until the backlog has gone."""
        job.added = self._store.imports.added_by(job.record.id)  # for a client that waits no further
        job.phase, job.done, job.total = "distilling", 0, 0
        ticket = self._background.wake()
        most: dict[str, int] = {}
        arrivals_when_drained: int | None = None
        while not (job.cancelled.is_set() or self._background.has_finished(ticket, _REPORT_SECONDS)):
            backlog = self._store.backlog()
            left = {
                "distilling": backlog.distilling,
                "reconciling": backlog.reconciling,
                "embedding": backlog.embedding,
            }
            if not any(left.values()):
                if arrivals_when_drained is None:
                    arrivals_when_drained = self._arrivals
                elif self._arrivals >= arrivals_when_drained + _STEADY_ARRIVALS:
                    return
            most = {phase: max(count, most.get(phase, 0)) for phase, count in left.items()}
            phase = next((phase for phase, count in left.items() if count), "reconciling")
            self._advance(job, phase, most[phase] - left[phase], most[phase])

    def _count_arrival(self, change: Change) -> None:
        self._arrivals += bool(change.embedded_statements)

    def _advance(self, job: Job, phase: str, done: int, total: int) -> None:
        job.phase, job.done, job.total = phase, done, total
        if self._events.has_listeners and time.monotonic() >= job.reported_at + _REPORT_SECONDS:
            job.reported_at = time.monotonic()
            self._events.publish("import", **self.report(job))


def _until_cancelled(job: Job, findings: Iterable[Finding]) -> Iterator[Finding]:
    for finding in findings:
        if job.cancelled.is_set():
            return
        if not isinstance(finding, Bookmark):  # those are the watcher's; an import reads everything
            yield finding

"""Reports the files that change under some roots.

The system's events make it prompt. A periodic rescan makes it right where events are lost or refused,
as on network drives or past the limit on watches.
"""

import logging
import os
import stat
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver

from mindgraph.sources.walking import DATABASE_LOG, is_skipped, walk

_log = logging.getLogger(__name__)

_QUIET_SECONDS = 0.3  # a burst of writes is reported once it pauses for this long
_LONGEST_WAIT_SECONDS = 1.5  # or after this long, if it never does
_POLL_SECONDS = 2.0  # for roots that are missing, single files, or without events
_RESCAN_SECONDS = 30.0
_REST_PER_SCAN = 300  # a scan is followed by this many times its own CPU time of rest
# Leaves out opening and closing, which our own reading would cause.
_EVENTS: list[type[events.FileSystemEvent]] = [
    *(events.FileCreatedEvent, events.FileModifiedEvent, events.FileMovedEvent, events.FileDeletedEvent),
    *(events.DirCreatedEvent, events.DirMovedEvent, events.DirDeletedEvent),
    events.EventsLostEvent,  # it comes as an event of the root folder, and so brings on a rescan
]

_Stamp = tuple[int, ...]


@dataclass
class _Root:
    path: Path
    stamps: dict[str, _Stamp] = field(default_factory=dict)  # as last reported
    identity: tuple[int, int] | None = None  # of the folder being observed
    observer: BaseObserver | None = None
    scan_at: float = 0
    # Shared with the observer's thread, under the watcher's lock.
    touched: set[str] = field(default_factory=set)
    folders_changed: bool = False
    first_event: float | None = None
    last_event: float = 0

    def report_at(self) -> float:
        if self.first_event is None:
            return float("inf")
        return min(self.last_event + _QUIET_SECONDS, self.first_event + _LONGEST_WAIT_SECONDS)


class _Handler(events.FileSystemEventHandler):
    def __init__(self, root: _Root, changed: threading.Condition) -> None:
        self._root = root
        self._changed = changed
        self._real = root.path.resolve()  # macOS reports real paths

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        root = self._root
        for name in filter(None, (event.src_path, event.dest_path)):
            path = Path(os.fsdecode(name).removesuffix(DATABASE_LOG))
            if not path.is_relative_to(self._real):
                continue
            parts = path.relative_to(self._real).parts
            if is_skipped([*parts, ""] if event.is_directory or not parts else parts):
                continue
            with self._changed:
                if event.is_directory:
                    root.folders_changed = True
                else:
                    root.touched.add(str(root.path.joinpath(*parts)))
                root.last_event = time.monotonic()
                if root.first_event is None:
                    root.first_event = root.last_event
                    self._changed.notify()


class Watcher:
    """Calls `on_change(root, files)` on its own thread, one call at a time.

    Every file is reported once when its root is added or appears, and again when it changes. Deletions
    are not. If the call raises, the same files are reported at the next rescan.
    """

    def __init__(self, on_change: Callable[[Path, list[Path]], None]) -> None:
        self._on_change = on_change
        self._changed = threading.Condition()
        self._roots: dict[Path, _Root] = {}
        self._thread: threading.Thread | None = None

    def set_roots(self, roots: Sequence[Path]) -> None:
        """Folders or single files, which need not exist yet. Any thread may call this at any time."""
        with self._changed:
            self._roots = {path: self._roots.get(path) or _Root(path) for path in roots}
            self._changed.notify()

    def start(self) -> None:
        """After a `stop`, every file is reported again."""
        with self._changed:
            if not self._thread:
                self._roots = {path: _Root(path) for path in self._roots}
                self._thread = threading.Thread(target=self._run, name="watcher", daemon=True)
                self._thread.start()

    def stop(self) -> None:
        """Returns once any call under way has ended."""
        with self._changed:
            thread, self._thread = self._thread, None
            self._changed.notify_all()
        if thread and thread is not threading.current_thread():
            thread.join()

    def _is_running(self) -> bool:
        return self._thread is threading.current_thread()

    def _run(self) -> None:
        served: list[_Root] = []
        while True:
            with self._changed:
                running = self._is_running()
                roots = list(self._roots.values()) if running else []
            for root in served:
                if not any(root is kept for kept in roots):
                    _stop_observing(root)
            if not running:
                return
            served = roots
            for root in roots:
                try:
                    self._serve(root)
                except Exception:
                    _log.warning("Changed files could not be handed over")
            with self._changed:
                if self._is_running() and list(map(id, roots)) == list(map(id, self._roots.values())):
                    due = min((min(root.report_at(), root.scan_at) for root in roots), default=float("inf"))
                    self._changed.wait(min(_POLL_SECONDS, due - time.monotonic()))

    def _serve(self, root: _Root) -> None:
        self._observe(root)
        now = time.monotonic()
        touched: set[str] = set()
        with self._changed:
            if root.report_at() <= now:
                touched, root.touched, root.first_event = root.touched, set(), None
                if root.folders_changed:
                    root.scan_at, root.folders_changed = 0, False
        if root.scan_at <= now:
            started = time.thread_time()
            stamps = _scan(root.path)
            rest = (time.thread_time() - started) * _REST_PER_SCAN
            root.scan_at = now + max(rest, _RESCAN_SECONDS if root.observer else _POLL_SECONDS)
            gone = root.stamps.keys() - stamps.keys()
        else:
            stamps = {name: stamp for name in sorted(touched) if (stamp := _stamp_of(name))}
            gone = touched - stamps.keys()
        for name in gone:
            root.stamps.pop(name, None)
        changed = [Path(name) for name, stamp in stamps.items() if root.stamps.get(name) != stamp]
        if changed and self._is_running() and self._roots.get(root.path) is root:
            self._on_change(root.path, changed)
            root.stamps.update(stamps)

    def _observe(self, root: _Root) -> None:
        """Follow the folder now at the root's path, which may be new, gone or another than before."""
        identity = None
        with suppress(OSError):
            status = root.path.stat()
            identity = (status.st_dev, status.st_ino) if stat.S_ISDIR(status.st_mode) else None
        # A folder made again may get its old number, but its observer has ended.
        ended = root.observer and not all(emitter.is_alive() for emitter in root.observer.emitters)
        if identity == root.identity and not ended:
            return
        _stop_observing(root)
        root.identity, root.scan_at = identity, 0
        if identity:
            observer = Observer()
            try:
                handler = _Handler(root, self._changed)
                observer.schedule(handler, str(root.path.resolve()), recursive=True, event_filter=_EVENTS)
                observer.start()
                root.observer = observer
            except OSError:
                observer.stop()  # on Linux, scheduling has started threads and taken an inotify instance
                _log.warning("A folder gives no events, so it is polled", exc_info=True)


def _stop_observing(root: _Root) -> None:
    if observer := root.observer:
        root.observer = None
        observer.stop()
        observer.join()


def _scan(root: Path) -> dict[str, _Stamp]:
    if stamp := _stamp_of(str(root)):
        return {str(root): stamp}
    return {name: _stamp(name, status) for name, status in walk(root)}


def _stamp_of(name: str) -> _Stamp:
    """Empty unless it is a regular file."""
    try:
        status = Path(name).stat()
    except OSError:
        return ()
    return _stamp(name, status) if stat.S_ISREG(status.st_mode) else ()


def _stamp(name: str, status: os.stat_result) -> _Stamp:
    # SQLite writes to its log, and may leave the database itself untouched for hours.
    log = _stamp_of(name + DATABASE_LOG) if name.endswith((".vscdb", ".db", ".sqlite", ".sqlite3")) else ()
    return (status.st_size, status.st_mtime_ns, status.st_ino, *log)

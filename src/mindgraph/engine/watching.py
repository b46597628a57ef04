"""Keeps importing the watched folders."""

import threading
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Any

from mindgraph.engine.capture import Capture
from mindgraph.engine.change import Change
from mindgraph.engine.events import Events
from mindgraph.engine.reading import Reading
from mindgraph.engine.writer import Writer
from mindgraph.model.errors import MindGraphError, StoppingError
from mindgraph.model.times import format_time, now
from mindgraph.sources.reading import read
from mindgraph.sources.watcher import Watcher
from mindgraph.store import Store


class Watching:
    def __init__(self, store: Store, writer: Writer, events: Events) -> None:
        self._store = store
        self._writer = writer
        self._events = events
        self._watcher = Watcher(self._read)
        self._changing = threading.Lock()
        self._capture = Capture.load(store)
        self._reading: str | None = None
        self._read_at: dict[str, datetime] = {}
        self._problems: dict[str, dict[str, str]] = {}  # by root, then by file

    @property
    def is_active(self) -> bool:
        return bool(self._capture.watched) and not self._capture.paused

    def start(self) -> None:
        self._apply()
        self._watcher.start()

    def stop(self) -> None:
        self._watcher.set_roots([])

    def change(self, edit: Callable[[Capture], None]) -> None:
        def save(change: Change) -> Capture:
            capture = Capture.load(change.store)
            edit(capture)
            capture.save(change.store)
            before = {*self._capture.excluded_paths, *self._capture.excluded_projects}
            if before - {*capture.excluded_paths, *capture.excluded_projects}:
                change.store.bookmarks.clear()  # what was passed over is to be read after all
                self._watcher.set_roots([])
            return capture

        with self._changing:
            self._capture = self._writer.write(save)
            self._apply()
        self._events.publish("watching")

    def describe(self) -> dict[str, Any]:
        capture = self._capture
        return {
            "paused": capture.paused,
            "folders": [self._describe(path, notes) for path, notes in capture.watched.items()],
            "excluded_paths": capture.excluded_paths,
            "excluded_projects": capture.excluded_projects,
        }

    def _describe(self, path: str, notes: bool) -> dict[str, Any]:
        read_at = self._read_at.get(path)
        state = "paused" if self._capture.paused else "reading" if self._reading == path else "watching"
        return {
            "path": path,
            "notes": notes,
            "state": state if Path(path).exists() else "missing",
            "read_at": read_at and format_time(read_at),
            "problems": [
                {"path": p, "reason": why} for p, why in self._problems.get(path, {}).copy().items()
            ],
        }

    def _apply(self) -> None:
        self._watcher.set_roots([Path(path) for path in self._capture.watched] if self.is_active else [])

    def _read(self, root: Path, files: list[Path]) -> None:
        """On the watcher's thread."""
        name = self._reading = str(root)
        problems = self._problems.setdefault(name, {})
        try:
            reading = Reading(self._store, self._writer, None)
            for file in files:
                capture = reading.capture = self._capture
                if capture.paused or name not in capture.watched:
                    break
                known = len(reading.problems)
                notes, marks = capture.watched[name], self._store.bookmarks.get
                excluded = capture.excludes_path  # also of a link's target, and of what a CLAUDE.md includes
                reading.take(read(file, bookmarks=marks, excluded=excluded, notes=notes, named=False))
                problems.pop(str(file), None)
                problems.update({str(file): problem.reason for problem in reading.problems[known:]})
            reading.finish()
            problems.pop(name, None)
            self._read_at[name] = now()
        except StoppingError:
            return
        except MindGraphError as error:
            problems[name] = str(error)
            raise
        finally:
            self._reading = None
        self._events.publish("watching")

import queue
import shutil
import threading
import time

import pytest
from watchdog.events import EventsLostEvent
from watchdog.observers.api import EventEmitter

from exports import write
from mindgraph.sources import watcher as module
from mindgraph.sources.watcher import Watcher

PATIENCE = 20  # under the rescan's period, so that only events can explain a report


@pytest.fixture
def reports():
    return queue.Queue()


@pytest.fixture
def watcher(reports, monkeypatch):
    for name, seconds in {"_QUIET_SECONDS": 0.1, "_LONGEST_WAIT_SECONDS": 0.3, "_POLL_SECONDS": 0.05}.items():
        monkeypatch.setattr(module, name, seconds)
    watcher = Watcher(lambda root, files: reports.put((root, files)))
    watcher.start()
    yield watcher
    watcher.stop()


def until(reports, path):
    """Every file reported, up to the report that has this one."""
    seen = []
    while path not in seen:
        seen += reports.get(timeout=PATIENCE)[1]
    return seen


def test_reports_what_is_there_then_what_changes(watcher, reports, tmp_path):
    first, second = write(tmp_path / "a.md", "a"), write(tmp_path / "sub/b.md", "b")
    watcher.set_roots([tmp_path])
    assert reports.get(timeout=PATIENCE) == (tmp_path, [first, second])
    watcher.set_roots([tmp_path])
    write(tmp_path / ".git/index", "x")
    assert until(reports, write(second, "bb")) == [second]
    renamed = write(tmp_path / "c.zip.crdownload", "c").rename(tmp_path / "c.zip")
    assert until(reports, renamed) == [renamed]
    moved = second.parent.rename(tmp_path / "moved") / "b.md"
    assert until(reports, moved) == [moved]


def test_a_root_may_appear_later_and_be_made_again(watcher, reports, tmp_path):
    root = tmp_path / "later/root"
    watcher.set_roots([root])
    assert until(reports, write(root / "a.md", "a"))
    shutil.rmtree(root)
    assert until(reports, write(root / "b.md", "b"))
    assert until(reports, write(root / "c.md", "c"))


def test_a_file_that_keeps_growing_is_still_reported(watcher, reports, tmp_path):
    path = write(tmp_path / "s.jsonl", "")
    watcher.set_roots([tmp_path])
    until(reports, path)
    with path.open("ab", buffering=0) as stream:
        for _ in range(PATIENCE * 100):
            stream.write(b"x")
            time.sleep(0.01)
            if not reports.empty():
                break
        assert reports.get_nowait() == (tmp_path, [path])


@pytest.mark.parametrize("root", ["", "state.vscdb"])
def test_a_databases_log_counts_as_the_database(watcher, reports, tmp_path, root):
    database = write(tmp_path / "state.vscdb", "a")
    watcher.set_roots([tmp_path / root])
    until(reports, database)
    write(tmp_path / "state.vscdb-wal", "b")
    assert until(reports, database) == [database]


def test_a_removed_root_falls_silent(watcher, reports, tmp_path):
    watcher.set_roots([tmp_path / "old"])
    until(reports, write(tmp_path / "old/a.md", "a"))
    watcher.set_roots([tmp_path / "new"])
    write(tmp_path / "old/b.md", "b")
    assert set(until(reports, write(tmp_path / "new/c.md", "c"))) == {tmp_path / "new/c.md"}


def test_polls_where_the_system_gives_no_events(watcher, reports, tmp_path, monkeypatch):
    def refuse(_):
        raise OSError(28, "inotify watch limit reached")

    threads = set(threading.enumerate())
    monkeypatch.setattr(module.Observer, "start", refuse)
    watcher.set_roots([tmp_path])
    assert until(reports, write(tmp_path / "a.md", "a")) and until(reports, write(tmp_path / "b.md", "b"))
    assert set(threading.enumerate()) <= threads


def test_lost_events_bring_on_a_rescan(watcher, reports, tmp_path, monkeypatch):
    def overflow(emitter, event):
        queue_event(emitter, EventsLostEvent(emitter.watch.path, is_directory=True))

    queue_event = EventEmitter.queue_event
    monkeypatch.setattr(EventEmitter, "queue_event", overflow)
    first = write(tmp_path / "a.md", "a")
    watcher.set_roots([tmp_path])
    assert until(reports, first) and until(reports, write(tmp_path / "b.md", "b"))


def test_files_are_reported_again_after_a_failure(reports, tmp_path, monkeypatch):
    monkeypatch.setattr(module, "_RESCAN_SECONDS", 0.05)

    def fail(root, files):
        reports.put((root, files))
        raise RuntimeError

    path = write(tmp_path / "a.md", "a")
    watcher = Watcher(fail)
    watcher.set_roots([tmp_path])
    watcher.start()
    try:
        assert until(reports, path) == until(reports, path) == [path]
    finally:
        watcher.stop()

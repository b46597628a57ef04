"""The one place that calls the owner. Calls run on threads, and their results come back on the UI thread."""

import itertools
import queue
import threading
import traceback
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from mindgraph.client import Client
from mindgraph.model.errors import MindGraphError
from mindgraph.model.places import Profile

Json = dict[str, Any]
Work = Callable[[Client], Any]
Then = Callable[[Any], object]
Failed = Callable[[str], object]

_RECONNECT_SECONDS = 2  # long enough for `mindgraph serve` to take the profile over


def call(operation: str, /, **arguments: Any) -> Work:
    return lambda client: client.call(operation, **arguments)


class Runner(QObject):
    """Threads are daemons, so that a slow call never keeps a closed window's process alive."""

    heard = Signal(object)  # an event of the owner's
    lost = Signal(object)  # the MindGraphError that says why the owner cannot be reached
    failed = Signal(str)  # a failure that its caller has no place for
    _arrived = Signal()

    def __init__(self, profile: Profile, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._client = Client(profile)
        self._tickets = itertools.count()
        # Callbacks stay on the UI thread: a worker that held one could be the last to hold a widget.
        self._waiting: dict[int, tuple[Then | None, Failed | None]] = {}
        self._inbox: queue.SimpleQueue[tuple[str, Any]] = queue.SimpleQueue()
        self._writes: queue.SimpleQueue[tuple[int, Work] | None] = queue.SimpleQueue()
        self._closing = threading.Lock()
        self._is_closed = False
        self._retry = threading.Event()
        self._arrived.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def is_idle(self) -> bool:
        return not self._waiting

    def start(self) -> None:
        for target in (self._listen, self._write_in_order):
            threading.Thread(target=target, daemon=True).start()

    def close(self) -> None:
        with self._closing:
            self._is_closed = True
        self._waiting.clear()
        self._writes.put(None)
        self._retry.set()

    def reconnect(self, passphrase: str | None = None) -> None:
        self._client.passphrase = passphrase or self._client.passphrase
        self._retry.set()

    def run(self, work: Work, then: Then | None = None, failed: Failed | None = None) -> None:
        if not self._is_closed:
            ticket = self._expect(then, failed)
            threading.Thread(target=self._perform, args=(ticket, work), daemon=True).start()

    def write(self, work: Work, then: Then | None = None, failed: Failed | None = None) -> None:
        """After all earlier writes, so that a quick undo takes back the right one."""
        self._writes.put((self._expect(then, failed), work))

    def _expect(self, then: Then | None, failed: Failed | None) -> int:
        ticket = next(self._tickets)
        self._waiting[ticket] = then, failed
        return ticket

    def _write_in_order(self) -> None:
        while job := self._writes.get():
            self._perform(*job)

    def _perform(self, ticket: int, work: Work) -> None:
        result = problem = None
        try:
            result = work(self._client)
        except MindGraphError as error:
            problem = str(error)
        except Exception as error:
            traceback.print_tb(error.__traceback__)  # without the message, which may quote the person
            problem = f"something went wrong ({type(error).__name__}): try again"
        self._post("finished", (ticket, result, problem))

    def _listen(self) -> None:
        profile, has_connected = self._client.profile, False
        while not self._is_closed:
            pause: float | None = _RECONNECT_SECONDS
            try:
                if has_connected and not profile.manifest.exists():  # an owner would make it anew
                    has_connected = False
                    raise MindGraphError(
                        f"the profile {profile.name!r} has been removed: try again to start it afresh"
                    )
                for event in self._client.events():
                    if self._is_closed:
                        return
                    has_connected = True
                    self._post("heard", event)
            except MindGraphError as error:
                self._post("lost", error)
                pause = None  # it would fail again, and a keyring would keep asking
            self._retry.wait(pause)
            self._retry.clear()

    def _post(self, kind: str, value: Any) -> None:
        with self._closing:
            if not self._is_closed:
                self._inbox.put((kind, value))
                self._arrived.emit()

    def _deliver(self) -> None:
        kind, value = self._inbox.get()
        if self._is_closed:
            return
        if kind != "finished":
            getattr(self, kind).emit(value)
            return
        ticket, result, problem = value
        then, failed = self._waiting.pop(ticket)
        if problem is not None:
            (failed or self.failed.emit)(problem)
        elif then:
            then(result)


class Lane:
    """One question at a time. Of those asked meanwhile, only the newest is put to the owner."""

    def __init__(self, runner: Runner, then: Then, failed: Failed | None = None) -> None:
        self._runner = runner
        self._then = then
        self._failed = failed or runner.failed.emit
        self._next: Work | None = None
        self._is_busy = self._is_wanted = False

    def ask(self, work: Work) -> None:
        """An answer that is on its way is still shown, so a view keeps moving under constant change."""
        self._next = work
        if not self._is_busy:
            self._advance()

    def replace(self, work: Work) -> None:
        """An answer that is on its way is dropped."""
        self.cancel()
        self.ask(work)

    def cancel(self) -> None:
        self._next, self._is_wanted = None, False

    def _advance(self) -> None:
        work, self._next = self._next, None
        self._is_busy = self._is_wanted = work is not None
        if work:
            self._runner.run(
                work, lambda result: self._end(self._then, result), lambda why: self._end(self._failed, why)
            )

    def _end(self, callback: Then, value: Any) -> None:
        is_wanted = self._is_wanted
        self._advance()
        if is_wanted:
            callback(value)

"""Keeps an import from holding up the window and the person's other work. It acts on Linux only."""

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_NICENESS = 10
_SESSION = Path("/proc/self/autogroup")
_ATTEMPTS, _SECONDS_BETWEEN_ATTEMPTS = 10, 0.1  # the kernel takes ten changes a second, from all users


def lower_this_thread() -> None:
    """For good, and with the threads that it starts. Elsewhere the call would slow recall too."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.nice(_NICENESS)


class SessionPriority:
    """The kernel may share the cores out by session first. Only the owner's own session is touched."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._holders = 0

    @contextmanager
    def lowered(self) -> Iterator[None]:
        """Until the last of those who asked for it has done."""
        self._count(1)
        try:
            yield
        finally:
            self._count(-1)

    def _count(self, change: int) -> None:
        with self._lock:
            self._holders += change
            if sys.platform == "linux" and os.getsid(0) == os.getpid():
                with suppress(OSError):
                    _set_session(_NICENESS if self._holders else 0)


def _set_session(niceness: int) -> None:
    for _ in range(_ATTEMPTS):
        with suppress(BlockingIOError):
            _SESSION.write_text(str(niceness))
            return
        time.sleep(_SECONDS_BETWEEN_ATTEMPTS)

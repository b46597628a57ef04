"""Keeps an import from holding up the window and the person's other work. It acts on Linux only."""

import os
import sys
from contextlib import suppress
from pathlib import Path

_NICENESS = 10


def lower_this_thread() -> None:
    """For good, and with the threads that it starts. Elsewhere the call would slow recall too."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.nice(_NICENESS)


def lower_this_session(is_low: bool) -> None:
    """The kernel may share the cores out by session first. Only the owner's own session is touched."""
    if sys.platform == "linux" and os.getsid(0) == os.getpid():
        with suppress(OSError):
            Path("/proc/self/autogroup").write_text(str(_NICENESS if is_low else 0))

"""glibc keeps what has been freed, in an arena for each thread, unless asked. Other systems give it back."""

import ctypes
import sys

_M_ARENA_MAX = -8
_ARENAS = 2


def share_arenas() -> None:
    """Before threads start, so that what one of them has freed serves the next."""
    _call("mallopt", _M_ARENA_MAX, _ARENAS)


def release_memory() -> None:
    _call("malloc_trim", 0)


def _call(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):  # musl lacks them
        function(*arguments)

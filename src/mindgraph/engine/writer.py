"""The one thread that writes."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from mindgraph.engine.change import Change
from mindgraph.model.errors import StoppingError
from mindgraph.store import Store

_T = TypeVar("_T")


class _OvertakenError(Exception):
    """A purge came between the reading and the write that follows from it."""


class Writer:
    """Runs work first come, first served. Keep each piece short: everyone else's writes wait for it."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="writer")
        self._thread.submit(lambda: None)  # started from here, or it might inherit a background priority
        self._observers: list[Callable[[Change], None]] = []
        self._purges = 0
        self._stage = threading.local()

    def observe(self, observer: Callable[[Change], None]) -> None:
        """Called on the writer's thread after each commit, before the write returns."""
        self._observers.append(observer)

    def write(self, work: Callable[[Change], _T]) -> _T:
        """Run `work` in a transaction, and return once it is durable and searchable. Not re-entrant."""
        purges_seen = getattr(self._stage, "purges_seen", None)
        return self.between_writes(lambda: self._commit(work, purges_seen))

    def heeding_purges(self, stage: Callable[[], bool]) -> Callable[[], bool]:
        """The stage, made to begin again after a purge: it might write back some of what it had read."""

        def run() -> bool:
            self._stage.purges_seen = self._purges
            try:
                return stage()
            except _OvertakenError:
                return True
            finally:
                self._stage.purges_seen = None

        return run

    def between_writes(self, work: Callable[[], _T]) -> _T:
        try:
            future = self._thread.submit(work)
        except RuntimeError:
            raise StoppingError from None
        return future.result()

    def close(self) -> None:
        self._thread.shutdown()

    def _commit(self, work: Callable[[Change], _T], purges_seen: int | None) -> _T:
        if purges_seen not in (None, self._purges):
            raise _OvertakenError
        change = Change(self._store)
        with self._store.transaction():
            result = work(change)
            change.settle()
        self._purges += change.purged
        for observer in self._observers:
            observer(change)
        self._store.checkpoint_when_due()
        return result

"""The one thread that writes."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from mindgraph.engine.change import Change
from mindgraph.model.errors import StoppingError
from mindgraph.store import Store

_T = TypeVar("_T")


class Writer:
    """Runs work first come, first served. Keep each piece short: everyone else's writes wait for it."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="writer")
        self._observers: list[Callable[[Change], None]] = []

    def observe(self, observer: Callable[[Change], None]) -> None:
        """Called on the writer's thread after each commit, before the write returns."""
        self._observers.append(observer)

    def write(self, work: Callable[[Change], _T]) -> _T:
        """Run `work` in a transaction, and return once it is durable and searchable. Not re-entrant."""
        return self.between_writes(lambda: self._commit(work))

    def between_writes(self, work: Callable[[], _T]) -> _T:
        try:
            future = self._thread.submit(work)
        except RuntimeError:
            raise StoppingError from None
        return future.result()

    def close(self) -> None:
        self._thread.shutdown()

    def _commit(self, work: Callable[[Change], _T]) -> _T:
        change = Change(self._store)
        with self._store.transaction():
            result = work(change)
            change.settle()
        for observer in self._observers:
            observer(change)
        return result

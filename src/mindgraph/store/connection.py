"""The open DuckDB file: a cursor for each thread, and the moments at which it is closed and opened again."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import duckdb

from mindgraph.model.errors import StoppingError

# After one of these DuckDB refuses every query until the file has been opened again.
_INVALIDATING = (duckdb.FatalException, duckdb.InternalException)


class Connection:
    def __init__(self, connect: Callable[[], duckdb.DuckDBPyConnection]) -> None:
        self._connect = connect
        self._root: duckdb.DuckDBPyConnection | None = connect()
        # Not thread-local: a thread that was ending would close its cursor, and with it the file, too late.
        self._cursors: dict[int, duckdb.DuckDBPyConnection] = {}
        self._users: set[int] = set()  # threads
        self._holder: int | None = None  # the thread that has the file to itself
        self._is_closed = self._is_invalid = False
        self._turns = threading.Condition()

    def close(self) -> None:
        """Waits for the queries under way. Later ones raise StoppingError."""
        with self._turns:
            self._is_closed = True
            self._turns.wait_for(lambda: not (self._users or self._holder))
            self._shut()

    @contextmanager
    def cursor(self) -> Iterator[duckdb.DuckDBPyConnection]:
        """The file stays open until the thread's outermost use has ended."""
        thread = threading.get_ident()
        with self._turns:
            is_outermost = thread not in self._users
            if is_outermost:
                self._turns.wait_for(
                    lambda: self._holder in (None, thread) and not (self._is_invalid and self._users)
                )
            if self._is_closed:
                raise StoppingError
            if is_outermost and self._is_invalid:
                self._shut()
            self._root = self._root or self._connect()
            if thread not in self._cursors:
                for ended in self._cursors.keys() - self._users - {t.ident for t in threading.enumerate()}:
                    self._cursors.pop(ended).close()
                self._cursors[thread] = self._root.cursor()
            self._users.add(thread)
        try:
            yield self._cursors[thread]
        except _INVALIDATING:
            self._is_invalid = True
            raise
        finally:
            if is_outermost:
                with self._turns:
                    self._users.remove(thread)
                    self._turns.notify_all()

    @contextmanager
    def alone(self) -> Iterator[None]:
        """Waits for the other threads' queries to end, and holds their next ones back."""
        with self._turns:
            self._turns.wait_for(lambda: self._holder is None)
            if self._is_closed:
                raise StoppingError
            self._holder = threading.get_ident()
            self._turns.wait_for(lambda: not self._users)
        try:
            yield
        finally:
            with self._turns:
                self._holder = None
                self._turns.notify_all()

    @contextmanager
    def released(self) -> Iterator[None]:
        """The file is closed meanwhile, and queries wait. The next one opens it again."""
        with self.alone():
            self._shut()
            yield

    def _shut(self) -> None:
        root, self._root, self._cursors, self._is_invalid = self._root, None, {}, False
        if root:
            root.close()

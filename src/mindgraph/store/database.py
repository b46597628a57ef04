"""The DuckDB connection: a cursor per thread, transactions and batch inserts."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from mindgraph.model.errors import StoppingError, StoreError
from mindgraph.model.times import from_micros, to_micros

AMONG = "IN (SELECT unnest(?::VARCHAR[]))"  # takes one parameter: a collection of ids

_SETTINGS: dict[str, Any] = {
    "storage_compatibility_version": "v1.5.0",  # a newer DuckDB must not upgrade the file unasked
    "autoinstall_known_extensions": False,
    "threads": 1,  # most queries take a few milliseconds, and a second thread only adds to that
    "memory_limit": "256MB",  # mostly a cache of sealed pages, which the system's own cache also holds
}


def micros(moment: datetime | None) -> int | None:
    return None if moment is None else to_micros(moment)


def moment(value: int | None) -> datetime | None:
    return None if value is None else from_micros(value)


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._local = threading.local()
        self._users = 0
        self._is_closed = False
        self._turns = threading.Condition()
        with self._reporting("opened"):
            self._connection = duckdb.connect(str(path), config=_SETTINGS)

    def close(self) -> None:
        """Waits for the queries under way. Later ones raise StoppingError."""
        with self._turns:
            self._is_closed = True
            self._turns.wait_for(lambda: not self._users)
        self._connection.close()

    def rows(self, sql: str, *parameters: Any) -> list[tuple[Any, ...]]:
        values = [list(p) if isinstance(p, set | frozenset | tuple | Mapping) else p for p in parameters]
        with self._reporting("used"), self._cursor() as cursor:
            return cursor.execute(sql, values).fetchall()

    def arrays(self, sql: str, *parameters: Any) -> dict[str, Any]:
        """Each column as a numpy array, by name: far faster than rows where there are many."""
        with self._reporting("used"), self._cursor() as cursor:
            return dict(cursor.execute(sql, parameters).fetchnumpy())

    def column(self, sql: str, *parameters: Any) -> list[Any]:
        return [row[0] for row in self.rows(sql, *parameters)]

    def value(self, sql: str, *parameters: Any) -> Any:
        return next(iter(self.column(sql, *parameters)), None)

    def run(self, sql: str, *parameters: Any) -> None:
        self.rows(sql, *parameters)

    def run_with(self, batch: Sequence[Mapping[str, Any]], sql: str) -> None:
        """Run `sql` with `batch` as a table of that name: through Arrow, far faster than row by row."""
        if not batch:
            return
        with self._cursor() as cursor:
            cursor.register("batch", pa.Table.from_pylist(batch))
            try:
                self.run(sql)
            finally:
                with suppress(duckdb.Error):  # in a failed transaction; the next batch takes the name over
                    cursor.unregister("batch")

    def insert(self, table: str, batch: Sequence[Mapping[str, Any]], *, replace: bool = False) -> None:
        verb = "INSERT OR REPLACE" if replace else "INSERT"
        self.run_with(batch, f"{verb} INTO {table} BY NAME SELECT * FROM batch")

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self.run("BEGIN")
        try:
            yield
            self.run("COMMIT")
        except BaseException:
            with suppress(duckdb.Error, StoreError):  # a failed commit has rolled back already
                self.run("ROLLBACK")
            raise

    @contextmanager
    def _cursor(self) -> Iterator[duckdb.DuckDBPyConnection]:
        with self._turns:
            if self._is_closed:
                raise StoppingError
            if not hasattr(self._local, "cursor"):
                self._local.cursor = self._connection.cursor()
            self._users += 1
        try:
            yield self._local.cursor
        finally:
            with self._turns:
                self._users -= 1
                self._turns.notify_all()

    @contextmanager
    def _reporting(self, verb: str) -> Iterator[None]:
        try:
            yield
        except (
            duckdb.IOException,
            duckdb.FatalException,
            duckdb.SerializationException,
            duckdb.TransactionException,
        ) as error:
            cause = str(error).splitlines()[0]
            raise StoreError(
                f"the database {self.path} cannot be {verb} ({cause}): check the disk, or restore a copy"
            ) from error

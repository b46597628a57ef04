"""The DuckDB database: queries, transactions, batch inserts, and writing it out afresh."""

import os
import shutil
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from mindgraph.model.errors import StoreError
from mindgraph.model.times import from_micros, to_micros
from mindgraph.store.connection import Connection
from mindgraph.store.failures import explained

AMONG = "IN (SELECT unnest(?::VARCHAR[]))"  # takes one parameter: a collection of ids

_SETTINGS: dict[str, Any] = {
    "storage_compatibility_version": "v1.5.0",  # a newer DuckDB must not upgrade the file unasked
    "autoinstall_known_extensions": False,
    "checkpoint_threshold": "1TB",  # see `checkpoint_when_due`
    "threads": 1,  # most queries take a few milliseconds, and a second thread only adds to that
    "allocator_background_threads": sys.platform == "linux",  # or jemalloc keeps what a query has freed
    "memory_limit": "256MB",  # mostly a cache of sealed pages, which the system's own cache also holds
}

_LONGEST_LOG = 16 * 2**20
_OUR_MISTAKES = (duckdb.ProgrammingError, duckdb.DataError, duckdb.IntegrityError)


def micros(moment: datetime | None) -> int | None:
    return None if moment is None else to_micros(moment)


def moment(value: int | None) -> datetime | None:
    return None if value is None else from_micros(value)


class Database:
    def __init__(self, path: Path, *, read_only: bool = False) -> None:
        self.path = path
        self._checkpoint_at = _LONGEST_LOG
        self._draft = path.with_name(f"{path.name}.new")
        self._kept: dict[str, list[tuple[Any, ...]]] = {}
        self._transacting: set[int] = set()  # threads
        with self._reporting(OSError, *_OUR_MISTAKES):
            self._connection = Connection(lambda: duckdb.connect(str(path), read_only, _SETTINGS))
            if not read_only:
                _delete(self._draft)  # of a rewrite that was cut short

    def close(self) -> None:
        """Waits for the queries under way. Later ones raise StoppingError."""
        self._connection.close()

    def rows(self, sql: str, *parameters: Any) -> list[tuple[Any, ...]]:
        values = [list(p) if isinstance(p, set | frozenset | tuple | Mapping) else p for p in parameters]
        with self._cursor() as cursor:
            return cursor.execute(sql, values).fetchall()

    def kept_rows(self, sql: str) -> Sequence[tuple[Any, ...]]:
        """For a small table that most requests read: kept until the next write, as a query takes 2 ms."""
        if self._transacting:
            return self.rows(sql)
        kept = self._kept  # a write that begins from here on leaves this one behind
        if sql not in kept:
            kept[sql] = self.rows(sql)
        return kept[sql]

    def arrays(self, sql: str, *parameters: Any) -> dict[str, Any]:
        """Each column as a numpy array, by name: far faster than rows where there are many."""
        with self._cursor() as cursor:
            return dict(cursor.execute(sql, parameters).fetchnumpy())

    def column(self, sql: str, *parameters: Any) -> list[Any]:
        return [row[0] for row in self.rows(sql, *parameters)]

    def value(self, sql: str, *parameters: Any) -> Any:
        return next(iter(self.column(sql, *parameters)), None)

    def run(self, sql: str, *parameters: Any) -> None:
        try:
            self.rows(sql, *parameters)
        finally:
            self._kept = {}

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
        with self._cursor():
            self.run("BEGIN")
            self._transacting.add(threading.get_ident())
            try:
                yield
                self.run("COMMIT")
            except BaseException:
                with suppress(duckdb.Error, StoreError):  # a failed commit has rolled back already
                    self.run("ROLLBACK")
                raise
            finally:
                self._transacting.discard(threading.get_ident())

    def checkpoint_when_due(self) -> None:
        """Move a long log into the file. If that fails, nothing is lost, and it is tried again later.

        DuckDB would do it within a commit, and report that as failed though its rows are stored.
        """
        with suppress(FileNotFoundError):
            size = _logs(self.path)[0].stat().st_size
            if size >= self._checkpoint_at:
                try:
                    self.run("CHECKPOINT")
                    self._checkpoint_at = _LONGEST_LOG
                except StoreError:
                    self._checkpoint_at = size + _LONGEST_LOG

    def copy_to(self, path: Path) -> None:
        """A new file with the rows of one moment and no trace of deleted ones. Reads and writes go on."""
        alias, quoted = f"copy_{os.urandom(4).hex()}", str(path).replace("'", "''")
        with self._reporting(OSError), self._cursor():
            try:
                _delete(path)
                own = self.value("SELECT current_database()")
                self.run(f"ATTACH '{quoted}' AS {alias}")
                try:
                    with self.transaction():
                        self.run(f'COPY FROM DATABASE "{own}" TO {alias}')
                    self.run(f"CHECKPOINT {alias}")  # closing would do it too, but keep quiet if it failed
                finally:
                    with suppress(duckdb.Error, StoreError):
                        self.run(f"DETACH {alias}")
                _sync(path)
            except BaseException:
                _delete(path)
                raise

    def rewrite(self) -> None:
        """Put a fresh copy in the file's place. Nobody may write meanwhile.

        Whenever it is cut short, the file is the old one or the new one, and whole.
        """
        # A log that outlived the old file would be replayed into the new one.
        with self._connection.alone():  # DuckDB refuses while a reader may need the rows as they were
            self.run("CHECKPOINT")
        self.copy_to(self._draft)
        with self._reporting(OSError), self._connection.released():
            if any(log.exists() and log.stat().st_size for log in _logs(self.path)):
                _delete(self._draft)
                raise StoreError(f"the log of {self.path} could not be written into it: check the disk")
            self._draft.replace(self.path)
            shutil.rmtree(f"{self.path}.tmp", ignore_errors=True)  # pages spilt before a crash
            if sys.platform != "win32":  # where a folder cannot be opened, and need not be
                _sync(self.path.parent)

    @contextmanager
    def _cursor(self) -> Iterator[duckdb.DuckDBPyConnection]:
        with self._reporting(), self._connection.cursor() as cursor:
            yield cursor

    @contextmanager
    def _reporting(self, *also: type[Exception]) -> Iterator[None]:
        try:
            yield
        except also as error:
            raise explained(self.path, error) from error
        except _OUR_MISTAKES:
            raise
        except duckdb.Error as error:
            raise explained(self.path, error) from error


def _logs(path: Path) -> list[Path]:
    return [path.with_name(path.name + suffix) for suffix in (".wal", ".wal.checkpoint", ".wal.recovery")]


def _delete(path: Path) -> None:
    for file in (*_logs(path), path):
        file.unlink(missing_ok=True)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)

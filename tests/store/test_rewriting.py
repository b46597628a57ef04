import threading
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing

from mindgraph.store.database import Database


def test_a_rewrite_waits_for_a_reader_that_began_before_the_last_write(tmp_path):
    is_reading, may_end = threading.Event(), threading.Event()
    with closing(Database(tmp_path / "memory.duckdb")) as db, ThreadPoolExecutor(2) as pool:
        db.run("CREATE TABLE numbers AS SELECT 1 AS n")

        def read():
            with db.transaction():
                db.value("SELECT n FROM numbers")
                is_reading.set()
                may_end.wait()
                return db.value("SELECT n FROM numbers")

        reading = pool.submit(read)
        is_reading.wait()
        db.run("UPDATE numbers SET n = 2")
        rewriting = pool.submit(db.rewrite)
        wait([rewriting], 0.5)  # time to go wrong
        may_end.set()
        rewriting.result()
        assert (reading.result(), db.value("SELECT n FROM numbers")) == (1, 2)

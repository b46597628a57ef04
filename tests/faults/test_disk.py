"""A full disk, as a limit on the size of files, and a database that is damaged or has been tampered with."""

import os
from contextlib import closing, contextmanager

import duckdb
import pytest

from mindgraph.engine.safekeeping.repairing import repair
from mindgraph.model.errors import StoreError
from mindgraph.store import Store, migrations
from mindgraph.store.damage import SEALS
from mindgraph.store.database import Database
from mindgraph.store.inspection import inspect_database
from mindgraph.vault.sealing import BrokenSealError, Sealer
from product import chat, run, run_json

FULL = "is full: free some space"


@contextmanager
def full_at(size):
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def sql(path, statement):
    with duckdb.connect(str(path)) as connection:
        return connection.execute(statement).fetchall()


def test_a_full_disk_refuses_writes_plainly_and_all_goes_on_once_there_is_room(mind, tmp_path):
    kept = mind.call("remember", text="The spare key is with Mrs Okafor")
    mind.settle()
    note = tmp_path / "note.md"
    note.write_text("The boiler is serviced in May.\n")
    with full_at(1):
        with pytest.raises(StoreError, match=FULL):
            mind.call("remember", text="The gate code is 4471")
        with pytest.raises(StoreError, match=FULL):
            mind.call("start_import", paths=[note])
        with pytest.raises(StoreError, match=FULL):
            mind.call("purge", id=kept["id"])
        assert mind.recall("spare key") == [kept["text"]]
    mind.call("remember", text="The gate code is 9902")
    assert mind.import_paths(note)["messages"] == 1
    mind.restart()
    assert mind.recall("gate code") == ["The gate code is 9902"] and kept["text"] in mind.current()


@pytest.fixture
def db(tmp_path):
    with closing(Database(tmp_path / "memory.duckdb")) as db:
        db.run("CREATE TABLE t AS SELECT uuid()::VARCHAR AS id FROM range(100000)")
        db.run("CHECKPOINT")
        yield db


def test_a_checkpoint_that_finds_no_room_fails_no_write_and_needs_no_restart(db):
    """DuckDB invalidates the open database when a checkpoint fails."""
    log = db.path.with_suffix(".duckdb.wal")
    db.run("INSERT INTO t SELECT uuid() FROM range(20000)")
    db._checkpoint_at = 0
    with full_at(db.path.stat().st_size):
        db.checkpoint_when_due()
        db.run("INSERT INTO t VALUES ('one more')")
        assert db.value("SELECT count(*) FROM t") == 120_001 and log.stat().st_size > 500_000
    db._checkpoint_at = 0
    db.checkpoint_when_due()
    assert not log.exists()
    db.close()
    assert sql(db.path, "SELECT count(*) FROM t") == [(120_001,)]


def test_each_migration_can_be_replayed_from_the_log_that_a_crash_leaves(tmp_path, monkeypatch):
    """DuckDB has had several faults in replaying changes of schema, which leave a file that does not open."""
    path, known = tmp_path / "memory.duckdb", migrations.known_migrations()
    for count in range(1, len(known) + 1):
        monkeypatch.setattr(migrations, "known_migrations", lambda count=count: known[:count])
        with closing(Database(path)) as db:
            db.run("PRAGMA disable_checkpoint_on_shutdown")
            migrations.migrate(db)
            db.run("INSERT INTO project_aliases VALUES (?, 'project', 'sealed')", str(count))
        assert path.with_suffix(".duckdb.wal").stat().st_size
        assert inspect_database(path).pending == []
    assert sql(path, "SELECT count(*) FROM project_aliases") == [(len(known),)]


def test_a_rewrite_that_finds_no_room_leaves_the_old_file_and_no_draft(db):
    with full_at(db.path.stat().st_size // 2), pytest.raises(StoreError, match=FULL):
        db.rewrite()
    assert [path.name for path in db.path.parent.iterdir()] == [db.path.name]
    db.rewrite()
    assert db.value("SELECT count(*) FROM t") == 100_000


def test_a_log_that_a_crash_tore_keeps_all_but_the_unfinished_write(db):
    db.run("PRAGMA disable_checkpoint_on_shutdown")
    for key in ("acknowledged", "torn"):
        db.run("INSERT INTO t VALUES (?)", key)
    db.close()
    log = db.path.with_suffix(".duckdb.wal")
    os.truncate(log, log.stat().st_size - 9)
    db.path.with_suffix(".duckdb.new").write_bytes(b"half a rewrite")
    with closing(Database(db.path)) as again:
        assert again.column("SELECT id FROM t WHERE length(id) < 30") == ["acknowledged"]
    assert [path.name for path in db.path.parent.iterdir()] == [db.path.name]


@pytest.mark.parametrize("harm", ["cut short", "flipped", "zeroed"])
def test_a_damaged_file_is_named_with_its_remedy_and_left_as_it_is(db, harm):
    db.close()
    whole = db.path.read_bytes()
    half = len(whole) // 2
    damaged = {
        "cut short": whole[:half],
        "flipped": whole[:half] + bytes([whole[half] ^ 1]) + whole[half + 1 :],
        "zeroed": bytes(len(whole)),
    }[harm]
    db.path.write_bytes(damaged)
    with (
        pytest.raises(StoreError, match=r"memory\.duckdb is damaged .* `mindgraph restore"),
        closing(Database(db.path)) as again,
    ):
        again.rows("FROM t")
    assert db.path.read_bytes() == damaged


def test_tampered_records_are_named_the_rest_is_searched_and_repair_mends_it(mind):
    records = chat("home", "2025-01-01", "I live in Dunedin.", "A hilly town.", title="Home", project="Life")
    mind.import_records(records)
    key = mind.call("remember", text="The spare key is with Mrs Okafor")["id"]
    mind.call("visibility", target="Life", level="private")
    mind.close()
    for table, condition in {"messages": "id = 'home:1'", "memories": f"id = '{key}'"}.items():
        sql(mind.profile.database, f"UPDATE {table} SET sealed = sealed || 'x' WHERE {condition}")
    mind.open()
    assert "Dunedin" in mind.recall("Where do I live?")[0]
    assert "`mindgraph repair`" in str(mind.call("status")["warnings"])
    with pytest.raises(BrokenSealError, match=f"memories/{key} is damaged or was tampered with"):
        mind.call("show", id=key)
    mind.close()

    for table in ("decisions", "imports", "forms", "statement_vectors", "conversations"):
        sql(mind.profile.database, f"UPDATE {table} SET sealed = 'x'")
    assert "lost     messages/home:1" in run("repair", "--dry-run").stdout
    assert {"table": "memories", "id": key, "derived": True} in run_json("repair")["damaged"]
    assert repair(mind.profile, mind.engine.unlocked, dry_run=True)["damaged"] == []

    mind.open()
    assert mind.import_records(records)["messages"] == 1
    assert mind.settle()["warnings"] == []
    assert mind.recall("Who has the spare key?") == ["The spare key is with Mrs Okafor"]
    assert [each["visibility"] for each in mind.call("restrictions")["restricted"]] == ["private"]


def test_repair_knows_every_sealed_column(tmp_path):
    Store(tmp_path / "memory.duckdb", Sealer(bytes(32))).close()
    blobs = "SELECT table_name, column_name FROM duckdb_columns() WHERE data_type = 'BLOB' AND NOT internal"
    assert set(sql(tmp_path / "memory.duckdb", blobs)) == {(seal.table, seal.column) for seal in SEALS}

import duckdb
import pytest

from mindgraph.model.errors import StoreError
from mindgraph.store import Store, migrations
from mindgraph.vault.sealing import BrokenSealError, Sealer

SEALER = Sealer(b"s" * 32)


def sql(path, statement):
    with duckdb.connect(str(path)) as connection:
        return connection.execute(statement).fetchall()


@pytest.fixture
def path(tmp_path):
    return tmp_path / "memory.duckdb"


def test_a_database_of_the_first_migration_is_brought_up_to_date_with_its_content(path, monkeypatch):
    known = migrations.known_migrations()
    with monkeypatch.context() as patch:
        patch.setattr(migrations, "known_migrations", lambda: known[:1])
        old = Store(path, SEALER)
    old.settings.put("greeting", "héllo")
    old.close()

    store = Store(path, SEALER)
    assert store.settings.get("greeting", None) == "héllo"
    store.close()
    assert [name for (name,) in sql(path, "SELECT name FROM migrations ORDER BY name")] == known


def test_a_newer_database_is_refused(path):
    Store(path, SEALER).close()
    sql(path, "INSERT INTO migrations VALUES ('m999_future', 0)")
    with pytest.raises(StoreError, match="newer"):
        Store(path, SEALER)


def test_a_file_that_is_no_database_is_named_and_left_alone(path):
    path.write_bytes(b"not a database" * 1000)
    with pytest.raises(StoreError, match=path.name):
        Store(path, SEALER)
    assert path.read_bytes() == b"not a database" * 1000


def test_a_failed_transaction_leaves_nothing(path):
    store = Store(path, SEALER)
    with pytest.raises(ZeroDivisionError), store.transaction():
        store.settings.put("half", 1)
        store.settings.put("done", 1 / 0)
    assert store.settings.get("half", None) is None
    store.close()


def test_a_sealed_value_moved_to_another_row_does_not_open(path):
    store = Store(path, SEALER)
    store.settings.put("a", "text")
    store.close()
    sql(path, "UPDATE settings SET key = 'b'")
    store = Store(path, SEALER)
    with pytest.raises(BrokenSealError, match="settings/b"):
        store.settings.get("b", None)
    store.close()

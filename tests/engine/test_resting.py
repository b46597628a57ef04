"""What the owner leaves undone, or lets go of, to be quick to start and small."""

import subprocess
import sys
import weakref

from mindgraph.engine import indexing, models, noticing
from product import chat, eventually


def said(key, text):
    return {"type": "memory", "id": key, "text": text, "valid_from": "2026-03-01"}


def test_names_are_joined_again_after_a_start_only_if_they_have_changed(mind, monkeypatch):
    def names():
        mind.settle()
        return {entity["name"] for entity in mind.call("entities")["entities"]}

    mind.import_records([said("a", "My sister Ana lives in Porto.")])
    assert "Ana" in names()
    joinings, join = [], noticing.join
    monkeypatch.setattr(noticing, "join", lambda forms: joinings.append(forms) or join(forms))
    mind.restart()
    assert "Ana" in names()
    assert not joinings

    with monkeypatch.context() as patch:  # as though the owner had stopped halfway
        patch.setattr(noticing.Noticing, "_join_names", lambda _: False)
        mind.import_records([said("b", "My sister Ana Silva is a vet.")])
        mind.close()
    mind.open()
    assert names() & {"Ana", "Ana Silva"} == {"Ana Silva"}
    assert len(joinings) == 1


def test_idle_distilling_models_are_freed_and_come_back(mind, monkeypatch):
    old = mind.call("remember", text="I am using Postgres for my project")
    mind.settle()
    backbone = weakref.ref(mind.engine.models.judge.get()._backbone)
    mind.settle()
    assert mind.engine.models.judge.get()._backbone is backbone()
    gate = weakref.ref(mind.engine.models.gate.get())
    monkeypatch.setattr(models, "_IDLE_SECONDS", 0)
    mind.settle()
    assert gate() is None
    new = mind.call("remember", text="I've migrated my project to SQLite")
    assert [memory["id"] for memory in new["replaced"]] == [old["id"]]


def test_tables_are_built_only_for_a_large_index_and_find_the_same(mind, monkeypatch):
    def table_counts():
        mind.engine.writer.between_writes(lambda: None)
        shelf = mind.engine.indexer._index._shelves["message"]
        return [len(part.tables.state[0]) for part in (shelf.keywords, shelf.vectors)]

    def import_parcels(numbers):
        turns = [turn for n in numbers for turn in chat(f"c{n}", "2025-01-01", f"Parcel {n}")]
        mind.import_records([turn | {"distilled": True} if "text" in turn else turn for turn in turns])

    monkeypatch.setattr(indexing, "_MOST_WITHOUT_TABLES", 200)
    import_parcels(range(100, 300))
    assert (mind.recall("Parcel 123")[0], table_counts()) == ("Parcel 123", [0, 0])
    import_parcels([300])
    assert (mind.recall("Parcel 123")[0], table_counts()) == ("Parcel 123", [1, 1])
    mind.restart()
    assert mind.recall("Parcel 123")[0] == "Parcel 123"
    eventually(lambda: table_counts() == [1, 1])


def test_lancedb_builds_its_rest_client_only_if_that_is_asked_for():
    script = """
import sys
from mindgraph.search.lance import load_lancedb
load_lancedb().connect("memory://")
assert "lance_namespace_urllib3_client.api" not in sys.modules
from lance_namespace_urllib3_client import ApiClient
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")

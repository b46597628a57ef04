"""What is kept in memory to spare queries says, after any write, what the store says."""

import threading

import pytest

from mindgraph.engine.held_memories import HeldMemories
from mindgraph.model.times import now
from product import chat


def memory(key, text, day, *sources, **fields):
    return {"type": "memory", "id": key, "text": text, "valid_from": day, "sources": sources, **fields}


def assert_in_step(mind, ever):
    mind.settle()
    mind.call("recall", query="anything", scope="messages", rerank=False)
    store, indexer = mind.engine.store, mind.engine.indexer
    ever.update(store.memories.ids())
    assert indexer.memories.get(ever) == store.memories.get(ever)
    messages = store.messages.ids()
    stale = {found.message for found in store.memories.staleness(messages, now())}
    assert set(filter(indexer.may_be_stale, messages)) >= stale
    afresh = HeldMemories()
    afresh.put(store.memories.get(ever).values(), store.memories.said_in(store.memories.ids()))
    assert vars(indexer.memories) == vars(afresh)
    return stale


def test_held_memories_follow_every_kind_of_write(mind):
    ever = set()
    records = chat(
        "c", "2026-03-01", "The queue is Beanstalk.", "Noted.", "I keep bees.", "Good.", project="A"
    )
    records = [record | {"distilled": True} if "text" in record else record for record in records]
    mind.import_records(
        [
            *records,
            memory("queue", "The queue is Beanstalk.", "2026-03-01", "c:0", project="A", conversation="c"),
            memory("bees", "I keep bees.", "2026-03-02", "c:2"),
            memory("tea", "I drink oolong.", "2026-03-03"),
        ]
    )
    assert assert_in_step(mind, ever) == set()
    assert not any(map(mind.engine.indexer.may_be_stale, ["c:0", "c:1", "c:2", "c:3"]))

    mind.call("remember", text="The queue is Pulsar.", replaces="queue")
    assert assert_in_step(mind, ever) == {"c:0", "c:1"}
    mind.call("forget", id="bees")
    assert assert_in_step(mind, ever) == {"c:0", "c:1", "c:2", "c:3"}
    mind.call("undo")
    assert assert_in_step(mind, ever) == {"c:0", "c:1"}
    assert not mind.engine.indexer.may_be_stale("c:3")
    for operation, arguments in [
        ("edit", {"id": "tea", "text": "I drink sencha."}),
        ("pin", {"id": "tea"}),
        ("remember", {"text": "I drink sencha."}),
        ("move", {"id": "tea", "project": "A"}),
        ("purge", {"id": "tea"}),
    ]:
        mind.call(operation, **arguments)
        assert_in_step(mind, ever)
    assert mind.engine.indexer.memories.get(["tea"]) == {}
    mind.restart()
    assert assert_in_step(mind, ever) == {"c:0", "c:1"}
    mind.call("remove", conversation="c")
    assert assert_in_step(mind, ever) == set()


def test_kept_rows_show_a_write_to_others_only_once_it_has_committed(mind):
    projects = mind.engine.store.projects
    seen = []

    def names():
        return [project.name for project in projects.all().values()]

    def create(name, fails=False):
        projects.create(name, [name])
        seen.append(names())
        reader = threading.Thread(target=lambda: seen.append(names()))
        reader.start()
        reader.join()
        if fails:
            raise LookupError

    assert names() == []
    mind.engine.writer.write(lambda _: create("One"))
    assert names() == ["One"]
    with pytest.raises(LookupError):
        mind.engine.writer.write(lambda _: create("Two", fails=True))
    assert names() == ["One"]
    assert seen == [["One"], [], ["One", "Two"], ["One"]]

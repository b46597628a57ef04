import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from mindgraph.search import tables
from mindgraph.search.entries import Entry


def crowd(library, count, text="Filler note {n} on gravel", name="crowd", **fields):
    """Enough memories to fill LanceDB tables, with random vectors."""
    entries = [Entry(f"{name}{n}", "memory", text.format(n=n), library.start, **fields) for n in range(count)]
    library.texts |= {entry.id: entry.text for entry in entries}
    library.index.put(entries)
    vectors = np.random.default_rng(count).integers(-127, 127, (count, 1, 384), np.int8)
    library.index.put_vectors(
        "memory", {e.id: row.tobytes() for e, row in zip(entries, vectors, strict=True)}
    )


@pytest.mark.parametrize("type", ["memory", "message"])
def test_an_entry_is_found_only_within_its_window(keywords, type):
    keywords.put(Entry("it", type, "walrus", keywords.day(10), valid_to=keywords.day(20)))
    assert [keywords.find("walrus", day=day) for day in (9, 10, 19, 20)] == [[], ["it"], ["it"], []]


def test_filters(keywords):
    keywords.remember("fact", "walrus", day=1, project="p", kind="fact", source="cursor", conversation="chat")
    keywords.remember("task", "walrus", day=2, project="q", kind="task")
    keywords.remember("gone", "walrus", forgotten=True)
    keywords.chat("chat", "walrus", day=3, project="p", source="cursor")
    for options, expected in [
        ({}, {"fact", "task", "chat0"}),
        ({"scope": "memories"}, {"fact", "task"}),
        ({"scope": "messages"}, {"chat0"}),
        ({"only_project": "p"}, {"fact", "chat0"}),
        ({"only_project": "unheard of"}, set()),
        ({"kind": "task"}, {"task"}),
        ({"source": "cursor"}, {"fact", "chat0"}),
        ({"since": keywords.day(2), "until": keywords.day(2)}, {"task"}),
        ({"hidden_projects": frozenset({"p", "unheard of"})}, {"task"}),
        ({"hidden_ids": frozenset({"task", "chat0"})}, {"fact"}),
        ({"hidden_ids": frozenset({"chat"})}, {"task"}),
        ({"limit": 0}, set()),
    ]:
        assert set(keywords.find("walrus", **options)) == expected, options


def test_neighbours_and_links_do_not_bring_back_what_is_hidden(library):
    library.chat("c", "Which grinder should I get?", "The Niche Zero grinder.")
    library.remember("open", "I want a grinder.")
    library.remember("secret", "The grinder is a present.")
    library.links["open"] = ["secret"]
    assert set(library.find("grinder", hidden_ids=frozenset({"c1", "secret"}))) == {"c0", "open"}


def test_a_new_text_replaces_the_old(keywords):
    keywords.remember("it", "walrus")
    keywords.remember("it", "narwhal")
    assert (keywords.find("walrus"), keywords.find("narwhal")) == ([], ["it"])


def test_a_removed_entry_is_gone_and_can_return(keywords):
    keywords.chat("c", "walrus", "narwhal")
    keywords.index.remove("message", ["c0", "c0", "unknown"])
    assert keywords.find("walrus") == []
    keywords.chat("c", "walrus")
    assert keywords.find("walrus")[0] == "c0"


@pytest.mark.parametrize("change", [{"project": "new"}, {"title": "Renamed"}])
def test_the_same_text_keeps_its_vectors_until_they_are_cleared(library, change):
    library.chat("c", "Our beagle is called Pickle.")
    library.index.put([Entry("c0", "message", library.texts["c0"], library.start, **change)])
    assert library.find("my dog's name") == ["c0"]
    library.index.clear_vectors()
    assert (library.find("my dog's name"), library.find("beagle")) == ([], ["c0"])


def test_vectors_that_fit_no_entry_are_passed_over(keywords):
    keywords.remember("it", "walrus")
    keywords.index.put_vectors("memory", {"it": b"\1" * 2 * 384, "no": b"\1" * 384})
    assert keywords.find("walrus") == ["it"]


def test_the_tables_find_by_word_and_by_meaning(library):
    library.remember("dog", "Our beagle is called Pickle.")
    crowd(library, 3000)
    assert library.find("my dog's name") == ["dog"]
    assert library.find("note 2718")[0] == "crowd2718"


def test_held_tables_stay_unbuilt_when_vectors_are_cleared(library, monkeypatch):
    monkeypatch.setattr(tables, "_table", lambda _: pytest.fail("a table was built"))
    library.index.hold_tables(True)
    library.index.clear_vectors()
    crowd(library, 9000)  # more than a block of vectors
    library.remember("dog", "Our beagle is called Pickle.")
    assert library.find("my dog's name") == ["dog"]
    assert library.find("note 2718")[0] == "crowd2718"


def test_texts_without_terms_fill_a_table(keywords):
    crowd(keywords, 200, text="is it?")
    keywords.remember("it", "walrus")
    assert keywords.find("walrus") == ["it"]


def test_better_matches_that_are_filtered_out_do_not_crowd_out_the_rest(keywords):
    keywords.remember("wanted", "One walrus among seals, gulls, terns and puffins", project="small")
    crowd(keywords, 3000, name="open")
    crowd(keywords, 2000, text="walrus", project="secret")
    assert keywords.find("walrus", hidden_projects=frozenset({"secret"})) == ["wanted"]
    assert keywords.find("walrus", only_project="small") == ["wanted"]
    assert keywords.find("walrus", boost_project="small")[0] == "wanted"
    assert len(keywords.find("walrus", limit=500)) == 500


def test_searches_stay_right_while_small_writes_are_merged(keywords, monkeypatch):
    monkeypatch.setattr(tables, "_PAUSE_SECONDS", 0)
    keywords.remember("first", "walrus")

    def write():
        for n in range(900):
            keywords.remember(f"m{n}", f"seal ID_{n:03}")
            if n % 3 == 0:
                keywords.index.remove("memory", [f"m{n}"])

    with ThreadPoolExecutor(1) as pool:
        writing = pool.submit(write)
        while not writing.done():
            assert keywords.find("walrus") == ["first"]
            time.sleep(0.005)
        writing.result()
    for thread in threading.enumerate():
        if thread.name == "index-merge":
            thread.join()
    found = [keywords.find(f"ID_{n:03}") for n in range(0, 900, 50)]
    assert found == [[f"m{n}"] if n % 3 else [] for n in range(0, 900, 50)]


def test_lancedb_gets_no_word_and_leaves_the_temp_folder_alone(keywords, monkeypatch):
    given = []
    create = tables._table
    monkeypatch.setattr(tables, "_table", lambda data: given.append(str(data.to_pylist())) or create(data))
    temp = Path(os.environ["TMPDIR"])
    os.utime(temp, (0, 0))  # making a file there, even for a moment, would move this
    crowd(keywords, 3000, text="walrus number {n}")
    assert keywords.find("walrus")
    assert given
    assert not any("walrus" in data.lower() for data in given)
    assert temp.stat().st_mtime == 0


def test_passages_beyond_one_fragment_of_a_table_are_found():
    codes = np.zeros((2**20 + 200, 1), np.uint8)
    codes[-1] = 255
    segments = tables.Segments(lambda some: tables.code_table(codes[some]), lambda some: some, 1_000)
    segments.add(np.arange(len(codes)))
    nearest = [segment.near(np.ones(8, np.int8), 1)[0] for segment in segments.state[0]]
    assert len(codes) - 1 in nearest

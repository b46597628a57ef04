import json
import os
import socket
import sys
import time
from types import SimpleNamespace

import pytest

from exports import (
    chatgpt_chat,
    claude_chat,
    write_chatgpt_export,
    write_claude_code_transcript,
    write_claude_export,
)
from mindgraph.engine import importing, priority
from mindgraph.engine.caller import Caller
from mindgraph.model.errors import NotFoundError
from mindgraph.model.times import now
from mindgraph.store.imports import Import, ImportState
from product import chat, eventually

WALNUTS = ["I am allergic to walnuts. What can I bake?", "Try a lemon cake."]
DJANGO = ["We use Django 5 for the backend. How do I add caching?", "Set CACHES."]


def counts(report):
    return report["conversations"], report["messages"], report["memories"]


def test_a_later_export_adds_only_what_is_new(mind, tmp_path):
    write_chatgpt_export(tmp_path / "may.zip", [chatgpt_chat("Baking", WALNUTS)])
    write_chatgpt_export(
        tmp_path / "june.zip", [chatgpt_chat("Baking", [*WALNUTS, "Thanks!"]), chatgpt_chat("Cache", DJANGO)]
    )
    assert counts(mind.import_paths(tmp_path / "may.zip")) == (1, 2, 1)
    assert counts(mind.import_paths(tmp_path / "june.zip")) == (1, 3, 1)
    before = mind.call("export")
    assert counts(mind.import_paths(tmp_path / "may.zip", tmp_path / "june.zip")) == (0, 0, 0)
    assert mind.call("export") == before


def test_memories_cite_their_messages_keep_their_time_and_are_linked(mind):
    mind.import_records(
        chat("a", "2024-02-29", "My dog is a greyhound.")
        + chat("b", "2024-03-05", "My dog is allergic to chicken.")
    )
    first, second = mind.export("memory")
    assert (first["sources"], first["valid_from"]) == (["a:0"], "2024-02-29T10:00:00Z")
    assert [(edge["from"], edge["to"]) for edge in mind.export("edge")] == [(second["id"], first["id"])]
    assert mind.call("show", id=first["id"])["source_messages"][0]["text"] == "My dog is a greyhound."


def test_bad_files_and_lines_are_named_and_the_rest_is_kept(mind, tmp_path):
    write_claude_export(tmp_path / "good.zip", [claude_chat("Baking", WALNUTS)])
    (tmp_path / "cut.zip").write_bytes((tmp_path / "good.zip").read_bytes()[:200])
    lines = [
        {"type": "memory", "id": "m1", "text": "Tea, no sugar", "valid_from": "2026-01-01"},
        {"type": "memory", "id": "m2", "text": "No date", "valid_from": "yesterday"},
    ]
    (tmp_path / "own.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    report = mind.import_paths(*(tmp_path / name for name in ("cut.zip", "missing", "own.jsonl", "good.zip")))
    assert [(os.path.basename(s["path"]), s["fatal"]) for s in report["skipped"]] == [  # noqa: PTH119
        ("cut.zip", True),
        ("missing", True),
        ("own.jsonl", False),
    ]
    assert 'line 2 has no usable "valid_from"' in report["skipped"][2]["reason"]
    assert counts(report) == (1, 2, 2)


def test_secrets_are_redacted_on_every_way_in(mind):
    key = "sk-ant-api03-" + "Xy9kQ2mZ" * 6
    memory = {"type": "memory", "id": "m", "text": f"Old key {key}", "valid_from": "2026-01-01"}
    mind.import_records([*chat("c", "2026-01-01", f"My key is {key}", title=key), memory])
    mind.call("edit", id=mind.call("remember", text=f"Deploy with {key}")["id"], text=f"Ship with {key}")
    exported = json.dumps(mind.call("export"))
    assert "Ship with" in exported
    assert "Xy9kQ2mZ" not in exported


def test_an_edited_note_updates_its_memories_in_either_order(open_mind, tmp_path):
    path = tmp_path / "shop" / "CLAUDE.md"
    path.parent.mkdir()
    versions = [
        (1_700_000_000, "- Use tabs for indentation\n- Releases go out on Mondays\n"),
        (1_710_000_000, "- Use tabs for indentation\n- Every pull request needs two reviews\n"),
    ]
    for name, order in (("forward", versions), ("backward", versions[::-1])):
        mind = open_mind(name)
        for modified, text in order:
            path.write_text(text)
            os.utime(path, (modified, modified))
            mind.import_paths(path)
        assert mind.current() == ["Every pull request needs two reviews", "Use tabs for indentation"]
        assert "Mondays" not in " ".join(mind.recall("when do releases go out?"))
        assert "Mondays" in mind.recall("when do releases go out?", as_of="2024-01-01")[0]


def test_export_and_import_give_the_same_history(open_mind):
    first = open_mind("first")
    first.import_records(
        chat("a", "2026-01-05", *WALNUTS, title="Cake", project="Home") + chat("b", "2026-02-05", *DJANGO)
    )
    first.call("remember", text="I am using Postgres for my project", at="2026-03-04", project="Shop")
    first.call("remember", text="I am using Postgres for my project", at="2026-04-04", project="Shop")
    new = first.call("remember", text="I've migrated my project to SQLite", at="2026-06-12", project="Shop")
    first.call("edit", id=new["id"], text="The shop runs on SQLite")
    first.call("forget", id=first.call("remember", text="My locker is number 12")["id"])
    first.settle()

    second = open_mind("second")
    exported = first.call("export")
    second.import_records(exported)
    imported = second.call("export")
    # The edited memory finds its neighbours by its new words there, so it may gain a `related` edge.
    assert [record for record in imported if record in exported or record["kind"] != "related"] == exported
    assert counts(second.import_records(exported)) == (0, 0, 0)


def test_a_grouping_by_likeness_does_not_become_a_stated_project_through_an_export(open_mind):
    first, second = open_mind("first"), open_mind("second")
    said = "I am using Postgres for my project."
    first.import_records(chat("a", "2026-03-04", said, project="Coding", grouped_by_likeness=True))
    second.import_records(first.call("export"))
    assert [(p["name"], p["inferred"]) for p in second.call("projects")["projects"]] == [("Coding", True)]
    second.call("remember", text="I've migrated my project to SQLite", at="2026-06-12", project="Shop")
    assert second.current() == ["I've migrated my project to SQLite"]


def test_walls_come_through_an_export(open_mind):
    first, second = open_mind("first"), open_mind("second")
    first.call("remember", text="The merger closes in June", project="Acme")
    first.call("visibility", target="Acme", level="walled")
    first.call("visibility", target=first.call("remember", text="I see a therapist")["id"], level="private")
    second.import_records(first.call("export"))
    for query in ("merger", "therapist"):
        assert second.recall(query)
        assert second.call("recall", Caller(is_agent=True), query=query)["results"] == []


def test_windows_given_in_a_file_are_kept(mind):
    mind.import_records(
        [
            {"type": "memory", "id": "old", "text": "I cycle to work", "valid_from": "2025-01-01"}
            | {"valid_to": "2025-06-01", "superseded_by": "new", "lapses_at": "2025-12-01"},
            {
                "type": "memory",
                "id": "over",
                "text": "I have a lodger",
                "valid_from": "2025-02-01",
                "valid_to": "2025-03-01",
            },
            {
                "type": "memory",
                "id": "new",
                "text": "I take the tram",
                "valid_from": "2025-06-01",
                "kind": "decision",
            },
            {"type": "edge", "from": "new", "to": "over", "kind": "supports"},
        ]
    )
    windows = {m["id"]: (m["valid_to"], m["superseded_by"]) for m in mind.export("memory")}
    assert windows == {
        "old": ("2025-06-01T00:00:00Z", "new"),
        "over": ("2025-03-01T00:00:00Z", None),
        "new": (None, None),
    }
    assert {"type": "edge", "from": "new", "to": "over", "kind": "supports"} in mind.export("edge")


def test_removing_an_import_takes_its_memories_and_reopens_what_they_replaced(mind):
    mind.import_records(chat("march", "2026-03-04", "I am using Postgres for my project.", source="chatgpt"))
    before = mind.call("export")
    june = chat("june", "2026-06-12", "I've migrated my project to SQLite.", source="claude")
    added = mind.import_records(june)
    assert counts(mind.call("remove", import_id=added["id"], preview=True)) == (1, 1, 1)
    assert "SQLite" in mind.current()[0]

    for what in ({"import_id": added["id"]}, {"source": "claude"}, {"conversation": "june"}):
        assert counts(mind.call("remove", **what)) == (1, 1, 1)
        mind.settle()
        assert mind.call("export") == before
        assert not any("SQLite" in text for text in mind.recall("SQLite"))
        assert counts(mind.import_records(june)) == (1, 1, 1)
    with pytest.raises(NotFoundError):
        mind.call("remove", source="gemini")


def test_a_resumed_transcript_adds_only_its_new_lines_and_outlives_its_file(mind, tmp_path):
    first, resumed = tmp_path / "first.jsonl", tmp_path / "resumed.jsonl"
    write_claude_code_transcript(first, DJANGO)
    write_claude_code_transcript(resumed, [*DJANGO, "And sessions?"], session="first")
    resumed.write_text(resumed.read_text().replace('"first"', '"fork"'))
    assert mind.import_paths(first)["messages"] == 2
    first.unlink()
    assert mind.import_paths(tmp_path)["messages"] == 1
    assert len(mind.export("message")) == 3


def test_an_import_that_was_cut_short_is_resumed(mind, tmp_path):
    write_chatgpt_export(tmp_path / "export.zip", [chatgpt_chat("Baking", WALNUTS)])
    record = Import("cut-short", Caller().at, [str(tmp_path / "export.zip")])
    mind.engine.writer.write(lambda change: change.store.imports.put(record))
    mind.restart()
    mind.settle()
    assert "walnuts" in mind.current()[0]


def test_without_models_keywords_work_and_the_rest_catches_up(open_mind, monkeypatch, tmp_path):
    with socket.socket() as unanswered, monkeypatch.context() as offline:
        unanswered.bind(("127.0.0.1", 0))
        offline.setenv("HF_ENDPOINT", f"http://127.0.0.1:{unanswered.getsockname()[1]}")
        offline.setenv("MINDGRAPH_MODELS", str(tmp_path / "no-models"))
        mind = open_mind()
        report = mind.import_records(chat("c", "2026-03-04", *WALNUTS))
        assert "cannot download" in report["warnings"][0]
        mind.call("remember", text="My bicycle is green")
        assert mind.recall("lemon")[0] == "Try a lemon cake."
        assert mind.recall("bicycle") == ["My bicycle is green"]
        assert mind.call("status")["pending"]["embedding"] >= 3

    mind.restart()
    assert set(mind.settle()["pending"].values()) == {0}
    assert "walnuts" in mind.recall("nut allergy", scope="memories")[0]


def test_conversations_are_found_and_read_whole(mind):
    mind.import_records(
        chat("cake", "2026-01-05", *WALNUTS, title="Baking") + chat("cache", "2026-02-05", *DJANGO)
    )
    assert [c["id"] for c in mind.call("conversations")["conversations"]] == ["cache", "cake"]
    (found,) = mind.call("conversations", query="lemon cake")["conversations"]
    assert (found["title"], found["messages"], found["match"]["id"]) == ("Baking", 2, "cake:1")
    assert [message["text"] for message in mind.call("show", id="cake")["messages"]] == WALNUTS


def test_the_multilingual_embedder_is_offered_and_finds_across_languages(mind):
    texts = ["Meine Schwester ist allergisch gegen Erdnüsse", "Wir fahren im Sommer mit dem Zug nach Italien"]
    mind.import_records(
        [record for n, text in enumerate(texts) for record in chat(f"c{n}", "2026-01-05", text)]
    )
    assert mind.call("embedder")["suggested"] == "multilingual"
    assert mind.call("embedder", use="multilingual")["suggested"] is None
    mind.settle()
    assert mind.recall("peanut allergy")[0] == texts[0]


def test_a_cancelled_import_is_still_reported_so_after_a_restart(mind):
    record = Import("cut", now(), ["/gone.zip"], state=ImportState.CANCELLED)
    mind.engine.writer.write(lambda change: change.store.imports.put(record))
    eventually(lambda: mind.call("import_status", id="cut", wait=1)["finished"])
    assert mind.call("import_status", id="cut")["phase"] == "cancelled"


def test_an_import_finishes_though_others_keep_the_background_busy(mind, tmp_path, monkeypatch):
    monkeypatch.setattr(importing, "_STEADY_ARRIVALS", 2)
    monkeypatch.setattr(mind.engine.background, "has_finished", lambda *_: time.sleep(0.05))
    write_chatgpt_export(tmp_path / "may.zip", [chatgpt_chat("Baking", WALNUTS)])
    job = mind.call("start_import", paths=[tmp_path / "may.zip"])["id"]

    def remember_and_look():
        mind.call("remember", text=f"The locker's code is {now():%f}")
        return mind.call("import_status", id=job, wait=0.5)["finished"]

    eventually(remember_and_look)
    assert counts(mind.call("import_status", id=job)) == (1, 2, 1)


@pytest.mark.skipif(sys.platform != "linux", reason="sessions have a priority on Linux alone")
def test_an_import_lowers_the_session_and_raises_it_though_the_kernel_first_refuses(mind, monkeypatch):
    asked = []

    def write_text(niceness):
        asked.append(niceness)
        if len(asked) == 2:
            raise BlockingIOError

    monkeypatch.setattr(priority, "_SESSION", SimpleNamespace(write_text=write_text))
    monkeypatch.setattr(os, "getsid", lambda _: os.getpid())
    mind.import_records(chat("a", "2024-02-29", "Hello"))
    assert asked == ["10", "0", "0"]

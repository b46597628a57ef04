import json
import re
import threading

import pytest

from claude_code import Session
from extension.payloads import chat_on
from mindgraph.cli import purging as cli_purging
from mindgraph.engine.browser.capturing import SeenChat, capture_chat
from mindgraph.engine.caller import Caller
from mindgraph.model.errors import InvalidInputError, NotFoundError, StoreError
from mindgraph.store import Store
from product import chat, eventually

AGENT = Caller(is_agent=True)
ILLNESS = "I was diagnosed with sarcoidosis in 2021."

without_models = pytest.mark.usefixtures("without_models")


def memory(key, text, day="2025-01-01", **fields):
    return {"type": "memory", "id": key, "text": text, "valid_from": day, **fields}


def as_given(records):
    return [record | {"distilled": True} if record["type"] == "message" else record for record in records]


def about(mind, word):
    return next(record["id"] for record in mind.export("memory") if word in record["text"])


def everything(mind):
    return json.dumps([record for record in mind.call("export") if record["type"] != "purge"])


def held_ids(report):
    return re.findall(r"forget (\w+) --purge", str(report["skipped"]))


def health_chat(key="health"):
    turns = [
        f"{ILLNESS} I live in Dunedin.",
        "That must have been hard.",
        "Which walks are near?",
        "Since you were diagnosed with sarcoidosis in 2021, take the flat one.",
        "Thanks. Is the harbour path open?",
        "It is.",
    ]
    return chat(key, "2025-05-01", *turns, title="Living with sarcoidosis")


def test_a_memory_goes_with_its_message_its_echoes_and_its_edits_and_stays_gone(disk, mind):
    mind.import_records(health_chat())
    key = about(mind, "sarcoidosis")
    mind.call("edit", id=key, text="I have had sarcoidosis for years")
    mind.call("handoff", active_work=f"Asked about walks. {ILLNESS.upper()}")
    export = mind.call("export")

    preview = mind.call("purge", id=key[:6], preview=True)
    assert (preview["memories"], preview["messages"], preview["lessons"], preview["titles"]) == (1, 3, 1, 1)
    assert ["Dunedin" in kept["text"] for kept in preview["kept"]] == [True]
    assert mind.call("export") == export and disk.holding("sarcoidosis")

    reply = mind.call("purge", id=key)
    assert all(reply[name] == preview[name] for name in ("memories", "messages", "lessons", "titles"))
    assert disk.holding("sarcoidosis") == set() == disk.holding_records({key, "health:0", "health:3"})
    assert mind.recall("sarcoidosis") == [] and "Dunedin" in mind.recall("Where do I live?")[0]
    assert [m["id"] for m in mind.call("show", id="health")["messages"]] == [
        "health:2",
        "health:4",
        "health:5",
    ]
    assert mind.call("show", id=about(mind, "Dunedin"))["conversation"] == "health"
    with pytest.raises(NotFoundError):
        mind.call("undo")

    mind.restart()
    mind.import_records(health_chat())
    mind.import_records(export)
    mind.import_records([r for r in health_chat("copy") if r["type"] == "message"])
    mind.import_records([memory("elsewhere", ILLNESS.lower())])
    mind.call("rederive")
    mind.settle()
    assert "sarcoidosis" not in everything(mind) and not disk.holding("sarcoidosis")

    mind.call("remove", conversation="health")
    assert mind.current() == []


@without_models
def test_what_is_said_again_on_purpose_is_kept_also_through_an_export(open_mind):
    mind, other = open_mind(), open_mind("other")
    said = {"text": "The safe opens with 4471", "at": "2025-01-01", "project": "House"}
    first = mind.call("remember", **said)
    mind.call("purge", project="House")
    assert mind.call("remember", **said)["id"] != first["id"]
    other.import_records(mind.call("export"))
    assert mind.current() == other.current() == [said["text"]]


@without_models
def test_a_conversation_goes_but_not_what_was_also_said_elsewhere(disk, mind):
    records = [
        *chat("one", "2025-02-01", "I use Vim. I moved to Tromso.", "Noted.", title="Tromso"),
        *chat("two", "2025-03-01", "I use Vim."),
        memory("home", "I live in Bergen", valid_to="2025-02-01", superseded_by="moved"),
        memory("moved", "I moved to Tromso", "2025-02-01", sources=["one:0"]),
        memory("vim", "I use Vim", "2025-02-01", sources=["one:0"]),
        memory("vim-again", "I use Vim", "2025-03-01", sources=["two:0"]),
        {"type": "verdict", "earlier": "vim", "later": "vim-again", "relation": "same", "confidence": 1},
    ]
    mind.import_records(as_given(records))
    preview = mind.call("purge", id="one", preview=True)
    assert [[r["id"] for r in preview[name]] for name in ("kept", "reopened")] == [["vim"], ["home"]]

    retried = Caller()
    for _ in range(2):
        mind.call("purge", retried, id="one")
    assert mind.current() == ["I live in Bergen", "I use Vim"] and not disk.holding("Tromso")
    assert len(mind.export("purge")) == 1

    mind.import_records(chat("one", "2025-02-01", "I use Vim.", "Noted.", "Tromso is dark in winter."))
    assert "Tromso" not in everything(mind)


@without_models
def test_another_projects_memory_with_the_same_words_stays_with_its_chat(mind):
    rule = "Tests must pass before every release"
    records = [r for p in ("Ant", "Bee") for r in chat(p, "2025-01-01", rule, f"Yes: {rule}.", project=p)]
    records += [memory(f"of-{p}", rule, project=p, sources=[f"{p}:0"]) for p in ("Ant", "Bee")]
    mind.import_records(as_given(records))
    assert [kept["id"] for kept in mind.call("purge", id="of-Ant", preview=True)["kept"]] == ["of-Bee"]
    mind.call("purge", id="of-Ant")
    assert [r["id"] for r in mind.export("message") + mind.export("memory")] == ["Bee:0", "Bee:1", "of-Bee"]


@without_models
def test_the_words_with_which_an_offer_was_taken_are_not_hunted_in_other_chats(mind):
    yes = "Yes, please go with that one."
    records = chat("db", "2025-01-01", "Which database?", "I suggest CockroachDB for the shop.", yes)
    records += chat("paint", "2025-01-02", "Which paint?", "Ochre.", yes)
    mind.import_records(as_given([*records, memory("choice", "The shop uses CockroachDB", sources=["db:2"])]))
    mind.call("purge", id="choice")
    assert [message["id"] for message in mind.export("message") if "Which" not in message["text"]] == [
        "paint:1",
        "paint:2",
    ]


def test_a_watched_note_does_not_bring_a_line_back_when_its_paragraph_changes(disk, mind, tmp_path):
    note = tmp_path / "notes" / "me.md"
    note.parent.mkdir()
    note.write_text(f"{ILLNESS}\n\nI keep three hens in the garden.\n")
    mind.call("watch", path=note.parent, notes=True)
    eventually(lambda: "sarcoidosis" in str(mind.current()))
    mind.call("purge", id=about(mind, "sarcoidosis"))
    note.write_text(f"{ILLNESS} It is mild.\n\nI keep three hens in the garden.\n\nI drive a red van.\n")
    eventually(lambda: "red van" in everything(mind))
    assert "sarcoidosis" not in everything(mind) and not disk.holding("sarcoidosis")
    assert not any(message.get("withdrawn_at") for message in mind.export("message"))


@without_models
def test_the_browser_does_not_bring_back_a_message_or_a_chat(disk, mind):
    def see(*turns):
        key, record = chat_on("chatgpt", "Lungs", turns)
        seen = SeenChat(site="chatgpt", chat=key, seen_at="2026-03-03", record=record)
        capture_chat(mind.engine.store, mind.engine.writer, seen)
        return mind.export("message")

    turns = [ILLNESS, "That must have been hard.", "Which walks are near?", "The harbour path."]
    first = see(*turns)[0]
    mind.call("purge", id=first["id"])
    assert [message["text"] for message in see(*turns)] == turns[2:]
    mind.call("purge", id=first["conversation"])
    assert see(*turns, "And is the path flat?", "It is.") == [] == mind.export("conversation")
    assert not disk.holding("sarcoidosis") and not disk.holding("path")


def test_a_memory_tool_file_and_a_live_session_lose_only_those_words(disk, mind, home):
    def tool(command, **arguments):
        return mind.call("memory_tool", input={"command": command, "path": "/memories/me.md", **arguments})

    tool("create", file_text=f"# Me\n\n- {ILLNESS}\n- I keep three hens in the garden.\n")
    session = Session(lambda event: mind.call("hook", event=event)["context"], home / "work" / "diary")
    session.turn("Open the diary for this year", "It is open.")
    todos = {"List the sarcoidosis visits since I was diagnosed in 2021": "pending", "Buy ink": "pending"}
    session.turn(f"Put this in the diary: {ILLNESS}", "The sarcoidosis is in.", todos)
    mind.settle()
    while "sarcoidosis" in str(mind.current()):
        mind.call("purge", id=about(mind, "sarcoidosis"))
    assert disk.holding("sarcoidosis") == set()
    assert tool("view")["text"].endswith("1\t# Me\n     2\t\n     3\t- I keep three hens in the garden.")

    session.turn("Now draw up the index of the diary", "Done.")
    mind.settle()
    assert [h["next_actions"] for h in mind.call("handoffs")["handoffs"]] == [["Buy ink"]]
    assert disk.holding("sarcoidosis") == set()


@without_models
def test_a_purge_shows_agents_nothing_that_was_hidden_and_is_not_theirs_to_ask(mind):
    records = chat("talk", "2025-01-01", "I owe Dara 9000.", "Noted.", "How do I repay a secret debt?")
    records += [memory("debt", "I owe Dara 9000", sources=["talk:0"])]
    mind.import_records(as_given([*records, memory("plan", "The merger is in May", project="Deal")]))
    for target in ("debt", "Deal"):
        mind.call("visibility", target=target, level="private")
    with pytest.raises(InvalidInputError, match="agent cannot purge"):
        mind.call("purge", AGENT, id="debt", preview=True)

    mind.call("purge", id="debt")
    mind.call("purge", project="Deal")
    mind.call("remember", text="The secret merger was put off", project="Deal")
    assert len(mind.recall("secret")) == 2
    assert mind.call("recall", AGENT, query="secret")["results"] == []


@without_models
def test_what_was_moved_out_of_a_project_stays_and_what_is_said_later_is_new(disk, mind):
    records = [r for key in ("in", "out") for r in chat(key, "2025-01-01", f"Text {key}", project="Xanadu")]
    mind.import_records(as_given(records))
    mind.call("move", id="out", project="Kept")
    mind.call("purge", project="xanadu")
    mind.import_records(as_given(records + chat("unseen", "2025-01-02", "An old chat", project="Xanadu")))
    assert [(c["id"], c["project"]) for c in mind.export("conversation")] == [("out", "Kept")]
    assert not disk.holding("Xanadu")

    mind.import_records(as_given(chat("later", "2099-01-01", "A fresh start", project="Xanadu")))
    assert mind.call("show", id="later")["project"] == "Xanadu"


@without_models
def test_the_record_has_no_words_and_does_the_same_under_another_secret_in_either_order(open_mind):
    here, before, after = (open_mind(name) for name in ("default", "before", "after"))
    shared = as_given(
        [
            *health_chat("sarcoidosis-chat"),
            memory("illness", ILLNESS, sources=["sarcoidosis-chat:0"]),
            memory("town", "I live in Dunedin", sources=["sarcoidosis-chat:0"]),
            *chat("work", "2025-01-01", "Zephyr is late", project="Zephyr"),
        ]
    )
    theirs = [
        memory("reworded", "My lungs are ill", sources=["sarcoidosis-chat:0"]),
        memory("unsynced", "Zephyr has no budget", project="Zephyr"),
    ]
    here.import_records(shared)
    here.call("purge", id="illness")
    here.call("purge", project="Zephyr")
    records = here.export("purge")
    assert not any(word in json.dumps(records).lower() for word in ("sarcoidosis", "zephyr", "illness"))

    header = {"type": "header", "format": "mindgraph", "version": 1}
    for mind, files in (
        (before, [[header, *records], shared + theirs]),
        (after, [shared + theirs, [header, *records]]),
    ):
        for file in files:
            for key in held_ids(mind.import_records(file)):
                mind.call("purge", id=key)
        assert mind.current() == ["I live in Dunedin"]
        assert [m["id"] for m in mind.export("message")] == [m["id"] for m in here.export("message")]
        assert mind.call("projects")["projects"] == [] and mind.export("purge") == records


@without_models
def test_a_files_purges_erase_nothing_until_they_are_agreed_to(open_mind):
    mine, theirs = open_mind(), open_mind("theirs")
    mine.import_records([memory("mine", "The launch is in June", project="Website")])
    old = [memory("illness", ILLNESS), memory("theirs", "The logo is teal", project="Website")]
    theirs.import_records([*old, memory("tea", "I take tea black")])
    theirs.call("purge", project="Website")
    theirs.call("purge", id="illness")
    mine.profile.backups.mkdir(exist_ok=True)
    (backup := mine.profile.backups / "before.mgbackup").touch()

    (key,) = held_ids(mine.import_records(theirs.call("export")))
    mine.import_records(old[:1])  # the purge that reached nothing here was taken, and bars this
    mine.restart()
    mine.settle()
    assert mine.current() == ["I take tea black", "The launch is in June"] and backup.exists()
    assert held_ids(mine.import_records(theirs.call("export"))) == [key]
    preview = mine.call("purge", id=key, preview=True)
    assert [record["id"] for record in preview["erased"]] == ["mine"]
    assert "here erase 1 memory, 1 automatic backup" in next(cli_purging._preview(preview))

    assert [mine.call("purge", id=key)["memories"] for _ in range(2)] == [1, 0]
    assert mine.import_records(theirs.call("export"))["skipped"] == []
    assert mine.call("export") == theirs.call("export")


@without_models
def test_bytes_that_could_not_be_cleared_are_reported_and_cleared_after_a_restart(disk, mind, monkeypatch):
    def fail(_):
        raise StoreError("the disk is full")

    mind.import_records([memory(key := "illness", ILLNESS)])
    mind.restart()  # which moves it from the log into the file
    with monkeypatch.context() as patch:
        patch.setattr(Store, "rewrite", fail)
        with pytest.raises(StoreError, match="still on the disk: the disk is full"):
            mind.call("purge", id=key)
        assert "still on the disk" in str(mind.settle()["warnings"])
        mind.close()
    assert disk.holding("sarcoidosis")  # deleting and closing are not enough
    mind.open()
    assert mind.settle()["warnings"] == [] and not disk.holding("sarcoidosis")


@without_models
def test_background_work_that_read_before_a_purge_does_not_write_after_it(mind):
    key, written = mind.call("remember", text=ILLNESS)["id"], []

    def stage():
        purging = threading.Thread(target=mind.call, args=["purge"], kwargs={"id": key})
        purging.start()
        purging.join()
        mind.engine.writer.write(written.append)
        return False

    assert mind.engine.writer.heeding_purges(stage)() and not written


def test_the_search_tables_are_built_again_and_readers_ride_out_the_swap(mind, monkeypatch):
    monkeypatch.setattr("mindgraph.engine.indexing._MOST_WITHOUT_TABLES", 0)
    mind.import_records(as_given(r for n in range(150) for r in chat(f"c{n}", "2025-01-01", f"Parcel {n}")))
    mind.recall("parcel")
    shelf = mind.engine.indexer._index._shelves["message"]
    tables = [shelf.keywords.tables, shelf.vectors.tables]
    eventually(lambda: all(each.state[0] for each in tables))
    counts, done = [], threading.Event()

    def count():
        while not done.is_set():
            counts.append(mind.engine.store.messages.count())
        counts.append(mind.engine.store.messages.count())

    reader = threading.Thread(target=count)
    reader.start()
    mind.call("purge", id="c7")
    done.set()
    reader.join()
    assert counts[-1] == 149
    assert [len({p for segment in each.state[0] for p in segment.passages}) for each in tables] == [149, 149]
    assert mind.recall("Parcel 8")[0] == "Parcel 8"

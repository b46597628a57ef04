import shutil
from datetime import timedelta

import pytest

from extension.payloads import chat_on
from mindgraph.engine.browser.capturing import SeenChat, capture_chat
from mindgraph.engine.caller import Caller
from mindgraph.engine.syncing import rounds, service
from mindgraph.model.errors import InvalidInputError, RecoveryKeyError, SyncError
from mindgraph.model.purges import Marked, mark
from mindgraph.model.times import now, to_micros
from mindgraph.sync.storage import Storage
from product import chat, eventually
from sync.machines import assert_alike, connect, key_of, memory, note, stored_text, sync_until_quiet

pytestmark = pytest.mark.usefixtures("no_background")


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "shared"


@pytest.fixture
def pair(open_mind, folder):
    minds = open_mind("laptop"), open_mind("desktop")
    connect(*minds, url=folder)
    return minds


@pytest.fixture
def batches_read(monkeypatch):
    names, get = [], Storage.get
    monkeypatch.setattr(Storage, "get", lambda self, name: (names.append(name), get(self, name))[1])
    return lambda: [name for name in names if name.endswith(".batch")]


def batches(folder):
    return sorted(folder.glob("machines/*/*.batch"), key=lambda path: path.name)


def test_a_machine_joins_with_its_own_memories_and_only_changes_travel(open_mind, folder, batches_read):
    laptop, desktop = open_mind("laptop"), open_mind("desktop")
    laptop.import_records(chat("c", "2026-01-05", "We use Django.", title="Backend", project="Tallybook"))
    note(desktop, "My bicycle is green")
    connect(laptop, desktop, url=folder)
    sync_until_quiet(laptop, desktop)
    assert_alike(laptop, desktop)
    assert (laptop.current(), len(desktop.export("message"))) == (["My bicycle is green"], 1)
    assert [(m["name"], m["is_this"]) for m in desktop.call("sync_status")["machines"] if m["synced_at"]] == [
        ("desktop", True),
        ("laptop", False),
    ]
    everything = b"".join(bytes(p) + (p.read_bytes() if p.is_file() else b"") for p in folder.rglob("*"))
    assert not any(word in everything for word in (b"Django", b"Backend", b"Tallybook", b"laptop"))

    read = batches_read()
    desktop.restart()
    assert (desktop.call("sync")["sent"], batches_read()) == (0, read)
    note(laptop, "The boiler is serviced in May")
    assert (laptop.call("sync")["sent"], desktop.call("sync")["received"]) == (1, 1)
    (latest,) = batches_read()[len(read) :]
    assert "Django" not in stored_text(folder, laptop, latest)


def test_broken_batches_are_named_and_sent_again(pair, folder):
    laptop, desktop = pair
    texts = ["My bicycle is green", "The boiler is serviced in May", "I play the cello", "Tea, no sugar"]
    for text in texts:
        note(laptop, text, project="Home")
        laptop.call("sync")
    cut, missing, replaced, good = batches(folder)
    cut.write_bytes(cut.read_bytes()[:40])
    missing.unlink()
    shutil.copy(good, replaced)
    shutil.copy(good, good.with_name("00000004 (conflicted copy).batch"))

    damaged, absent = desktop.call("sync")["warnings"]
    assert "00000001.batch is half copied, damaged or tampered with, like 1 more" in damaged
    assert "00000002.batch is missing" in absent
    assert damaged in desktop.call("status")["warnings"]
    assert [(m["text"], m["project"]) for m in desktop.export("memory")] == [("Tea, no sugar", "Home")]
    laptop.call("sync")
    next(folder.glob(f"machines/{good.parent.name}/head")).write_bytes(b"")
    assert ["head is missing or damaged" in warning for warning in desktop.call("sync")["warnings"]] == [True]
    assert desktop.current() == sorted(texts)


def test_wrong_keys_and_storage_that_is_gone_lose_nothing(pair, folder, tmp_path, monkeypatch):
    laptop, desktop = pair
    for operation, arguments, error, words in [
        ("sync_join", {"url": folder, "recovery_key": key_of(desktop)}, RecoveryKeyError, "another key"),
        ("sync_join", {"url": tmp_path, "recovery_key": key_of(laptop)}, SyncError, "no synced memory"),
        ("sync_init", {"url": folder}, SyncError, "another profile's memory"),
        ("sync_init", {"url": tmp_path / "second"}, SyncError, "sync leave"),
        ("sync_init", {"url": tmp_path / "no" / "drive"}, SyncError, "cannot make the folder"),
        ("sync_init", {"url": "relative"}, InvalidInputError, "a full path"),
        ("sync_init", {"url": "s3://key:secret@bucket"}, InvalidInputError, "no key in it"),
    ]:
        with pytest.raises(error, match=words):
            desktop.call(operation, **arguments)

    note(laptop, "My bicycle is green")
    folder.rename(tmp_path / "away")
    with pytest.raises(SyncError, match="connect its drive"):
        laptop.call("sync")
    (tmp_path / "away").rename(folder)

    def put_and_fail(self, name, content, put=Storage.put):
        put(self, name, content)
        if name.endswith(".batch"):
            raise SyncError("the answer was lost")

    with monkeypatch.context() as patch, pytest.raises(SyncError, match="lost"):
        patch.setattr(Storage, "put", put_and_fail)
        laptop.call("sync")
    laptop.call("sync")
    assert (desktop.call("sync")["warnings"], desktop.current()) == ([], ["My bicycle is green"])

    note(desktop, "I play the cello")
    desktop.call("sync")
    shutil.rmtree(folder)
    folder.mkdir()
    with pytest.raises(SyncError, match="no longer in"):
        desktop.call("sync")
    laptop.call("sync_init", url=folder)
    desktop.call("sync")
    laptop.call("sync")
    assert len(laptop.current()) == 2

    left = desktop.call("sync_status")["machines"][0]["id"]
    assert desktop.call("sync_leave")["url"] is None
    assert [machine["name"] for machine in laptop.call("sync")["machines"]] == ["laptop"]
    shutil.rmtree(folder / "machines" / left)
    laptop.call("sync")
    assert "cello" in stored_text(folder, laptop)
    (folder / "mindgraph-sync.json").write_text('{"format": "mindgraph-sync", "version": 2}')
    with pytest.raises(SyncError, match="newer MindGraph"):
        laptop.call("sync")


def test_a_clock_that_runs_ahead_is_named_and_does_not_win(pair, monkeypatch):
    laptop, desktop = pair
    key, ahead = note(laptop, "My bicycle is green"), now() + timedelta(days=30)
    laptop.call("edit", Caller(f"{to_micros(ahead)}-{'0' * 16}"), id=key, text="My bicycle is red")
    with monkeypatch.context() as patch:
        patch.setattr(rounds, "now", lambda: ahead)
        laptop.call("sync")
    assert "the clock of laptop is 30 days" in desktop.call("sync")["warnings"][0]
    desktop.call("pin", id=key)
    assert desktop.call("undo")["undone"] == "pin"
    desktop.call("edit", id=key, text="My bicycle is blue")
    desktop.call("sync")
    laptop.call("sync")
    assert laptop.current() == desktop.current() == ["My bicycle is blue"]


def test_a_purge_reaches_the_others_and_leaves_the_storage(pair, folder, open_mind):
    laptop, desktop = pair
    talk = chat("c", "2026-01-05", "I am allergic to quinoa.", "Noted.", "I live in Leeds.", title="Quinoa")
    laptop.import_records(
        talk
        + chat("moved", "2026-01-06", "We deploy on Fridays.", project="Zephyr")
        + [memory("Allergic to quinoa", sources=["c:0"]), memory("Lives in Leeds", sources=["c:2"])]
        + [memory("Deploys on Fridays", project="Zephyr", sources=["moved:0"])]
    )
    note(laptop, "The launch is in June", project="Zephyr")
    create = {"command": "create", "path": "/memories/a.md", "file_text": "The safe is behind the clock"}
    laptop.call("memory_tool", input=create)
    laptop.call("sync")
    desktop.call("sync")
    shutil.copy(first := batches(folder)[0], copy := first.with_name("00000001.sync-conflict-1.batch"))

    # The machine that wrote it all is away, and adds to the project meanwhile.
    desktop.call("move", id="moved", project="Shop")
    desktop.call("purge", id=next(m["id"] for m in desktop.export("memory") if "quinoa" in m["text"]))
    desktop.call(
        "purge", id=next(c["id"] for c in desktop.export("conversation") if c["title"] == create["path"])
    )
    desktop.call("purge", project="Zephyr")
    note(laptop, "The budget is secret", project="Zephyr")
    laptop.call("sync")
    assert desktop.call("sync")["rewritten"] == 2
    assert not copy.exists()
    stored = stored_text(folder, laptop).lower()
    assert [word for word in ("quinoa", "zephyr", "launch", "budget", "safe", "leeds") if word in stored] == [
        "leeds"
    ]

    phone = open_mind("phone")
    connect(laptop, phone, url=folder)
    for mind in (laptop, phone):
        mind.call("sync")
        assert mind.current() == desktop.current()
    assert len(phone.current()) == 2


def test_what_is_moved_into_a_project_that_is_purged_elsewhere_goes_everywhere(pair, folder):
    laptop, desktop = pair
    laptop.import_records(chat("c", "2026-01-05", "We deploy on Fridays.", title="Deploys"))
    note(laptop, "The launch is in June", project="Zephyr")
    note(laptop, "My bicycle is green")
    budget = note(laptop, "The budget is secret")
    sync_until_quiet(laptop, desktop)
    for key in (budget, "c"):
        desktop.call("move", id=key, project="Zephyr")
    laptop.call("purge", project="Zephyr")
    sync_until_quiet(laptop, desktop)
    assert (laptop.current(), laptop.export("conversation")) == (["My bicycle is green"], [])
    assert_alike(laptop, desktop)
    assert not any(word in stored_text(folder, laptop) for word in ("budget", "eploy", "Zephyr"))


def test_a_purge_that_arrives_leaves_hidden_what_only_this_machine_knew_to_hide(pair):
    laptop, desktop = pair
    secret = note(laptop, "The merger is in May")
    laptop.call("visibility", target=secret, level="private")
    laptop.call("sync")
    desktop.call("sync")
    heir = note(desktop, "The merger is in June", "2026-02-01")
    verdict = {"type": "verdict", "earlier": secret, "later": heir, "relation": "replaces", "confidence": 1}
    desktop.import_records([{"type": "header", "format": "mindgraph"}, verdict])
    laptop.call("purge", id=secret)
    sync_until_quiet(laptop, desktop)
    for mind in pair:
        assert [(r["id"], r["visibility"]) for r in mind.call("restrictions")["restricted"]] == [
            (heir, "private")
        ]


def test_a_files_purge_does_not_reach_another_machine_unasked(pair):
    laptop, desktop = pair
    purge = {
        "type": "purge",
        "id": "p",
        "at": "2026-02-01",
        "marks": [mark(Marked.STATEMENT, note(desktop, "Tea"))],
    }
    report = laptop.import_records([{"type": "header", "format": "mindgraph"}, purge])
    assert "wait for your consent" in report["skipped"][0]["reason"]
    laptop.call("sync")
    desktop.call("sync")
    assert desktop.current() == ["Tea"]


def test_a_reply_that_grew_is_sent_again(pair):
    laptop, desktop = pair
    key, record = chat_on("chatgpt", "Kiln", ["Which kiln?", "An electric"])
    for reply in ("An electric", "An electric one."):
        list(record["mapping"].values())[-1]["message"]["content"]["parts"] = [reply]
        seen = SeenChat(site="chatgpt", chat=key, seen_at=now(), record=record)
        capture_chat(laptop.engine.store, laptop.engine.writer, seen)
        laptop.call("sync")
    desktop.call("sync")
    records = desktop.call("export")
    assert records[-1]["text"] == "An electric one."

    records[-1]["text"] += " It needs no flue."
    desktop.import_records(records)
    desktop.call("sync")
    laptop.call("sync")
    assert laptop.export("message")[-1]["text"].endswith("flue.")


def test_what_is_said_in_a_kept_project_during_a_sync_is_not_sent(mind, folder, monkeypatch):
    connect(mind, url=folder)
    note(mind, "The merger closes in June", project="Acme")
    mind.call("sync_keep", project="Acme")
    monkeypatch.setattr(rounds, "clear", lambda *_: note(mind, "The price is agreed", project="Acme"))
    mind.call("sync")
    assert len(mind.current()) == 2 and "price" not in stored_text(folder, mind)


def test_a_project_is_kept_on_one_machine(pair, folder):
    laptop, desktop = pair
    laptop.import_records(chat("c", "2026-01-05", "The merger closes in June.", title="Deal", project="Acme"))
    note(laptop, "My bicycle is green")
    laptop.call("sync")
    assert laptop.call("sync_keep", project="acme")["kept"] == ["Acme"]
    laptop.call("rename_project", project="Acme", name="Globex")
    laptop.call("handoff", active_work="Read the contract", project="Globex")
    laptop.import_records(chat("web", "2026-02-05", "The price is agreed."))
    laptop.call("move", id=note(laptop, "Agreed on a price", sources=["web:0"]), project="Globex")
    laptop.call("sync")
    stored = stored_text(folder, laptop).lower()
    assert not any(word in stored for word in ("merger", "deal", "acme", "globex", "contract", "price"))
    desktop.call("sync")
    assert desktop.current() == ["My bicycle is green"]

    laptop.call("sync_keep", project="Globex", kept=False)
    laptop.call("sync")
    desktop.call("sync")
    assert_alike(laptop, desktop)


def test_a_copied_machine_takes_a_new_identity_and_the_owner_syncs_unasked(
    open_mind, folder, monkeypatch, sync_unasked
):
    laptop = open_mind("laptop")
    connect(laptop, url=folder)
    laptop.call("sync")
    laptop.close()
    shutil.copytree(laptop.profile.folder, laptop.profile.folder.with_name("copy"))
    monkeypatch.setattr(service, "_AFTER_A_CHANGE", 0.2)
    sync_unasked()
    laptop.open()
    copy = open_mind("copy")
    note(laptop, "My bicycle is green")
    note(copy, "I play the cello")
    eventually(lambda: laptop.engine.store.memories.count() == copy.engine.store.memories.count() == 2)
    eventually(lambda: len(list(folder.glob("machines/*/head"))) == 3)
    assert len(laptop.call("sync")["machines"]) == 2

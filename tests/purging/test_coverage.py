"""A purge leaves nothing in any table, nor in the file's free blocks."""

import json

from claude_code import Session
from mindgraph.engine.caller import Caller
from product import chat

# Each table is either filled by the history below and emptied by purging it, or is named here with the
# reason that its rows may stay. A new table fails the test until it is one or the other.
MAY_STAY = {
    "migrations": "names of migrations",
    "settings": "the person's own settings, and keyed hashes",
    "dreams": "times",
    "deliveries": "times and sizes, once the ids and folders have been taken out",
    "hook_events": "dealt with, and so deleted, before a purge",
    "purges": "times",
    "purge_marks": "hashes",
    "sync_checked": "ids and keyed hashes, by which sync finds the batches to rewrite",
    "sync_held": "the same",
}
SECRET = "Quillfeather"


def row_counts(mind):
    db = mind.engine.store._db
    tables = db.column("SELECT table_name FROM duckdb_tables() WHERE NOT temporary")
    return {table: db.value(f"SELECT count(*) FROM {table}") for table in tables}


def live_through_a_project(mind, home):
    """Uses every feature that stores something, always about the secret. Returns the session."""
    session = Session(lambda e: mind.call("hook", event=e)["context"], home / "work" / SECRET)
    session.start()
    session.turn(
        f"We decided to use Postgres for {SECRET}.", f"{SECRET} it is.", {f"Seed {SECRET}": "pending"}
    )
    session.turn(f"No, don't use tabs in {SECRET}. Always use spaces.", f"Spaces in {SECRET}.")
    session.teammate("explorer", f"Look at {SECRET}", f"The {SECRET} import fails because the feed is late.")
    session.event("TaskCompleted", task_id="1", task_subject=f"Name {SECRET}", teammate_name="ada")
    facts = [
        f"My colleague Orsolya {SECRET} lives in Ghent.",
        f"My colleague Orsolya {SECRET} plays the oboe.",
    ]
    doubt = {"type": "verdict", "earlier": "a", "later": "b", "relation": "contradicts", "confidence": 0.6}
    memories = [
        {"type": "memory", "id": key, "text": text, "project": SECRET, "valid_from": f"2025-0{month}-01"}
        for month, (key, text) in enumerate(zip("ab", facts, strict=True), 1)
    ]
    talk = chat("talk", "2025-03-01", facts[0], f"Noted: {SECRET}.", title=f"On {SECRET}", project=SECRET)
    loose = chat("loose", "2025-03-02", f"I grow {SECRET} beans on my allotment.")
    mind.import_records([*talk, *loose, *memories, doubt])
    mind.call("move", id="loose", project=SECRET)
    said = mind.call("remember", text=f"{SECRET} ships on Fridays", project=SECRET, links=["a"])
    mind.call("edit", id=said["id"], text=f"{SECRET} ships on Mondays")
    mind.call("undo")
    mind.call("redo")
    mind.call("remember", text=f"{SECRET} has a logo", project="Sideshow")
    mind.call("merge_projects", drop="Sideshow", keep=SECRET)
    mind.call("rename_project", project=SECRET, name=f"{SECRET} II")
    mind.call("handoff", active_work=f"Porting {SECRET}", project=SECRET)
    for day in "abc":
        mind.call("outcome", result="win", lesson=f"Lint {SECRET} ({day})", pattern="lint", project=SECRET)
    (directive,) = [d for d in mind.call("directives", project=SECRET)["directives"] if "Lint" in d["text"]]
    mind.call("edit_directive", id=directive["id"], text=f"Always lint {SECRET}")
    file = {"command": "create", "path": f"/memories/{SECRET}.md", "file_text": f"{SECRET} needs a licence."}
    mind.call("memory_tool", Caller(), input=file)
    (note,) = [c for c in mind.export("conversation") if c["source"] == "memory-tool"]
    mind.call("move", id=note["id"], project=SECRET)
    mind.settle()
    mind.call("pin_topic", name="Ghent")
    mind.call("mute_topic", name=f"{SECRET} II")
    assert SECRET in session.start("resume")
    mind.call("dream")
    mind.call("graph")
    mind.engine.hooks.log.flush()
    mind.settle()
    return session


def test_a_purged_project_leaves_no_row_and_no_byte_and_does_not_return(disk, mind, home):
    session = live_through_a_project(mind, home)
    export, before = mind.call("export"), row_counts(mind)
    assert {table for table, count in before.items() if not count} <= MAY_STAY.keys()
    ids = {r["id"] for r in export if r["type"] in ("conversation", "message", "memory", "handoff", "entry")}
    assert len({place.split("/")[0] for place in disk.holding(SECRET)}) > 10
    mind.profile.backups.mkdir(exist_ok=True)
    (mind.profile.backups / "before.mgbackup").write_bytes(disk.raw())

    reply = mind.call("purge", project=SECRET)

    assert reply["backups"] == 1 and SECRET not in json.dumps(reply)
    assert disk.holding(SECRET) == set() == disk.holding_records(ids)
    assert [key for key in ids if len(key) == 16 and key.encode() in disk.raw()] == []
    assert {table for table, count in row_counts(mind).items() if count} <= MAY_STAY.keys()
    assert mind.recall(SECRET) == []

    mind.import_paths(session.transcript)
    mind.import_records(export)
    session.turn(f"One more thing about {SECRET}: we deploy with Nomad.", "Noted.")
    mind.call("rederive")
    mind.settle()
    assert SECRET.lower() not in json.dumps(mind.call("export")).lower()
    assert all(place.startswith("imports/") for place in disk.holding(SECRET))  # the path that was just given
    assert mind.call("projects")["projects"] == []

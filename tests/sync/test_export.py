import json

import pytest

from mindgraph.cli.markdown import markdown
from mindgraph.engine.caller import Caller
from mindgraph.model.errors import NotFoundError
from mindgraph.store.terminals import Terminals
from mindgraph.store.twins import find_twins
from product import chat
from sync.machines import assert_alike, memory, note


def write_file(mind, command="create", **arguments):
    return mind.call("memory_tool", input={"command": command, **arguments})["text"]


def agent_finds(mind, query, folder=None):
    caller = Caller(is_agent=True, folder=folder and str(folder))
    return [hit["text"] for hit in mind.call("recall", caller, query=query)["results"]]


def test_all_that_the_person_did_comes_through_an_export(open_mind, home):
    first, second = open_mind("first"), open_mind("second")
    folder = home / "code" / "acme"
    folder.mkdir(parents=True)
    first.call("visibility", target=folder, level="walled")
    note(first, "The merger closes in June", project="acme")
    first.import_records(
        chat("cake", "2026-01-05", "I am allergic to walnuts.", "Noted.", title="Cake", project="Cooking")
        + chat("cache", "2026-02-05", "We use Redis for the cache.", project="Business")
    )
    old = note(first, "I am using Postgres for my project", "2026-03-04", "Shop")
    note(first, "I've migrated my project to SQLite", "2026-06-12", "Shop")
    first.call("remember", text="Backups run at night", links=[{"id": old, "kind": "prerequisite"}])
    first.call("rename_project", project="Cooking", name="Suppers")
    first.call("merge_projects", drop="Business", keep="Shop")
    first.call("move", id="cake", project="Home")
    first.call("mute_topic", name="Redis")
    first.call("pin_topic", name="Shop")
    first.call("handoff", active_work="Draft the schema", project="Business")
    first.call("outcome", result="win", lesson="Small commits help", project="Business")
    write_file(first, path="/memories/plan.md", file_text="Paint the fence\n\nSell the van")
    write_file(first, "str_replace", path="/memories/plan.md", old_str="Sell the van", new_str="")
    first.engine.writer.write(lambda change: change.store.table(Terminals).add_offshoot("cache", "cake"))
    first.settle()

    exported = first.call("export")
    report = second.import_records(exported)
    assert (report["skipped"], report["passed_over"]) == ([], {})
    assert second.call("export") == exported
    assert second.call("entities", only_muted=True)["entities"][0]["name"] == "Redis"
    assert [topic["name"] for topic in second.call("topics")["topics"] if topic["pinned"]] == ["Shop"]
    assert "Paint the fence" in write_file(second, "view", path="/memories/plan.md")
    assert not any("van" in text for text in second.recall("sell the van"))
    assert "The merger closes in June" in agent_finds(second, "merger", folder)
    assert "The merger closes in June" not in agent_finds(second, "merger")
    # The decisions are still decisions, and the old names still work.
    assert second.call("undo")["undone"] == "move"
    assert {c["id"]: c["project"] for c in second.export("conversation")}["cake"] == "Suppers"
    assert second.call("remember", text="Stock is counted monthly", project="business")["project"] == "Shop"


def test_two_histories_merge_in_either_order(open_mind):
    laptop, desktop = open_mind("laptop"), open_mind("desktop")
    opening = chat("c", "2026-01-05", "I live in Leeds.", "Noted.", title="Home")
    for mind, day, text in ((laptop, "2026-02-01", "I cycle."), (desktop, "2026-01-20", "I have a dog.")):
        going_on = [line | {"conversation": "c"} for line in chat(day, day, text, "Good.")[1:]]
        mind.import_records([*opening, *going_on])
    note(laptop, "I am using Postgres for my project", "2026-03-04", "shop")
    note(desktop, "I've migrated my project to SQLite", "2026-06-12", "Shop")
    laptop.call("rename_project", project="shop", name="Store")
    desktop.call("visibility", target="Shop", level="private")

    from_laptop, from_desktop = laptop.call("export"), desktop.call("export")
    laptop.import_records(from_desktop)
    desktop.import_records(from_laptop)
    assert_alike(laptop, desktop)
    assert [(p["name"], p["memories"]) for p in laptop.call("projects")["projects"]] == [("Store", 1)]
    assert not any("project" in text for text in agent_finds(laptop, "which database?"))
    said = [message["text"] for message in laptop.call("show", id="c")["messages"]]
    assert said == ["I live in Leeds.", "Noted.", "I have a dog.", "Good.", "I cycle.", "Good."]


def test_one_project_is_exported_alone(no_background, open_mind):
    first, second = open_mind("first"), open_mind("second")
    first.import_records(
        chat("ours", "2026-01-05", "We use *Django* for the backend.", project="Old name")
        + chat("theirs", "2026-01-06", "We use Rails for the backend.", project="Rival")
        + [memory("Uses Django", project="Old name", sources=["ours:0"])]
    )
    first.call("move", id="ours", project="Shop")
    new = note(first, "Rival moved to Porto", "2026-02-01", "Rival")
    note(first, "The office is in Leeds", project="Shop", superseded_by=new)
    for project in ("Shop", "Rival"):
        first.call("handoff", active_work=f"Ship {project}", next_actions=["Tag it"], project=project)
        first.call("outcome", result="win", lesson=f"Test {project} early", project=project)

    alone = first.call("export", project="shop")
    assert not any(word in json.dumps(alone) for word in ("Rival", "Rails", "Old name"))
    second.import_records(alone)
    assert [project["name"] for project in second.call("projects")["projects"]] == ["Shop"]
    assert ["Django" in text for text in second.current()] == [True]
    page = "\n".join(markdown(alone))
    assert all(
        part in page
        for part in ("```text\nWe use *Django*", "Ship Shop\n  - Next: Tag it", "win: Test Shop early")
    )
    with pytest.raises(NotFoundError):
        first.call("export", project="Nowhere")

    # Without its projects' lines a file goes by their names, and an excluded project stays out.
    second.import_records([r for r in first.call("export", project="Rival") if r["type"] != "project"])
    assert {c["id"]: c["project"] for c in second.export("conversation")} == {
        "ours": "Shop",
        "theirs": "Rival",
    }
    second.call("remove", conversation="ours")
    second.call("exclude", project="Shop")
    assert second.import_records(alone)["messages"] == 0


def test_what_was_forgotten_stays_so_in_a_file_of_memories_alone(no_background, open_mind):
    first, second = open_mind("first"), open_mind("second")
    first.call("forget", id=note(first, "My locker is number 12"))
    second.import_records(first.export("memory"))
    assert [record["ending"] for record in second.export("memory")] == ["forgotten"]


@pytest.mark.parametrize(
    ("one", "other", "are_twins"),
    [
        ("name:shop", "name:shop folder:/a/shop", True),
        ("name:api remote:x folder:/a/api", "name:other remote:x folder:/b/other", True),
        ("name:api home:code/api folder:/a/code/api", "name:api home:code/api folder:/b/code/api", True),
        ("name:api folder:/acme/api", "name:api folder:/globex/api", False),
        ("name:api remote:x folder:/a/api", "name:api remote:y folder:/a/api", False),
        ("vendor:1 guessed-name:cello", "vendor:2 guessed-name:cello", False),
    ],
)
def test_which_projects_of_two_machines_are_one(one, other, are_twins):
    found = find_twins(["old", "new"], {"old": one.split(), "new": other.split()})
    assert found == {"old": "old", "new": "old" if are_twins else "new"}

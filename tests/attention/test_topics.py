import pytest

from histories import AGENT, ago, memory, often, said, topics
from mindgraph.attention.entities import entities_of, linked_by_entity
from mindgraph.model.errors import InvalidInputError, NotFoundError


def test_a_topic_enters_small_rises_and_fades(mind):
    assert topics(mind) == {}
    mind.import_records(often("how do I tune kafka?", [100, 98, 97, 96, 95]))
    assert topics(mind, 101) == {}
    path = [topics(mind, day)["Kafka"] for day in (99.9, 94.9, 80, 65)]
    assert [topic["zone"] for topic in path] == ["nearby", "focus", "nearby", "background"]
    assert path[0]["weight"] < 0.3 < path[1]["weight"]
    assert topics(mind) == {}
    assert mind.recall("kafka")


def test_only_the_persons_own_words_count_and_reading_is_no_touch(mind):
    pasted = "what is this?\n```\nwe use Redis\n```"
    mind.import_records(
        [*said("Use Kafka", 1, role="assistant"), *said(pasted, 1), memory("We use Docker", 1)]
    )
    before = topics(mind, 0.5), topics(mind)["Docker"]["weight"]
    assert list(before[0]) == ["Docker"]
    mind.call("brief", AGENT)
    mind.call("recall", AGENT, query="docker")
    assert (topics(mind, 0.5), pytest.approx(topics(mind)["Docker"]["weight"], abs=0.002)) == before


def test_people_fade_slowly_and_a_resolved_detail_fast(mind):
    mind.import_records(
        often("Ana Silva looked at the login bug and the billing migration", [14, 13, 12, 11])
        + said("I fixed the login bug", 10)
        + often("my friend Tomasz uses Redis", [130, 125, 120])
    )
    assert topics(mind, 10.5)["login bug"]["zone"] == "focus"
    assert set(topics(mind)) == {"Ana Silva", "billing migration", "Tomasz"}


def test_focus_is_a_handful_and_links_lift(mind):
    tools = "Kafka, Redis, Docker, Terraform, Grafana, Django and Svelte"
    mind.import_records(
        [memory(f"We compared {tools}", day) for day in (1, 2, 3)]
        + [memory("nginx sits before Django", 20)]
        + [memory("Ansible is fine", 20)]
    )
    found = topics(mind)
    assert [topic["zone"] for topic in found.values()].count("focus") == 5
    assert [link["name"] for link in found["nginx"]["links"]] == ["Django"]
    assert found["Ansible"]["weight"] < found["nginx"]["weight"] < found["Django"]["weight"] / 2


def test_the_order_of_imports_does_not_matter(open_mind):
    parts = [
        often("ana says quillby is slow", [3, 2], "Shop"),
        [memory("Ana Silva pays for Quillby", 9, "Shop"), memory("The shop runs on PostgreSQL", 4, "Shop")],
    ]
    maps = []
    for name, order in (("one", parts), ("two", parts[::-1])):
        mind = open_mind(name)
        for part in order:
            mind.import_records(part)
        maps.append(
            {n: (t["kind"], t["zone"], t["weight"], t["memories"]) for n, t in topics(mind, 1).items()}
        )
    assert maps[0] == maps[1]
    assert {name: entry[3] for name, entry in maps[0].items()} == {
        "Shop": 2,
        "Ana Silva": 1,
        "Quillby": 1,
        "PostgreSQL": 1,
    }


def test_pin_and_mute(mind):
    mind.import_records(
        [memory("We use Ansible", 500), memory("Kafka holds the orders", 1), memory("I cycle", 1)]
    )
    assert mind.call("pin_topic", name="ansible")["pinned"]
    assert mind.call("mute_topic", name="Kafka")["muted"]
    mind.restart()
    assert {name: topic["zone"] for name, topic in topics(mind).items()} == {"Ansible": "focus"}
    text = mind.call("brief")["text"]
    assert "Ansible (tool)" in text and "Kafka" not in text
    assert [entity["name"] for entity in mind.call("entities", only_muted=True)["entities"]] == ["Kafka"]
    assert mind.call("pin_topic", name="Kafka", pinned=False)["muted"]
    mind.call("mute_topic", name="Kafka", muted=False)
    mind.call("pin_topic", name="Ansible", pinned=False)
    assert list(topics(mind)) == ["Kafka"]
    with pytest.raises(NotFoundError, match="mindgraph entities"):
        mind.call("pin_topic", name="Nobody")


def test_an_entitys_memories_come_in_order_and_tie_together(mind):
    last = memory("Ana moved to Porto", 1)
    first = memory("my sister ana lives in Lisbon", 30, superseded_by=last["id"])
    middle = memory("Ana Silva teaches chemistry", 10)
    others = [memory("Tom Reed fixes bikes", 5), memory("Tom Hale sells them", 5)]
    mind.import_records([last, first, middle, *others])
    story = mind.call("entity", name="ana")
    assert (story["name"], story["aliases"]) == ("Ana Silva", ["Ana"])
    assert [(m["before"], m["id"], m["after"]) for m in story["memories"]] == [
        (None, first["id"], middle["id"]),
        (first["id"], middle["id"], last["id"]),
        (middle["id"], last["id"], None),
    ]
    assert mind.call("entity", name=story["id"][:8], limit=1)["memories"][0]["before"] == middle["id"]
    assert mind.call("entity", name="Ana", as_of=ago(20))["total"] == 1
    with pytest.raises(InvalidInputError, match="could be"):
        mind.call("entity", name="Tom")
    store = mind.engine.store
    assert linked_by_entity(store, [first["id"], others[0]["id"]]) == {
        first["id"]: [last["id"], middle["id"]]
    }
    assert [entity.name for entity in entities_of(store, [last["id"]])[last["id"]]] == ["Ana", "Porto"]


def test_names_follow_edits_forgetting_and_erasure(mind):
    chat = said("I see Dr Okafor on Fridays", 1)
    secret, tool = memory("I see Dr Okafor", 1, sources=[chat[1]["id"]]), memory("We use Redis", 1)
    first = mind.import_records([*chat, secret, tool])
    mind.call("edit", id=tool["id"], text="We use Valkey")
    mind.settle()
    assert set(topics(mind)) == {"Dr Okafor", "Valkey"}
    mind.call("undo")
    mind.settle()
    mind.call("forget", id=secret["id"])
    assert list(topics(mind)) == [entity["name"] for entity in mind.call("entities")["entities"]] == ["Redis"]
    mind.call("remove", import_id=first["id"])
    mind.settle()
    assert mind.engine.store._db.value("SELECT count(*) FROM forms") == 0


def test_topics_follow_renames_and_merges(mind):
    mind.import_records([memory("It has a till", 1, "Shop"), memory("It has a door", 2, "Store")])
    mind.call("pin_topic", name="Shop")
    mind.call("rename_project", project="Shop", name="Kiosk")
    mind.call("merge_projects", drop="Store", keep="Kiosk")
    assert [(name, t["pinned"], t["memories"]) for name, t in topics(mind).items()] == [("Kiosk", True, 2)]


def test_nothing_hidden_lends_an_agent_a_name(mind):
    chat = said("Dr Okafor rang", 1)
    private = memory("Dr Okafor is my therapist", 1, sources=[chat[1]["id"]])
    mind.import_records(
        [*chat, private, memory("Ana Silva runs Kafka here", 1, "Merger"), memory("I had lunch with Ana", 2)]
    )
    mind.call("pin_topic", name="Merger")
    for target in ("Merger", private["id"]):
        mind.call("visibility", target=target, level="private")
    assert set(topics(mind)) == {"Merger", "Ana Silva", "Kafka", "Dr Okafor"}
    assert list(topics(mind, caller=AGENT)) == ["Ana"]
    assert [(e["name"], e["aliases"], e["memories"]) for e in mind.call("entities", AGENT)["entities"]] == [
        ("Ana", [], 1)
    ]
    assert mind.call("entity", AGENT, name="Ana")["total"] == 1
    for reply in (
        mind.call("brief", AGENT),
        mind.call("brief", AGENT, project="Merger"),
        mind.call("portrait", AGENT),
    ):
        assert [record["text"] for record in reply["memories"]] == ["I had lunch with Ana"]
        assert not any(word in str(reply) for word in ("Merger", "Silva", "Kafka", "Okafor"))

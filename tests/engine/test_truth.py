"""What is true when, through the real models."""

from itertools import permutations

import pytest

from mindgraph.engine.caller import Caller
from mindgraph.model.errors import InvalidInputError, NotFoundError
from product import chat

POSTGRES = "I am using Postgres for my project"
SQLITE = "I've migrated my project to SQLite"
QUESTION = "which database does my project use?"


def remember(mind, text, at, **options):
    return mind.call("remember", text=text, at=at, **options)


def test_a_newer_fact_from_another_tool_replaces_the_older_and_its_message(mind):
    mind.import_records(
        chat("june", "2026-06-12", f"{SQLITE}. How do I turn on WAL mode?", "Use a pragma.", source="claude")
    )
    mind.import_records(
        chat(
            "march",
            "2026-03-04",
            f"{POSTGRES}. How do I add an index?",
            "Use CREATE INDEX.",
            source="chatgpt",
        )
    )

    now = mind.recall(QUESTION)
    assert "SQLite" in now[0]
    assert not any("Postgres" in text for text in now)
    april = mind.recall(QUESTION, as_of="2026-04-15")
    assert "Postgres" in april[0]
    assert not any("SQLite" in text for text in april)

    message = mind.call("recall", query="Postgres index", scope="messages")["results"][0]
    assert (message["id"], message["outdated"]) == ("march:0", True)
    assert "SQLite" in message["replaced_by"][0]["text"]


def test_the_order_of_arrival_does_not_matter(open_mind):
    history = [(POSTGRES, "2026-01-10"), (SQLITE, "2026-06-10"), (POSTGRES, "2026-09-10")]
    for n, order in enumerate(list(permutations(history))[1::2]):
        mind = open_mind(f"order-{n}")
        for text, at in order:
            remember(mind, text, at)
        windows = [(m["text"], m["valid_from"][:7], (m["valid_to"] or "")[:7]) for m in mind.export("memory")]
        assert windows == [
            (POSTGRES, "2026-01", "2026-06"),
            (SQLITE, "2026-06", "2026-09"),
            (POSTGRES, "2026-09", ""),
        ]


def test_replaces_closes_the_old_window_and_show_tells_the_history(mind):
    old = remember(mind, "The mascot is a heron", "2026-02-01", project="Club")
    new = remember(mind, "Members voted for an otter", "2026-05-01T09:30:00+02:00", replaces=old["id"][:8])

    shown = mind.call("show", id=old["id"])
    assert (shown["valid_to"], shown["superseded_by"]) == ("2026-05-01T07:30:00Z", new["id"])
    assert [memory["id"] for memory in shown["history"]] == [old["id"], new["id"]]
    assert new["project"] == "Club"
    assert [(e["from"], e["to"], e["kind"]) for e in mind.export("edge")] == [
        (new["id"], old["id"], "supersedes")
    ]
    assert "The mascot is a heron" not in mind.recall("heron mascot")
    assert mind.recall("heron mascot", as_of="2026-02-01") == ["The mascot is a heron"]
    assert mind.recall("heron mascot", as_of="2026-01-31") == []


def test_a_bad_replacement_stores_nothing(mind):
    old = remember(mind, "The mascot is a heron", "2026-02-01")
    with pytest.raises(NotFoundError):
        remember(mind, "It is an otter", "2026-03-01", replaces="nothing")
    with pytest.raises(InvalidInputError, match="2026-02-01"):
        remember(mind, "It is an otter", "2026-01-01", replaces=old["id"])
    assert mind.current() == ["The mascot is a heron"]


def test_a_restatement_strengthens_the_memory_and_a_retry_does_not(mind):
    caller = Caller()
    first = mind.call("remember", caller, text="I am allergic to walnuts")
    assert mind.call("remember", caller, text="I am allergic to walnuts")["mentions"] == 1
    again = mind.call("remember", text="i am allergic to walnuts.")
    assert (again["id"], again["mentions"]) == (first["id"], 2)


def test_other_projects_and_other_languages_replace_nothing_until_moved(mind):
    remember(mind, POSTGRES, "2026-03-04", project="Shop")
    new = remember(mind, SQLITE, "2026-06-12", project="Blog")
    remember(mind, "Ich wohne jetzt seit einem Jahr in Köln", "2026-01-01")
    remember(mind, "Wir sind letzte Woche nach München gezogen", "2026-07-01")
    assert len(mind.current()) == 4
    assert mind.recall("koln")[0].endswith("Köln")

    mind.call("move", id=new["id"], project="Shop")
    mind.settle()
    assert POSTGRES not in mind.current()
    mind.call("move", id=new["id"], project="Blog")
    mind.settle()
    assert POSTGRES in mind.current()


def test_moments_and_abandoned_tasks_lapse_and_can_be_revived(mind):
    sick = remember(mind, "I'm off sick today", "2020-03-02T08:00:00Z")
    remember(mind, "I still need to renew the domain", "2020-03-02", kind="task")
    fresh = mind.call("remember", text="I need to book the van", kind="task")
    assert mind.current() == ["I need to book the van"]
    assert fresh["valid_to"] is None
    assert mind.recall("am I sick", as_of="2020-03-02")[0] == "I'm off sick today"
    mind.call("undo", id=sick["id"])
    assert "I'm off sick today" in mind.current()


def test_undo_walks_back_and_the_judge_does_not_overrule_it(mind):
    remember(mind, POSTGRES, "2026-03-04")
    remember(mind, SQLITE, "2026-06-12")
    assert mind.call("undo")["undone"] == "replace"
    remember(mind, SQLITE, "2026-08-01")
    mind.restart()
    mind.settle()
    assert mind.current() == [POSTGRES, SQLITE]
    mind.call("redo")
    assert mind.current() == [SQLITE]


def test_undo_takes_back_each_kind_of_decision_in_turn(mind):
    old = remember(mind, POSTGRES, "2026-03-04", project="Shop")
    states = [mind.export("memory")]
    for operation, arguments in [
        ("edit", {"id": old["id"], "text": "I am using Postgres 16 for my project"}),
        ("pin", {"id": old["id"]}),
        ("rename_project", {"project": "Shop", "name": "Store"}),
        ("move", {"id": old["id"], "project": "Blog"}),
        ("merge_projects", {"drop": "Blog", "keep": "Shop"}),
        ("outdate", {"id": old["id"]}),
        ("forget", {"id": old["id"]}),
    ]:
        mind.call(operation, **arguments)
        states.append(mind.export("memory"))
        assert states[-1] != states[-2]
    for state in reversed(states[:-1]):
        mind.call("undo")
        assert mind.export("memory") == state
    assert mind.call("undo")["undone"] == "remember"
    with pytest.raises(NotFoundError, match="nothing to undo"):
        mind.call("undo")


def test_undoing_a_decided_replacement_reopens_it_even_where_the_judge_agrees(mind):
    old = remember(mind, POSTGRES, "2026-03-04")
    remember(mind, SQLITE, "2026-06-12", replaces=old["id"])
    mind.call("undo")
    assert mind.current() == [POSTGRES, SQLITE]


@pytest.mark.parametrize(("keep", "left"), [("new", [1]), ("old", [0]), ("both", [0, 1])])
def test_a_doubt_is_marked_in_recall_until_review_settles_it(mind, keep, left):
    texts = ["Rehearsals are in the chapel", "Zed mentioned a rehearsal piano"]
    old = remember(mind, texts[0], "2026-01-01")
    new = remember(mind, texts[1], "2026-02-01", links=[{"id": old["id"], "kind": "contradicts"}])
    hits = mind.call("recall", query="rehearsal")["results"]
    assert [(hit["id"], hit["disputed_with"]) for hit in hits] == [
        (new["id"], [old["id"]]),
        (old["id"], [new["id"]]),
    ]
    (change,) = mind.call("review")["changes"]
    assert (change["old"]["id"], change["new"]["id"]) == (old["id"], new["id"])

    mind.call("resolve", old=old["id"], keep=keep)
    assert (mind.current(), mind.call("review")["waiting"]) == ([texts[n] for n in left], 0)
    mind.call("undo")
    assert (mind.current(), mind.call("review")["waiting"]) == (texts, 1)


def test_a_forgotten_fact_does_not_come_back_through_its_message_or_the_reply(mind):
    mind.import_records(
        chat("c", "2026-03-04", "I am allergic to walnuts. Any cake ideas?", "No walnuts, so try lemon.")
    )
    (memory,) = mind.export("memory")
    mind.call("forget", id=memory["id"])
    assert mind.recall("walnuts") == mind.recall("walnuts", scope="messages", as_of="2026-03-05") == []


def test_deriving_again_keeps_what_the_person_did(mind):
    facts = ["I am allergic to walnuts.", "My sister lives in Porto.", "We use Django 5 for the backend."]
    for n, fact in enumerate(facts):
        mind.import_records(chat(f"c{n}", f"2026-03-0{n + 1}", fact))
    walnuts, sister, _ = mind.export("memory")
    mind.call("forget", id=walnuts["id"])
    mind.call("edit", id=sister["id"], text="My sister Inês teaches in Porto")
    before = mind.export("memory")

    assert mind.call("rederive") == {"messages": 3}
    mind.settle()
    assert mind.export("memory") == before
    assert mind.recall("Inês", scope="memories") == ["My sister Inês teaches in Porto"]


def test_an_agent_links_a_prerequisite(mind):
    first = mind.call("remember", text="Get the building permit")
    second = mind.call(
        "remember", text="Pour the foundations", links=[{"id": first["id"], "kind": "prerequisite"}]
    )
    (link,) = mind.call("show", id=second["id"])["links"]
    assert (link["kind"], link["memory"]["id"]) == ("prerequisite", first["id"])

import json

import pytest

from mindgraph.engine.caller import Caller
from mindgraph.model.errors import MindGraphError
from product import chat

SECRET = "Acme will buy Zorblat in March."


def agent(folder=None):
    return Caller(is_agent=True, folder=folder and str(folder))


def everything(mind, folder=None, project="acme"):
    """All that an agent there can get by asking."""
    replies = [
        mind.call("recall", agent(folder), query="Who will buy Zorblat?", project=project, rerank=False),
        mind.call("brief", agent(folder))["text"],
        mind.call("brief", agent(folder), project=project)["text"],
        mind.call("topics", agent(folder)),
        mind.call("directives", agent(folder)),
    ]
    return json.dumps(replies)


def refusal(mind, operation, folder=None, **arguments):
    with pytest.raises(MindGraphError) as caught:
        mind.call(operation, agent(folder), **arguments)
    return str(caught.value)


def memory(key, text, **fields):
    return {"type": "memory", "id": key, "text": text, "valid_from": "2026-03-01T10:00:00Z", **fields}


def test_a_wall_holds_on_every_tool_and_hook_and_follows_merges_and_moves(mind, terminal, home):
    acme, other = home / "work/acme", home / "work/birch"
    terminal("acme").turn("Draft the offer for Zorblat today", "Drafted the Zorblat offer.")
    terminal("acme/docs").turn("Proofread the Zorblat offer letter", "Done.")
    mind.call("visibility", target=acme, level="walled")
    secret = mind.call("remember", agent(acme), text=SECRET, project="a name of the model's")
    assert secret["project"] == "acme"
    for _ in range(3):
        mind.call("outcome", agent(acme), result="mistake", lesson="Never name Zorblat in email.")
    handoff = mind.call("handoff", agent(acme), active_work="Pricing Zorblat")
    mind.settle()

    assert SECRET in everything(mind, acme) and SECRET in everything(mind, acme / "src")
    assert SECRET in terminal("acme").start() and "Zorblat" not in terminal("birch").start()
    assert "Zorblat" not in everything(mind, other) + everything(mind)
    message = mind.export("message")[0]
    for key in (secret["id"], secret["id"][:8], message["id"], message["conversation"], handoff["id"]):
        unknown = f"nothing has the id {key!r}: take one from recall"
        assert refusal(mind, "show", other, id=key) == refusal(mind, "forget", other, id=key) == unknown
        assert refusal(mind, "remember", other, text="It is off.", replaces=key) == unknown
        assert refusal(mind, "remember", other, text="It is off.", links=[key]) == unknown
        assert refusal(mind, "handoff", other, active_work="Going on", replaces=key) == unknown

    mind.call("remember", text="Holding keeps its books in euros.", project="holding")
    mind.call("merge_projects", drop="acme", keep="holding")
    assert "Zorblat" not in everything(mind, other, "holding") and SECRET in everything(mind, acme)
    mind.call("visibility", target="holding", level="private")
    assert "Zorblat" not in everything(mind, acme, "holding")
    mind.call("undo")
    assert SECRET in everything(mind, acme)
    mind.call("move", id=secret["id"], project="birch")
    assert SECRET in everything(mind, other) and "offer" not in everything(mind, other)
    mind.call("visibility", target="holding", level="shared")
    assert "offer" in everything(mind, other) and mind.call("restrictions")["restricted"] == []


def test_a_private_memory_leaks_through_nothing_that_touches_it(mind):
    turns = chat("talk", "2026-03-01", f"{SECRET} I like teal.", "Zorblat, noted.", title="Zorblat plans")
    mind.import_records(
        [record | {"distilled": True} for record in turns]
        + [
            memory("aaaa-secret", SECRET, sources=["talk:0"]),
            memory("aaaa-teal", "I like teal.", sources=["talk:0"]),
            memory("older", "Acme will buy nobody.", valid_from="2026-01-01", superseded_by="aaaa-secret"),
            memory("doubt", "Acme has no money for March.", valid_from="2026-02-01"),
            {"type": "edge", "from": "aaaa-teal", "to": "aaaa-secret", "kind": "related"},
            {"type": "edge", "from": "doubt", "to": "aaaa-secret", "kind": "contradicts"},
        ]
    )
    mind.call("visibility", target="aaaa-secret", level="private")
    mind.restart()
    shown = [mind.call("show", agent(), id=key) for key in ("aaaa", "older", "doubt")]
    shown += [mind.call("recall", agent(), query="Acme money in March", rerank=False)]
    shown += [mind.call("recall", agent(), query="Acme will buy", as_of="2026-02-01", rerank=False)]
    assert shown[0]["text"] == "I like teal."
    for leak in ("Zorblat", "aaaa-secret", "talk", "disputed"):
        assert leak not in json.dumps(shown)
        assert leak not in everything(mind)
    assert all("nothing has" in refusal(mind, "show", id=key) for key in ("talk", "talk:0", "talk:1"))

    echo = mind.call("remember", agent(), text=SECRET)
    assert echo["id"] != "aaaa-secret" and (echo["mentions"], echo["sources"]) == (1, [])
    assert "Zorblat" not in everything(mind) and SECRET in mind.recall("Zorblat", rerank=False)


def test_a_private_conversation_takes_its_memories_handoff_and_teammates_along(mind, terminal):
    session = terminal()
    session.turn("We decided to buy Zorblat in March.", "Noted.")
    session.teammate("Explore", "Look into it.", "Zorblat is cheap because its founder is leaving.")
    mind.settle()
    assert "founder" in everything(mind, session.folder)
    own = mind.call("handoffs")["handoffs"][0]["conversation"]
    assert mind.call("visibility", target=own[:8], level="private")["type"] == "conversation"
    assert "Zorblat" not in everything(mind, session.folder) + session.start("compact")


def verdict(earlier, later, relation):
    return {"type": "verdict", "earlier": earlier, "later": later, "relation": relation, "confidence": 0.99}


def levels(mind):
    return {one["id"]: one["visibility"] for one in mind.call("restrictions")["restricted"]}


def test_what_replaces_a_private_memory_is_private_until_the_person_says_otherwise(mind):
    march = mind.call("remember", text=SECRET, at="2026-01-01")["id"]
    mind.call("visibility", target=march, level="private")
    april = mind.call("remember", text="Zorblat signs in April.", at="2026-02-01", replaces=march)["id"]
    may = mind.call("remember", text="Zorblat wants until May.", at="2026-03-01", replaces=april)["id"]
    assert "Zorblat" not in everything(mind) and "nothing has" in refusal(mind, "show", id=may)
    assert levels(mind) == dict.fromkeys([march, april, may], "private")
    assert "replaces or restates" in mind.call("visibility", target=may)["note"]

    mind.call("visibility", target=may, level="shared")
    assert "until May" in everything(mind) and "April" not in everything(mind)
    mind.call("undo")
    mind.call("purge", id=march)
    assert "Zorblat" not in everything(mind) and levels(mind) == dict.fromkeys([april, may], "private")


def test_a_wall_or_a_private_chat_passes_to_what_replaces_or_restates_its_memories(mind, home):
    acme, later = home / "work/acme", {"valid_from": "2026-04-01"}
    acme.mkdir(parents=True)
    mind.call("visibility", target=acme, level="walled")
    turns = chat("talk", "2026-03-01", "The loan is with Quorn Bank.")
    mind.import_records(
        [record | {"distilled": True} for record in turns]
        + [
            memory("tabs", "I indent with tabs.", valid_from="2026-01-01"),
            memory("tabs-inside", "I indent with tabs.", project="acme"),
            memory("inside", SECRET, project="acme"),
            memory("outside", "Zorblat is bought by Acme in March.", **later),
            memory("loan", "The loan is with Quorn Bank.", sources=["talk:0"], superseded_by="new-loan"),
            memory("new-loan", "The loan moved to Vexley Bank.", **later),
            verdict("tabs", "tabs-inside", "same"),
            verdict("inside", "outside", "same"),
        ]
    )
    mind.call("visibility", target="talk", level="private")
    assert {"outside": "walled", "new-loan": "private"}.items() <= levels(mind).items()
    assert "Zorblat" not in everything(mind) and mind.call("show", agent(), id="tabs")
    assert mind.call("show", agent(acme), id="outside")

    mind.call("move", id="outside", project="birch")
    assert mind.call("show", agent(), id="outside")
    mind.call("remove", conversation="talk")
    assert "nothing has" in refusal(mind, "show", acme, id="new-loan")


def test_what_may_replace_a_private_memory_is_private_unless_both_are_kept(mind):
    doubts = {"off": "The Zorblat deal is off.", "late": "Zorblat is late.", "tea": "I take tea in March."}
    mind.import_records(
        [memory("secret", SECRET)]
        + [memory(key, text, valid_from="2026-04-01") for key, text in doubts.items()]
        + [verdict("secret", key, "contradicts") for key in doubts]
    )
    mind.call("visibility", target="secret", level="private")
    assert levels(mind) == dict.fromkeys(["secret", *doubts], "private")
    assert "Zorblat" not in everything(mind)

    mind.call("resolve", old="secret", new="tea", keep="both")
    mind.call("resolve", old="secret", new="off", keep="old")
    later = mind.call("remember", text="Zorblat signs in May.", at="2026-05-01", replaces="late")["id"]
    assert levels(mind) == dict.fromkeys(["secret", "off", "late", later], "private")
    assert mind.call("show", agent(), id="tea")


def test_a_handoff_has_no_setting_of_its_own(mind):
    key = mind.call("handoff", active_work="Pricing Zorblat")["id"]
    with pytest.raises(MindGraphError, match="project or conversation"):
        mind.call("visibility", target=key, level="private")

from datetime import timedelta

import pytest

from mindgraph.attention.dream_duplicates import say_the_same
from mindgraph.engine import dreaming
from mindgraph.engine.caller import Caller
from mindgraph.model.errors import NotFoundError
from mindgraph.model.memories import Relation
from mindgraph.model.times import now

KINDS = ("merged", "linked", "unlinked", "archived")
NOTHING = dict.fromkeys(KINDS, 0)
BACKUP = "The nightly backup goes to the basement server"
AGAIN = "Nightly backup goes to the basement server."


def memory(key, text, at="2026-03-01", **fields):
    """Memories of one file are not judged against each other, which leaves their duplicates to the dream."""
    return {"type": "memory", "id": key, "text": text, "valid_from": at, **fields}


def said(key, text, at):
    message = {"type": "message", "id": f"{key}:0", "conversation": key, "role": "user", "text": text}
    return [message | {"at": at, "distilled": True}, memory(key + "-memory", text, at, sources=[f"{key}:0"])]


def dream(mind, **options):
    report = mind.call("dream", **options)
    return {kind: report[kind] for kind in KINDS}


def state(mind):
    return mind.export("memory"), mind.export("edge")


@pytest.fixture
def cluttered(mind):
    mind.import_records(
        [
            *said("first", BACKUP, "2026-03-01"),
            *said("again", AGAIN, "2026-03-05"),
            memory("slight", "The hotel lobby had a green carpet", "2025-01-10", signal=0.4),
            memory("liking", "I prefer aisle seats", "2025-01-10", signal=0.4, kind="preference"),
            memory("weighty", "I am allergic to penicillin", "2025-01-10", signal=0.9),
            memory("cat", "Our cat is called Miso", sources=["note"]),
            memory("tax", "Quarterly invoices are numbered by hand", sources=["note"]),
        ]
    )
    return mind


def test_a_dream_merges_links_and_archives_and_a_second_changes_nothing(cluttered):
    before = state(cluttered)
    planned = dream(cluttered, dry_run=True)
    assert state(cluttered) == before
    assert dream(cluttered) == planned == {"merged": 1, "linked": 1, "unlinked": 0, "archived": 1}

    merged = cluttered.call("show", id="again-memory")
    assert (merged["text"], merged["sources"], merged["mentions"]) == (BACKUP, ["first:0", "again:0"], 2)
    assert [link["memory"]["id"] for link in cluttered.call("show", id="cat")["links"]] == ["tax"]
    assert "green carpet" not in cluttered.call("brief")["text"]
    (hit, *_) = cluttered.call("recall", query="lobby carpet", rerank=False)["results"]
    assert (hit["id"], hit["archived"], hit["valid_to"]) == ("slight", True, None)

    after = state(cluttered)
    assert dream(cluttered) == NOTHING
    assert state(cluttered) == after
    assert cluttered.call("last_dream")["merged"] == 1


def test_undo_takes_it_all_back_and_no_later_dream_redoes_it(cluttered, monkeypatch):
    monkeypatch.setattr(dreaming, "_DECISIONS_AT_ONCE", 1)
    before = state(cluttered)
    dream(cluttered)
    after = state(cluttered)
    assert cluttered.call("undo")["undone"] == "dream"
    assert state(cluttered) == before
    assert dream(cluttered) == NOTHING
    cluttered.call("redo")
    assert state(cluttered) == after


def test_the_dream_or_one_part_of_it_can_be_undone_after_other_changes(cluttered):
    dream(cluttered)
    cluttered.call("pin", id="weighty")
    assert not cluttered.call("undo", id="slight")["memories"][0]["archived"]
    assert len(cluttered.call("undo", id="first-memory")["memories"]) == 2
    assert dream(cluttered) == NOTHING
    assert cluttered.call("undo_dream")["undone"]
    assert cluttered.call("show", id="cat")["links"] == []
    assert cluttered.call("show", id="weighty")["pinned"]
    with pytest.raises(NotFoundError):
        cluttered.call("undo_dream")


def test_an_archived_memory_returns_when_it_is_said_again(cluttered):
    dream(cluttered)
    again = cluttered.call("remember", text="The hotel lobby had a green carpet")
    assert (again["id"], again["archived"]) == ("slight", False)
    assert "green carpet" in cluttered.call("brief")["text"]


def test_a_dream_and_its_undoing_travel_with_an_export(cluttered, open_mind):
    dream(cluttered)
    other = open_mind("other")
    other.import_records(cluttered.call("export"))
    assert other.export("memory") == cluttered.export("memory")
    assert other.call("undo")["undone"] == "dream"
    assert len(other.export("memory")) == 7


def test_merging_stays_within_scope_and_speaker_and_respects_the_person(mind):
    def pair(key, text, first=(), second=()):
        return [
            memory(f"{key}-1", f"The {text}", **dict(first)),
            memory(f"{key}-2", text, "2026-03-09", **dict(second)),
        ]

    mind.import_records(
        [
            *pair("scope", "api runs on port 8080", {"project": "acme"}, {"project": "globex"}),
            *pair("voice", "flat has a balcony", {"speaker": "Ana"}, {"speaker": "Ben"}),
            *pair("ended", "car is leased", {"valid_to": "2026-03-20"}),
            *pair("pinned", "boiler is serviced in autumn"),
            *pair("edited", "piano needs tuning twice a year"),
            *pair("free", "garden faces north"),
        ]
    )
    mind.call("pin", id="pinned-2")
    mind.call("edit", id="edited-2", text="A piano needs tuning twice a year")
    mind.settle()
    merges = [c["memories"] for c in mind.call("dream")["changes"] if c["change"] == "merged"]
    assert [[end["id"] for end in ends] for ends in merges] == [["free-1", "free-2"]]


def test_what_changes_between_the_plan_and_the_write_is_left_alone(cluttered, monkeypatch):
    plan = cluttered.engine.dreaming.plan

    def plan_then_interfere(caller):
        planned = plan(caller)
        cluttered.call("outdate", id="first-memory")
        cluttered.call("pin", id="slight")
        return planned

    monkeypatch.setattr(cluttered.engine.dreaming, "plan", plan_then_interfere)
    assert dream(cluttered) == NOTHING | {"linked": 1}


def test_only_weak_edges_of_well_connected_memories_are_dropped(mind):
    things = ["kitchen", "bathroom", "bedroom", "hallway"]
    texts = [f"The {room} walls are painted {colour}" for room, colour in zip(things, "rgbw", strict=True)]
    texts += [f"The {room} floor is oak" for room in things] + [
        f"A plumber fixes the {r} tap" for r in things
    ]
    mind.import_records([memory(f"m-{n:02}", text, f"2026-03-{n + 1:02}") for n, text in enumerate(texts)])
    store = mind.engine.store
    before = {(edge.start, edge.end): edge.weight for edge in store.edges.all()}
    assert dream(mind)["unlinked"]
    after = {(edge.start, edge.end) for edge in store.edges.all()}
    for ends in before.keys() - after:
        assert before[ends] < 0.4 and all(sum(end in edge for edge in after) >= 2 for end in ends)
    assert dream(mind) == NOTHING
    mind.call("undo")
    assert {(edge.start, edge.end): edge.weight for edge in store.edges.all()} == before


def test_it_dreams_by_itself_only_when_quiet_and_about_daily(cluttered, monkeypatch):
    def poll(**later):
        monkeypatch.setattr(dreaming, "now", lambda: now() + timedelta(**later))
        started = []
        with monkeypatch.context() as patch:
            patch.setattr(dreaming.threading.Thread, "start", lambda thread: started.append(thread.run()))
            cluttered.engine.dreaming.when_due()
        return bool(started)

    cluttered.settle()
    cluttered.engine.background.stop()
    assert not poll(minutes=30), "a first import is left alone for a day"
    monkeypatch.setattr(dreaming, "now", lambda: now() + timedelta(days=1))
    cluttered.call("pin", id="weighty")
    assert not poll(days=1, minutes=2)
    assert poll(days=1, minutes=15)
    assert cluttered.call("last_dream")["automatic"]
    assert not poll(days=1, hours=5)


def test_a_retried_dream_is_one_step(cluttered):
    caller = Caller()
    assert cluttered.call("dream", caller) == cluttered.call("dream", caller)


class AgreeableJudge:
    def judge(self, pairs):
        return [{Relation.SAME: 1.0} for _ in pairs]


@pytest.mark.parametrize(
    ("kept", "gone"),
    [
        ("The limit is 100 requests", "The limit is 200 requests"),
        ("Dana owns the budget", "Dina owns the budget"),
        ("we deploy with docker", "we deploy with podman"),
        ("I eat meat", "I don't eat meat"),
        ("I am a vegetarian", "I was a vegetarian"),
        ("Ana reports to Ben", "Ben reports to Ana"),
        ("Ana is Ben's manager", "Ben is Ana's manager"),
        ("The worker starts the proxy", "The proxy starts the worker"),
        ("The worker starts the proxy", "The worker is started by the proxy"),
        ("I prefer tabs over spaces", "I prefer spaces over tabs"),
        ("The cache is on", "The cache is off"),
        ("Latency must be < 50 ms", "Latency must be > 50 ms"),
        ("The fee is $20", "The fee is €20"),
        ("Lint before the build", "Lint after the build"),
        ("I use Vim", "I use Vim for prose"),
        ("My sister lives in Leeds", "Her sister lives in Leeds"),
        ("We moved 3 of 5 servers", "We moved 5 of 3 servers"),
    ],
)
def test_words_keep_these_apart_whatever_the_judge_says(kept, gone):
    assert not say_the_same(kept, gone, AgreeableJudge())


def test_rewordings_merge_and_the_slightest_need_no_judge():
    assert say_the_same("I'm allergic to nuts", "I am really allergic to nuts.", None)
    assert say_the_same("We deploy the shop on Fridays", "On Fridays we deploy the shop", AgreeableJudge())
    assert not say_the_same("We deploy the shop on Fridays", "On Fridays we deploy the shop", None)

import pytest

from mindgraph.attention.directives import active_directives
from mindgraph.distill.projects import find_project
from mindgraph.engine.caller import Caller
from mindgraph.model.errors import InvalidInputError
from mindgraph.model.sight import Sight
from mindgraph.model.times import now
from product import chat


def rules(mind, **options):
    return [directive["text"] for directive in mind.call("directives", **options)["directives"]]


def learn(mind, lesson, times=3, **options):
    return [mind.call("outcome", result="mistake", lesson=lesson, **options) for _ in range(times)][-1]


def corrected(key, day, correction, **fields):
    return chat(key, f"2026-03-{day:02}", "install it", "Running the installer.", correction, **fields)


def test_the_third_time_makes_a_directive_that_cites_its_entries(mind):
    lessons = {
        "flaky-waits": "Wait for the selector",
        "Flaky waits": "Never sleep",
        "flaky_waits": "Poll the page",
    }
    replies = [
        mind.call("outcome", result=result, lesson=lesson, pattern=name, at=f"2026-03-0{day}")
        for day, result, (name, lesson) in zip(
            (1, 2, 3), ("mistake", "mistake", "win"), lessons.items(), strict=True
        )
    ]
    assert [(reply["seen"], bool(reply["directive"])) for reply in replies] == [
        (1, False),
        (2, False),
        (3, True),
    ]
    shown = mind.call("show", id=replies[-1]["directive"]["id"][:8])
    assert [entry["lesson"] for entry in shown["cited"]] == list(lessons.values())
    assert (shown["mistakes"], shown["wins"]) == (2, 1)
    assert mind.call("show", id=shown["entries"][0][:8])["lesson"] == "Wait for the selector"
    assert rules(mind, as_of="2026-03-02") == []


def test_two_identifiers_stay_apart_and_a_retry_counts_once(mind):
    caller = Caller()
    for _ in range(3):
        mind.call("outcome", caller, result="win", lesson="Pin the base image", pattern="docker")
    learn(mind, "Pin the base image", 2, pattern="builds")
    assert [len(pattern["entries"]) for pattern in mind.call("ledger")["patterns"]] == [2, 1]
    assert rules(mind) == []


def test_an_edit_and_a_retirement_outlast_new_and_earlier_entries(mind):
    key = learn(mind, "Use pnpm")["directive"]["id"]
    mind.call("edit_directive", id=key[:8], text="Install with pnpm only")
    key = learn(mind, "Use pnpm, not npm", 1, at="2025-01-01")["directive"]["id"]
    assert rules(mind) == ["Install with pnpm only"]
    mind.call("retire_directive", id=key)
    learn(mind, "We use pnpm", at="2024-01-01")
    learn(mind, "Use pnpm")
    assert (rules(mind), rules(mind, all=True)) == ([], ["Install with pnpm only"])
    mind.call("undo")
    assert rules(mind) == ["Install with pnpm only"]


def test_a_forgotten_entry_does_not_count_and_is_no_directive(mind):
    entry = learn(mind, "Use pnpm")
    with pytest.raises(InvalidInputError, match="not a directive"):
        mind.call("retire_directive", id=entry["id"])
    mind.call("forget", id=entry["id"])
    assert rules(mind) == []


def test_the_opposite_learnt_later_supersedes_it(mind):
    learn(mind, "Use pnpm", at="2026-03-01")
    learn(mind, "Use bun, not pnpm", at="2026-05-01")
    assert (rules(mind, as_of="2026-04-01"), rules(mind)) == (["Use pnpm"], ["Use bun, not pnpm"])


def test_one_clients_pattern_neither_leads_nor_is_quoted_for_another(mind):
    learn(mind, "Ask Acme's Dana before a release", pattern="releases", project="acme")
    learn(mind, "Write the changelog", 1, pattern="docs", project="globex")
    assert rules(mind, project="globex") == []
    own = learn(mind, "Tag the release", 1, pattern="releases", project="globex")
    assert (own["directive"]["text"], own["directive"]["entries"]) == ("Tag the release", [own["id"]])

    store = mind.engine.store
    mind.call("edit_directive", id=own["directive"]["id"], text="Ask Acme's Dana first")
    assert rules(mind, project="globex") == ["Tag the release"]
    assert rules(mind, project="acme") == ["Ask Acme's Dana first"]
    sight = Sight(frozenset([find_project(store, "acme")]))
    assert active_directives(store, project=None, at=now(), sight=sight) == []
    learn(mind, "Tag the release", 2, pattern="releases", project="globex")
    (directive,) = active_directives(store, project=None, at=now(), sight=sight)
    assert (directive.text, len(directive.entries)) == ("Tag the release", 3)


def test_a_habit_of_three_projects_is_general_but_lends_no_clients_words(mind):
    learn(mind, "Write the changelog", 1, project="new")
    for client in ("acme", "globex", "initech"):
        learn(mind, "Use pnpm", 1, project=client)
        learn(mind, f"Ask {client} before a release", 1, pattern="releases", project=client)
    assert rules(mind, project="new") == ["Use pnpm"]


def test_typed_corrections_become_a_directive_and_go_with_their_messages(mind):
    typed = ["no, use pnpm", "No, use pnpm not npm!", "I told you to use pnpm"] + ["no, the other file"] * 3
    mind.import_records(
        [r for n, text in enumerate(typed) for r in corrected(f"c{n}", n + 1, text, project="shop")]
    )
    (directive,) = mind.call("directives", project="shop")["directives"]
    assert (directive["text"], directive["project"], directive["mistakes"]) == ("Use pnpm.", "shop", 3)
    mind.call("remove", conversation="c0")
    mind.settle()
    assert (rules(mind), len(mind.export("entry"))) == ([], 2)


def test_people_correcting_each_other_teach_nothing(mind):
    lines = [r for n in range(3) for r in chat(f"c{n}", "2026-03-01", "No, use butter!")]
    mind.import_records([line | {"speaker": "Ana"} for line in lines])
    assert mind.export("entry") == []


def test_forgetting_what_the_corrections_said_ends_the_directive(mind):
    memory = {"type": "memory", "id": "tool", "text": "We use pnpm", "valid_from": "2026-03-01"}
    chats = [r for n in range(3) for r in corrected(f"c{n}", n + 1, "no, use pnpm")]
    mind.import_records(chats)
    mind.import_records([memory | {"sources": [f"c{n}:2" for n in range(3)]}])
    assert rules(mind) == ["Use pnpm."]
    mind.call("forget", id="tool")
    assert rules(mind) == []
    mind.call("undo")
    assert rules(mind) == ["Use pnpm."]


def test_everything_survives_export_and_import_and_goes_with_that_import(mind, open_mind):
    mind.import_records([r for n in range(3) for r in corrected(f"c{n}", n + 1, "no, use uv", project="api")])
    mind.call("edit_directive", id=mind.call("directives")["directives"][0]["id"], text="Install with uv")
    mind.call(
        "retire_directive", id=learn(mind, "Squash commits", pattern="git", project="web")["directive"]["id"]
    )
    old = mind.call(
        "handoff", active_work="Draft the schema", project="api", next_actions=["Ask Ana"], terminal="a"
    )
    mind.call("handoff", active_work="Load the fixtures", replaces=old["id"], operator_state="tired")
    mind.call("forget", id=mind.call("handoff", active_work="Water the plants")["id"])

    other = open_mind("other")
    report = other.import_records(mind.call("export"))
    assert report["skipped"] == [] and not report["passed_over"]
    for operation in ("handoffs", "directives"):
        assert other.call(operation, all=True) == mind.call(operation, all=True)
    assert other.export("entry") == mind.export("entry")
    other.call("remove", import_id=report["id"])
    assert other.export("entry") == other.export("handoff") == []

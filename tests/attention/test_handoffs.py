from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from mindgraph.attention.handoffs import fates, open_handoffs
from mindgraph.distill.projects import find_project
from mindgraph.engine.caller import Caller
from mindgraph.engine.lessons.handing_off import keep_handoff
from mindgraph.model.errors import InvalidInputError
from mindgraph.model.handoffs import Handoff
from mindgraph.model.sight import Sight
from mindgraph.model.times import parse_time
from product import chat

MONDAY = parse_time("2026-03-02T09:00")


def work(mind, **options):
    return [handoff["active_work"] for handoff in mind.call("handoffs", **options)["handoffs"]]


def automatic(mind, terminal, minutes, text, **fields):
    at = MONDAY + timedelta(minutes=minutes)
    return mind.engine.writer.write(
        lambda change: keep_handoff(
            change, at=at, project=None, active_work=text, terminal=terminal, automatic=True, **fields
        )
    )


@pytest.mark.parametrize(
    ("old", "new", "hours", "is_replaced"),
    [
        ("Refactor the checkout flow", "Refactoring the checkout flow", 0.01, True),
        ("Refactor the checkout flow", "Finish the checkout flow refactor", 20, True),
        ("Stripe webhook retries: handler written", "Stripe webhook retries: tests pass", 20, True),
        ("Stripe webhook retries: handler", "Stripe webhook retries: docs", 0.1, False),
        ("Move the billing API to gRPC", "Move the search API to gRPC", 20, False),
        ("Fix ticket 412", "Fix ticket 413", 20, False),
        ("Try plan A", "Try plan B", 20, False),
        ("Billing: fix rounding", "Billing: add credit notes", 20, False),
    ],
)
def test_only_plainly_the_same_work_replaces(old, new, hours, is_replaced):
    later = MONDAY + timedelta(hours=hours)
    _, fate = fates([Handoff("new", later, new), Handoff("old", MONDAY, old)], later)
    assert fate.replaced_by == ("new" if is_replaced else None)


def test_agents_side_by_side_each_keep_their_own(mind):
    def leave(number):
        mind.call("handoff", active_work=f"Port module {number} to the new router", project="shop")

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(leave, range(8)))
    assert len(work(mind, project="shop")) == 8


def test_a_named_replacement_stays_in_its_project_and_history_is_kept(mind):
    old = mind.call("handoff", active_work="Draft the schema", project="shop", at="2026-03-02")
    new = mind.call("handoff", active_work="Load the fixtures", replaces=old["id"][:8], at="2026-03-04")
    assert (new["project"], [h["id"] for h in new["replaced"]]) == ("shop", [old["id"]])
    assert work(mind, as_of="2026-03-01") == []
    assert work(mind, as_of="2026-03-03") == ["Draft the schema"]
    assert work(mind, as_of="2026-03-05") == ["Load the fixtures"]
    assert work(mind, as_of="2026-04-05") == []
    assert mind.call("show", id=old["id"][:8])["replaced_by"] == new["id"]
    assert mind.call("show", id=new["id"][:8])["state"] == "lapsed"


def test_a_terminal_keeps_one_automatic_handoff_a_day(mind):
    for turn in range(5):
        automatic(mind, "left", turn, f"Prompt {turn}")
    automatic(mind, "left", 2, "One that arrived late")
    assert work(mind, as_of="2026-03-02", all=True) == ["Prompt 4"]
    automatic(mind, "left", 24 * 60, "The next day")
    assert work(mind, as_of="2026-03-02") == ["Prompt 4"]
    assert work(mind, as_of="2026-03-03") == ["The next day"]
    assert work(mind, as_of="2026-03-11") == []


def test_terminals_on_the_same_work_replace_only_what_was_left_before_they_began(mind):
    for terminal, minutes in [("left", 0), ("right", 5), ("left", 10), ("right", 15)]:
        automatic(mind, terminal, minutes, "Speed up the invoice export")
    assert len(work(mind, as_of="2026-03-02")) == 2
    automatic(mind, "tomorrow", 24 * 60, "Speed up the invoice export")
    assert len(work(mind, as_of="2026-03-03")) == 1


def test_an_automatic_handoff_never_replaces_one_written_on_purpose(mind):
    mind.call("handoff", active_work="Speed up the invoice export", terminal="left", at=MONDAY)
    automatic(mind, "left", 1, "Speed up the invoice export")
    automatic(mind, "later", 600, "Speed up the invoice export")
    listed = mind.call("handoffs", as_of="2026-03-02")["handoffs"]
    assert [handoff["automatic"] for handoff in listed] == [True, False]


def test_projects_sight_and_merges_decide_who_gets_it(mind):
    for project in ("acme", "globex", None):
        mind.call("handoff", active_work=f"Work for {project}", project=project, at=MONDAY)
    store = mind.engine.store
    acme, globex = find_project(store, "acme"), find_project(store, "globex")

    def given(project, *hidden):
        found = open_handoffs(store, project=project, at=MONDAY, sight=Sight(frozenset(hidden)))
        return sorted(handoff.active_work.split()[-1] for handoff in found)

    assert given(acme) == ["None", "acme"]
    assert given(None, globex) == ["None", "acme"]
    mind.call("merge_projects", drop="globex", keep="acme")
    assert given(acme) == ["None", "acme", "globex"]


def test_forget_closes_it_and_undo_opens_it(mind):
    key = mind.call("handoff", active_work="Draft the schema")["id"]
    assert mind.call("forget", id=key[:8])["state"] == "closed"
    assert work(mind) == []
    mind.call("undo")
    assert work(mind) == ["Draft the schema"]


def test_it_goes_with_its_conversation_and_keeps_its_project_alive(mind):
    mind.import_records([record | {"distilled": True} for record in chat("talk", "2026-03-02", "hello")])
    automatic(mind, "left", 0, "Quoted from the transcript", conversation="talk")
    mind.call("handoff", active_work="Draft the schema", project="shop")
    mind.call("remove", conversation="talk")
    assert [(h["active_work"], h["project"]) for h in mind.export("handoff")] == [
        ("Draft the schema", "shop")
    ]


def test_a_retry_stores_once_and_secrets_are_redacted_and_sealed(mind):
    caller, secret = Caller(), "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    for _ in range(2):
        mind.call("handoff", caller, active_work="Rotate the marmalade key", next_actions=f"Revoke {secret}")
    (stored,) = mind.export("handoff")
    assert secret not in str(stored) and stored["next_actions"][0].startswith("Revoke")
    mind.restart()
    assert not any(b"marmalade" in path.read_bytes() for path in mind.profile.folder.glob("memory.*"))


def test_it_needs_active_work(mind):
    for active_work in ("", " ", [], 7):
        with pytest.raises(InvalidInputError, match="active_work"):
            mind.call("handoff", active_work=active_work)

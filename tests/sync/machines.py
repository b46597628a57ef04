"""What the tests of export and sync share."""

import json

from mindgraph.model.ids import content_id
from mindgraph.sync.exchange import Exchange
from mindgraph.sync.locations import locate
from mindgraph.sync.storage import Storage
from mindgraph.vault.recovery import to_recovery_key


def key_of(mind):
    return to_recovery_key(mind.engine.unlocked.secret)


def connect(first, *others, **storage):
    first.call("sync_init", name=first.profile.name, **storage)
    for other in others:
        other.call("sync_join", recovery_key=key_of(first), name=other.profile.name, **storage)


def sync_until_quiet(*minds):
    for _ in range(6):
        replies = [mind.call("sync") for mind in minds]
        if not any(reply["sent"] or reply["rewritten"] for reply in replies):
            return replies
    raise AssertionError("they go on sending")


def stored_text(folder, first, pattern="machines/*/*.batch"):
    """All that is in the storage, as whoever has the key can read it."""
    exchange = Exchange(Storage(locate(str(folder)), None), first.engine.unlocked.secret)
    batches = [(path.parent.name, int(path.stem)) for path in folder.glob(pattern)]
    return json.dumps([exchange.batch(batch) for batch in batches])


def knowledge(mind):
    """All that a person or an agent could tell apart."""
    mind.settle()
    mind.engine.learning.regroup()  # for a test that has no background work
    records = mind.call("export")
    used = {record.get("project") for record in records if record["type"] != "project"}
    steps = set()
    for decision in sorted((r for r in records if r["type"] == "decision"), key=lambda r: r["at"]):
        if decision["action"] != "undo" or decision["target"] in steps:
            steps.add(decision["step"])

    def matters(record):
        match record:
            case {"relation": "unrelated"} | {
                "derived": True,
                "kind": "related",
            }:  # each machine's own likeness
                return False
            case {"type": "project"}:
                return record["project"] in used
            case {"action": "undo"}:  # unless all that it undid was purged
                return record["target"] in steps
        return True

    kept = [{name: value for name, value in r.items() if name != "home"} for r in filter(matters, records)]
    return [*kept, mind.call("restrictions"), mind.call("review")]


def assert_alike(*minds):
    first, *others = map(knowledge, minds)
    for other in others:
        assert [r for r in first if r not in other] == [r for r in other if r not in first]
        assert other == first
    return first


def memory(text, day="2026-01-01", project=None, **fields):
    return {
        "type": "memory",
        "id": content_id(text),
        "text": text,
        "valid_from": day,
        "project": project,
        **fields,
    }


def note(mind, *arguments, **fields):
    """As a record, which takes no model."""
    record = memory(*arguments, **fields)
    mind.import_records([record])
    return record["id"]

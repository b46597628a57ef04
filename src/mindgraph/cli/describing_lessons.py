"""Handoffs, ledger entries and directives as lines for a person to read."""

from collections.abc import Iterator

from mindgraph.cli.describing import entry, short
from mindgraph.cli.root import Json
from mindgraph.cli.terminal import counted, one_line

_PARTS = {"key_decisions": "Decided", "open_questions": "Open", "next_actions": "Next"}


def handoff(record: Json) -> Iterator[str]:
    state = f"replaced by {short(record['replaced_by'])}" if record["replaced_by"] else record["state"]
    made = "automatic" if record["automatic"] else None
    work = " ".join(record["active_work"].split())
    yield from entry(record["id"], work, record["project"], record["at"][:16].replace("T", " "), made, state)
    parts = [(label, item) for field, label in _PARTS.items() for item in record[field]]
    parts += [("Operator", record["operator_state"])] if record["operator_state"] else []
    for label, item in parts:
        yield f"{'':10}{label}: {' '.join(item.split())}"


def ledger_entry(record: Json) -> Iterator[str]:
    yield from entry(
        record["id"],
        one_line(record["lesson"]),
        f"correction in {short(record['message'])}" if record["message"] else record["result"],
        record["pattern"],
        record["project"],
        record["at"][:10],
        "no longer counted" if record["ended_at"] else None,
    )


def directive(record: Json) -> Iterator[str]:
    yield from entry(
        record["id"],
        " ".join(record["text"].split()),
        counted(record["mistakes"], "mistake") if record["mistakes"] else None,
        counted(record["wins"], "win") if record["wins"] else None,
        record["project"],
        f"since {record['since'][:10]}",
        "edited" if record["edited"] else None,
        "retired" if record["retired_at"] else None,
        f"superseded by {short(record['superseded_by'])}" if record["superseded_by"] else None,
    )
    if "cited" in record:
        yield "\nEntries"
        for cited in record["cited"]:
            yield from ledger_entry(cited)


DESCRIBERS = {"handoff": handoff, "entry": ledger_entry, "directive": directive}

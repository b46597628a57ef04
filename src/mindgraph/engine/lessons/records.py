"""Handoffs, ledger entries and directives as the JSON records of the public interface."""

from dataclasses import replace
from datetime import datetime

from mindgraph.attention import directives, handoffs
from mindgraph.attention.handoffs import Fate
from mindgraph.engine.records import Json, Records, optional_time, unknown_id
from mindgraph.model.handoffs import Handoff
from mindgraph.model.ledger import Directive, Entry
from mindgraph.model.sight import Sight
from mindgraph.model.times import format_time
from mindgraph.store import Store
from mindgraph.store.handoffs import Handoffs
from mindgraph.store.ledger import Ledger

LESSON_TYPES = ("handoff", "entry", "directive")


def handoff_record(records: Records, handoff: Handoff) -> Json:
    return {
        "type": "handoff",
        "id": handoff.id,
        "at": format_time(handoff.at),
        "project": records.project_name(handoff.project),
        "active_work": handoff.active_work,
        "key_decisions": list(handoff.key_decisions),
        "open_questions": list(handoff.open_questions),
        "next_actions": list(handoff.next_actions),
        "operator_state": handoff.operator_state,
        "automatic": handoff.automatic,
        "terminal": handoff.terminal,
        "started_at": optional_time(handoff.started_at),
        "conversation": handoff.conversation,
        "replaces": handoff.replaces,
    }


def fate_record(records: Records, fate: Fate) -> Json:
    return handoff_record(records, fate.handoff) | {"state": fate.state, "replaced_by": fate.replaced_by}


def entry_record(records: Records, entry: Entry) -> Json:
    return {
        "type": "entry",
        "id": entry.id,
        "at": format_time(entry.at),
        "result": entry.result,
        "lesson": entry.lesson,
        "pattern": entry.pattern,
        "project": records.project_name(entry.project),
        "message": entry.message,
        "conversation": entry.conversation,
        "ended_at": optional_time(entry.ended_at),
    }


def directive_record(records: Records, directive: Directive) -> Json:
    return {
        "type": "directive",
        "id": directive.id,
        "text": directive.text,
        "project": records.project_name(directive.project),
        "pattern": directive.pattern,
        "entries": list(directive.entries),
        "wins": directive.wins,
        "mistakes": directive.mistakes,
        "since": format_time(directive.since),
        "last_seen": format_time(directive.last_seen),
        "edited": directive.edited,
        "retired_at": optional_time(directive.retired_at),
        "superseded_by": directive.superseded_by,
    }


def visible_fates(store: Store, at: datetime, sight: Sight) -> list[Fate]:
    """Of all handoffs written by then, the newest first."""
    written = [handoff for handoff in store.table(Handoffs).all() if handoff.at <= at]
    seen = {handoff.id for handoff in written if handoffs.is_visible(handoff, sight)}
    return [
        fate if fate.replaced_by in seen else replace(fate, replaced_by=None)
        for fate in handoffs.fates(written, at)
        if fate.handoff.id in seen
    ]


def find_directive(store: Store, key: str, at: datetime, sight: Sight) -> Directive:
    for directive in directives.all_directives(store, project=None, at=at, sight=sight):
        if directive.id == key:
            return directive
    raise unknown_id(key)


def shown_lesson(store: Store, record_type: str, key: str, at: datetime, sight: Sight) -> Json:
    """One in full. What is out of sight is reported as missing."""
    records, ledger = Records(store), store.table(Ledger)
    if record_type == "directive":
        directive = find_directive(store, key, at, sight)
        cited = [entry_record(records, e) for e in ledger.of_pattern(key) if e.id in directive.entries]
        return directive_record(records, directive) | {"cited": cited}
    if record_type == "entry":
        if (entry := ledger.get(key)) and directives.is_visible(entry, sight):
            return entry_record(records, entry)
    elif handoff := store.table(Handoffs).get(key):
        for fate in visible_fates(store, max(at, handoff.at), sight):
            if fate.handoff.id == key:
                return fate_record(records, fate)
    raise unknown_id(key)

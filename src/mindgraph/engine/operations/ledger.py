"""The ledger of wins and mistakes, and its directives."""

from mindgraph.attention.directives import active_directives, all_directives, counts, is_visible
from mindgraph.engine.arguments import Id, Limit, Name, StoredText, Time, Until, existing_project
from mindgraph.engine.caller import Caller
from mindgraph.engine.change import Change
from mindgraph.engine.engine import Engine
from mindgraph.engine.homes import home_project
from mindgraph.engine.lessons.records import directive_record, entry_record, find_directive
from mindgraph.engine.lessons.retiring import retire_lesson
from mindgraph.engine.operations import operation
from mindgraph.engine.records import Json, Records, find_record
from mindgraph.engine.visibility import sight_of
from mindgraph.model.decisions import Action
from mindgraph.model.errors import InvalidInputError
from mindgraph.model.ids import content_id
from mindgraph.model.ledger import Entry, Result
from mindgraph.store import Store
from mindgraph.store.ledger import Ledger


@operation
def outcome(
    engine: Engine,
    caller: Caller,
    *,
    result: Result,
    lesson: StoredText,
    pattern: Name = "",
    project: Name = "",
    at: Time | None = None,
) -> Json:
    """Enter a win or a mistake. The reply says how often it has been seen, and gives any directive."""
    store, entries = engine.store, engine.store.table(Ledger)
    key, home = content_id("entry", caller.request_id), home_project(engine, caller, project)
    entry = Entry(key, at or caller.at, result, lesson.strip(), pattern or None, home)
    engine.writer.write(lambda change: change.add_entries([entry]))
    engine.learning.regroup()

    entry, records = entries.get(key) or entry, Records(store)
    sight, until = sight_of(store, caller), max(entry.at, caller.at)
    alike = [e for e in entries.of_pattern(entry.group or "") if is_visible(e, sight) and counts(e, until)]
    directives = all_directives(store, project=home, at=until, sight=sight)
    return entry_record(records, entry) | {
        "seen": max(len(alike), 1),
        "directive": next((directive_record(records, d) for d in directives if d.id == entry.group), None),
    }


@operation
def ledger(engine: Engine, caller: Caller, *, project: Name = "", limit: Limit = 20) -> Json:
    """The patterns with their entries, the one last seen first."""
    store, records = engine.store, Records(engine.store)
    only, sight = existing_project(store, project) if project else None, sight_of(store, caller)
    patterns: dict[str, list[Entry]] = {}
    for entry in reversed(store.table(Ledger).all()):
        if is_visible(entry, sight) and not entry.ended_at and (not only or entry.scope in (only, None)):
            patterns.setdefault(entry.group or entry.id, []).append(entry)
    directives = {d.id: d for d in all_directives(store, project=only, at=caller.at, sight=sight)}
    return {
        "patterns": [
            {
                "pattern": next((entry.pattern for entry in entries if entry.pattern), None),
                "directive": directive_record(records, directives[key]) if key in directives else None,
                "entries": [entry_record(records, entry) for entry in entries],
            }
            for key, entries in list(patterns.items())[:limit]
        ]
    }


@operation
def directives(
    engine: Engine, caller: Caller, *, project: Name = "", as_of: Until | None = None, all: bool = False
) -> Json:
    """Those in force, or with `all` the retired and superseded ones too."""
    store, records = engine.store, Records(engine.store)
    only = existing_project(store, project) if project else None
    find = all_directives if all else active_directives
    found = find(store, project=only, at=as_of or caller.at, sight=sight_of(store, caller))
    return {"directives": [directive_record(records, directive) for directive in found]}


@operation
def edit_directive(engine: Engine, caller: Caller, *, id: Id, text: StoredText) -> Json:
    """The wording stays as later entries come."""
    store = engine.store
    key, sight = _directive_id(store, id), sight_of(store, caller)

    def work(change: Change) -> None:
        quoted = find_directive(store, key, caller.at, sight).quoted
        entries = store.table(Ledger).of_pattern(key)
        change.decide([caller.decision(Action.REWORD, entry.id, quoted, text.strip()) for entry in entries])

    engine.writer.write(work)
    return directive_record(Records(store), find_directive(store, key, caller.at, sight))


@operation
def retire_directive(engine: Engine, caller: Caller, *, id: Id) -> Json:
    """It stays retired however often its pattern is seen again."""
    return retire_lesson(engine.store, engine.writer, caller, "directive", _directive_id(engine.store, id))


def _directive_id(store: Store, given: str) -> str:
    record_type, key = find_record(store, given)
    if record_type != "directive":
        raise InvalidInputError(f"{given[:70]!r} is not a directive: see `mindgraph directives`")
    return key

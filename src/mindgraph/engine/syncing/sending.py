"""Writes the records that the storage lacks, in batches that can each be merged without any other."""

import json
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby

from mindgraph.engine.agents.memory_files import SOURCE as MEMORY_TOOL
from mindgraph.engine.archive.merging import PLACING_ACTIONS
from mindgraph.engine.archive.writing import exact_records, key_of
from mindgraph.engine.records import Json
from mindgraph.engine.syncing.visit import Visit
from mindgraph.model.chunks import chunks
from mindgraph.model.ids import conversation_id
from mindgraph.store import Store
from mindgraph.store.selections import Selection
from mindgraph.store.syncing import Checked, Holdings, Unchecked

_KEYS_AT_ONCE = 1_000
_CHARACTERS_IN_A_BATCH = 2_000_000


def send(visit: Visit, unchecked: Sequence[Unchecked], withheld: Selection) -> None:
    checked = visit.store.table(Checked)
    keys = [each for each in unchecked if each.key not in withheld[each.type]]
    visit.report.begin("sending", len(keys))
    for some in chunks(keys, _KEYS_AT_ONCE):
        for records in visit.note(partial(_gather, visit, some, withheld)):
            _put(visit, records)
        visit.note(partial(checked.note, some))
        visit.report.done += len(some)


def _gather(visit: Visit, keys: Sequence[Unchecked], withheld: Selection) -> list[list[Json]]:
    """On the writer's thread, so that the records and what they refer to are of one moment."""
    store = visit.store
    records: dict[str, Json] = {}
    for record_type, same in groupby(keys, lambda each: each.type):
        ids = [each.key for each in same]
        if record_type == "verdict":
            store.pairs.fix(ids)
        records |= {visit.digest(record): record for record in exact_records(store, record_type, ids)}
    known = store.table(Holdings).known(records)
    unsent = [record for digest, record in records.items() if digest not in known]
    return [_context(store, some, withheld) + some for some in _split(unsent)]


def _split(records: Sequence[Json]) -> Iterator[list[Json]]:
    some: list[Json] = []
    size = 0
    for record in records:
        some.append(record)
        size += len(json.dumps(record))
        if size >= _CHARACTERS_IN_A_BATCH:
            yield some
            some, size = [], 0
    if some:
        yield some


def _context(store: Store, records: Sequence[Json], withheld: Selection) -> list[Json]:
    """Their conversations and projects, and the decisions about them: no memory arrives before its wall."""
    own = {(record["type"], key_of(store, record)) for record in records}

    def values(among: Sequence[Json], *names: str) -> set[str]:
        return {record[name] for record in among for name in names if record.get(name)}

    def others(record_type: str, keys: set[str]) -> list[Json]:
        wanted = {key for key in keys - withheld[record_type] if (record_type, key) not in own}
        own.update((record_type, key) for key in wanted)
        return exact_records(store, record_type, wanted)

    def decisions(ids: set[str]) -> set[str]:
        return {decision.id for decision in store.decisions.about(ids)}

    chats = values(records, "conversation") | {
        conversation_id(MEMORY_TOOL, n) for n in values(records, "note")
    }
    context = others("conversation", chats) + others("decision", decisions(chats | values(records, "id")))
    if any(record["type"] == "purge" for record in records):
        context += others("decision", {each.id for each in store.decisions.of_actions(PLACING_ACTIONS)})
    merges = store.projects.merges()
    named = {merges.get(key) for key in values([*records, *context], "id", "home", "target", "other")}
    projects = {key for key, into in merges.items() if into in named}
    return others("project", projects) + others("decision", decisions(projects)) + context


def _put(visit: Visit, records: Sequence[Json]) -> None:
    """The number is spent first: used again after a crash, a copy of the first try could pass for it."""
    progress = visit.progress
    progress.own.through += 1
    batch = progress.machine, progress.own.through
    progress.to_empty.append(batch)
    visit.save()
    visit.exchange.put_batch(batch, records)
    progress.to_empty.remove(batch)
    visit.note(partial(visit.store.table(Holdings).add, [visit.held(batch, records)]))
    visit.report.sent += 1

"""Takes what was purged out of every machine's batches, and what is kept here out of this machine's."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from mindgraph.engine.archive.barring import sift
from mindgraph.engine.archive.lines import ConversationLine, checked_line
from mindgraph.engine.archive.writing import key_of
from mindgraph.engine.change import Change
from mindgraph.engine.records import Json
from mindgraph.engine.syncing.visit import Visit
from mindgraph.model.errors import InvalidInputError
from mindgraph.model.purges import Marked
from mindgraph.store import Store
from mindgraph.store.purges import Purges
from mindgraph.store.selections import Selection, selection_of
from mindgraph.store.syncing import Holdings
from mindgraph.store.topic_marks import TopicMarks
from mindgraph.sync.exchange import Batch, DamagedError, MissingError


def clear(visit: Visit, withheld: Selection) -> None:
    """Each machine does it for each purge, so it matters little if two rewrite one batch at once."""
    store, progress = visit.store, visit.progress
    purges = store.table(Purges).count()
    purged = _maybe_purged(store) if purges != progress.purges else set()
    own = {batch for batch in _holding(store, withheld) if batch[0] == progress.machine}
    batches = sorted(purged | own)
    visit.report.begin("clearing", len(batches))
    visit.exchange.drop_copies(batches)
    for batch in batches:
        _rewrite(visit, batch, withheld if batch in own else selection_of(()))
        visit.report.done += 1
    progress.purges = purges


def _holding(store: Store, selection: Selection) -> set[Batch]:
    holdings = store.table(Holdings)
    return {batch for record_type, keys in selection.items() for batch in holdings.holding(record_type, keys)}


def _maybe_purged(store: Store) -> set[Batch]:
    """The batches with a record that this store lacks, or with a title or a file that a purge has cut."""
    holdings, purges = store.table(Holdings), store.table(Purges)
    chats, lacking = holdings.keys("conversation"), selection_of(holdings.lacking())
    lacking["conversation"].update(purges.marked(Marked.TITLE, chats))
    cut = holdings.holding("conversation", purges.marked(Marked.CUT, chats))
    return _holding(store, lacking) | (cut & holdings.holding("file", holdings.keys("file")))


def _rewrite(visit: Visit, batch: Batch, withheld: Selection) -> None:
    try:
        records = visit.exchange.batch(batch)
    except (MissingError, DamagedError):
        visit.give_up(batch)
        return
    left = [r for r in _unpurged(visit.store, records) if key_of(visit.store, r) not in withheld[r["type"]]]
    if left != records:
        visit.exchange.put_batch(batch, left)
        visit.report.rewritten += 1
    visit.write(partial(_hold_again, visit, batch, left))


def _hold_again(visit: Visit, batch: Batch, records: Sequence[Json], change: Change) -> None:
    holdings = change.store.table(Holdings)
    holdings.release(*batch)
    holdings.add([visit.held(batch, records)])


def _unpurged(store: Store, records: Sequence[Json]) -> list[Json]:
    pairs = []
    for record in records:
        with suppress(InvalidInputError):  # no machine could merge it
            if line := checked_line(record["type"], record):
                pairs.append((record, line))
    kept = set(map(id, sift(store, [line for _, line in pairs], by_wording=False).kept))
    left: list[Json] = [
        record | {"title": None} if isinstance(line, ConversationLine) and not line.title else record
        for record, line in pairs
        if id(line) in kept
    ]
    # A cluster is named after what is in it, and goes when that has.
    needed = {record[name] for record in left for name in ("home", "target", "other") if name in record}
    spent = store.projects.absent({record["id"] for record in left if record["type"] == "project"} - needed)
    unmarked = {record["id"] for record in left if record["type"] == "topic"}
    unmarked -= {mark.topic for mark in store.table(TopicMarks).all()}  # which only a purge deletes
    gone = {("project", key) for key in spent} | {("topic", key) for key in unmarked}
    return [record for record in left if (record["type"], record.get("id")) not in gone]

"""One round of sync. It may be cut short anywhere: the next one carries on."""

import os
from collections.abc import Callable, Mapping
from datetime import timedelta
from functools import partial

from mindgraph.engine.archive.parts import all_that_betrays
from mindgraph.engine.change import Change
from mindgraph.engine.syncing.clearing import clear
from mindgraph.engine.syncing.receiving import receive
from mindgraph.engine.syncing.sending import send
from mindgraph.engine.syncing.visit import Visit
from mindgraph.model.errors import SyncError
from mindgraph.model.times import format_time, now, parse_time
from mindgraph.store import Store
from mindgraph.store.selections import Selection, selection_of
from mindgraph.store.syncing import Checked, Holdings, KeptProjects
from mindgraph.sync.exchange import Batch, DamagedError, Head, MissingError
from mindgraph.sync.progress import Machine, Progress

_CLOCKS_MAY_DIFFER = timedelta(minutes=10)
_SILENT = timedelta(days=7)  # then others mend a machine's batches
_MOST_WANTED = 1_000


def run_round(visit: Visit, settle: Callable[[], bool]) -> None:
    """`settle` waits for the background work, and says whether it has finished.

    Nothing is sent before it has: a new chat may yet turn out to be in a project that is kept here.
    """
    _check_storage(visit)
    heads = {machine: visit.exchange.head(machine) for machine in visit.exchange.machines()}
    _check_identity(visit, heads)
    _check_machines(visit, heads)
    receive(visit, {machine: _meet(visit, machine, head, heads) for machine, head in heads.items()})
    if visit.changes.are_pending or visit.progress.to_empty:
        visit.report.begin("settling")
        if settle():
            _give(visit)
    put_head(visit)


def put_head(visit: Visit, *, has_left: bool = False) -> None:
    progress, own = visit.progress, visit.progress.own
    wanted = [(key, number) for key, machine in progress.machines.items() for number in machine.unread]
    # The same tag serves until a head with it is known to be there, however many tries fail.
    progress.next_tag = progress.next_tag or os.urandom(8).hex()
    at, tag = format_time(now()), progress.next_tag
    head = Head(own.name, at, own.through, tag, wanted[:_MOST_WANTED], progress.former, has_left)
    visit.save()
    visit.exchange.put_head(progress.machine, head)
    own.tag, own.synced_at, progress.next_tag = head.tag, head.synced_at, ""
    visit.save()


def start_afresh(store: Store, progress: Progress) -> None:
    """Within a write. Everything is read again, and what the storage then lacks is sent."""
    progress.machines = {progress.machine: Machine(progress.own.name)}
    progress.to_empty, progress.next_tag, progress.purges = [], "", None
    store.table(Holdings).clear()
    store.table(Checked).clear()


def _check_storage(visit: Visit) -> None:
    storage = visit.exchange.identify()
    if storage is None:
        raise SyncError(
            f"the synced memory is no longer in {visit.exchange.url}: put it back, or run "
            "`mindgraph sync init` on the first machine to write it anew"
        )
    if storage != visit.progress.storage:
        visit.progress.storage = storage
        visit.write(lambda change: start_afresh(change.store, visit.progress))


def _check_identity(visit: Visit, heads: Mapping[str, Head | None]) -> None:
    """A copy of a whole machine has its id, and they may have written over each other's batches.

    Both take new ids and send what the storage lacks, and every machine reads the old id's batches again.
    A machine whose files were deleted or put back from an old copy does the same.
    """
    progress, own = visit.progress, heads.get(visit.progress.machine)
    given_up = {key for head in heads.values() if head for key in head.former}
    is_foreign = own and progress.own.tag and own.tag not in (progress.own.tag, progress.next_tag)
    is_deleted = progress.own.tag and progress.machine not in heads
    if is_foreign or is_deleted or progress.machine in given_up:
        progress.former.append(progress.machine)
        name, progress.machine = progress.own.name, os.urandom(8).hex()
        progress.machines = {progress.machine: Machine(name)}
        visit.write(lambda change: start_afresh(change.store, progress))
    for key in given_up.union(progress.former):
        if not progress.machines.get(key, Machine()).is_given_up:
            progress.machines[key] = Machine(is_given_up=True)


def _check_machines(visit: Visit, heads: Mapping[str, Head | None]) -> None:
    """What a machine had sent is sent again from here, if its folder has been deleted."""
    machines = visit.progress.machines
    for key in machines.keys() - heads.keys() - {visit.progress.machine}:
        if machines.pop(key).through:
            visit.write(partial(_release, key))


def _release(machine: str, change: Change) -> None:
    change.store.table(Holdings).release(machine)


def _meet(visit: Visit, key: str, head: Head | None, heads: Mapping[str, Head | None]) -> int:
    """Returns the number of that machine's last batch."""
    machine = visit.progress.machines.setdefault(key, Machine())
    is_own = key == visit.progress.machine
    if head is None:
        if not is_own:
            visit.report.warnings.append(
                f"machines/{key}/head is missing or damaged: {visit.name_of(key)} writes it anew "
                "when it next syncs"
            )
        return visit.exchange.last_listed(key)
    if not is_own:
        machine.name, machine.synced_at, machine.has_left = head.name, head.synced_at, head.has_left
        if (lead := parse_time(head.synced_at) - now()) > _CLOCKS_MAY_DIFFER and not head.has_left:
            visit.report.warnings.append(
                f"the clock of {head.name} is {_roughly(lead)} or more ahead of this machine's: correct "
                "whichever is wrong, since it dates what is said there"
            )
        if head.tag != machine.tag:
            for batch in head.wanted:
                _mend(visit, batch, heads.get(batch[0]))
            machine.tag = head.tag
    return head.last


def _mend(visit: Visit, batch: Batch, writer: Head | None) -> None:
    """Left to the batch's writer while that can, since it surely has all that was in it."""
    machine = visit.progress.machines.get(batch[0])
    is_able = writer and not (
        writer.has_left or batch in writer.wanted or now() - parse_time(writer.synced_at) > _SILENT
    )
    if machine and machine.has_read(batch[1]) and (batch[0] == visit.progress.machine or not is_able):
        try:
            visit.exchange.batch(batch)
        except (MissingError, DamagedError):
            visit.give_up(batch)


def _give(visit: Visit) -> None:
    store, progress = visit.store, visit.progress
    visit.changes.are_pending = False
    try:
        clear(visit, _withheld(store))
        # In this order, or what was written in a kept project between the two would be sent.
        unchecked = store.table(Checked).unchecked()
        send(visit, unchecked, _withheld(store))
        for batch in progress.to_empty:
            visit.exchange.put_batch(batch, [])
        progress.to_empty = []
    except BaseException:
        visit.changes.are_pending = True
        raise


def _withheld(store: Store) -> Selection:
    kept = store.table(KeptProjects).present()
    return all_that_betrays(store, kept) if kept else selection_of(())


def _roughly(span: timedelta) -> str:
    minutes = round(span.total_seconds() / 60)
    if minutes < 120:
        return f"{minutes} minutes"
    return f"{round(minutes / 60)} hours" if minutes < 48 * 60 else f"{round(minutes / 1440):,} days"

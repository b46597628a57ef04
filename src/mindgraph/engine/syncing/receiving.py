"""Merges the batches that have not been read here. One that cannot be read holds up no other."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from mindgraph.engine.archive.merging import SYNCED, Archive
from mindgraph.engine.change import Change
from mindgraph.engine.records import Json
from mindgraph.engine.syncing.visit import Visit
from mindgraph.model.errors import InvalidInputError
from mindgraph.sources.findings import Record
from mindgraph.store.syncing import Holdings
from mindgraph.sync.exchange import Batch, DamagedError, MissingError, batch_name

_RECORDS_AT_ONCE = 1_000  # small batches share a write
_FAULTS = {
    MissingError: "is missing or has not arrived yet",
    DamagedError: "is half copied, damaged or tampered with",
}


def receive(visit: Visit, last_batches: Mapping[str, int]) -> None:
    machines = visit.progress.machines
    due = [
        (key, number)
        for key, machine in machines.items()
        for number in (*machine.unread, *range(machine.through + 1, last_batches.get(key, 0) + 1))
    ]
    visit.report.begin("receiving", len(due))
    faults: dict[tuple[str, str], list[Batch]] = defaultdict(list)
    waiting: dict[Batch, list[Json]] = {}
    for batch in due:
        machine, number = machines[batch[0]], batch[1]
        machine.through = max(machine.through, number)
        machine.unread = [other for other in machine.unread if other != number]
        try:
            waiting[batch] = visit.exchange.batch(batch)
        except (MissingError, DamagedError) as error:
            machine.unread.append(number)
            faults[batch[0], _FAULTS[type(error)]].append(batch)
        visit.report.done += 1
        if sum(map(len, waiting.values())) >= _RECORDS_AT_ONCE:
            _merge(visit, waiting)
            waiting = {}
    if waiting:
        _merge(visit, waiting)
    for (key, fault), batches in faults.items():
        more = f", like {len(batches) - 1:,} more" if len(batches) > 1 else ""
        visit.report.warnings.append(
            f"{batch_name(batches[0])} {fault}{more}: it is tried again at each sync, and "
            f"{visit.name_of(key)} sends it again if need be"
        )


def _merge(visit: Visit, batches: Mapping[Batch, Sequence[Json]]) -> None:
    archive = Archive(SYNCED)
    held = [
        visit.held(batch, _accepted(visit, archive, batch, records)) for batch, records in batches.items()
    ]

    def work(change: Change) -> None:
        archive.store(change)
        change.store.table(Holdings).add(held)
        if archive.met_purged:
            visit.progress.purges = None

    visit.write(work)
    visit.report.received += len(batches)


def _accepted(visit: Visit, archive: Archive, batch: Batch, records: Sequence[Json]) -> list[Json]:
    accepted = []
    for number, record in enumerate(records, 1):
        try:
            if archive.accept(Record(record["type"], record, f"{batch_name(batch)}:{number}")):
                accepted.append(record)
        except InvalidInputError as error:
            visit.report.warnings.append(f"a record was passed over: in {batch_name(batch)}, {error}")
    return accepted

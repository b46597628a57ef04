"""What the steps of one round share."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TypeVar

from mindgraph.engine.archive.writing import key_of
from mindgraph.engine.change import Change
from mindgraph.engine.records import Json
from mindgraph.engine.writer import Writer
from mindgraph.store import Store
from mindgraph.store.syncing import Held, Holdings
from mindgraph.sync.exchange import Batch, Exchange
from mindgraph.sync.progress import Progress

_T = TypeVar("_T")


@dataclass(slots=True)
class Report:
    """Read by other threads while the round runs."""

    phase: str = "receiving"  # then settling, clearing and sending
    done: int = 0
    total: int = 0
    received: int = 0  # batches
    sent: int = 0
    rewritten: int = 0
    warnings: list[str] = field(default_factory=list)

    def begin(self, phase: str, total: int = 0) -> None:
        self.phase, self.done, self.total = phase, 0, total


class Changes:
    """Whether the store may hold something unsent. While it does not, a round looks at no table."""

    def __init__(self, writer: Writer) -> None:
        self.are_pending = True  # the last owner may have stopped before it sent them
        self.own: Change | None = None  # a write that only keeps sync's accounts
        writer.observe(self._notice)

    def _notice(self, change: Change) -> None:
        if change is not self.own:
            self.are_pending = True


@dataclass(frozen=True, slots=True)
class Visit:
    store: Store
    writer: Writer
    changes: Changes
    exchange: Exchange
    progress: Progress
    report: Report

    def write(self, work: Callable[[Change], _T]) -> _T:
        """With the progress as it then stands. A round that fails drops its copy of that."""

        def with_progress(change: Change) -> _T:
            result = work(change)
            self.progress.save(self.store)
            return result

        return self.writer.write(with_progress)

    def note(self, work: Callable[[], _T]) -> _T:
        """A write that leaves nothing new to send."""

        def quietly(change: Change) -> _T:
            self.changes.own = change
            return work()

        return self.write(quietly)

    def save(self) -> None:
        self.note(lambda: None)

    def digest(self, record: Json) -> str:
        """Each machine says for itself whether it has distilled a message."""
        lasting = {name: value for name, value in record.items() if name != "distilled"}
        return self.store.table(Holdings).digest(json.dumps(lasting, sort_keys=True))

    def held(self, batch: Batch, records: Iterable[Json]) -> tuple[str, int, list[Held]]:
        return *batch, [Held(each["type"], key_of(self.store, each), self.digest(each)) for each in records]

    def give_up(self, batch: Batch) -> None:
        """On a broken batch that was read here: its records are sent again, and then it is emptied."""
        if batch not in self.progress.to_empty:
            self.progress.to_empty.append(batch)
            self.write(lambda _: self.store.table(Holdings).release(*batch))

    def name_of(self, machine: str) -> str:
        return self.progress.machines[machine].name or f"the machine {machine[:8]}"

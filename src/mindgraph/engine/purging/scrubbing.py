"""Clears purged rows' sealed bytes from the disk, where DuckDB leaves them in its log and in free blocks."""

import time

from mindgraph.engine.change import Change
from mindgraph.engine.models import RETRY_SECONDS
from mindgraph.engine.safekeeping.automatic_backups import drop_automatic_backups
from mindgraph.engine.writer import Writer
from mindgraph.model.errors import StoreError
from mindgraph.model.places import Profile
from mindgraph.store import Store
from mindgraph.store.purges import Purges


class Scrubbing:
    """A purge counts as scrubbed only afterwards, so a crash or a full disk leaves the work due."""

    def __init__(self, profile: Profile, store: Store, writer: Writer) -> None:
        self._profile = profile
        self._store = store
        self._writer = writer
        self._purges = store.table(Purges)
        self._is_due = bool(self._purges.unscrubbed())
        self._failure: tuple[float, str] | None = None
        writer.observe(self._notice)

    def now(self) -> None:
        self._writer.between_writes(self._scrub)

    def when_due(self) -> bool:
        """A background stage."""
        if self._failure and time.monotonic() < self._failure[0] + RETRY_SECONDS:
            raise StoreError(self._failure[1])
        if self._is_due:
            self.now()
        return False

    def _notice(self, change: Change) -> None:
        self._is_due |= change.purged

    def _scrub(self) -> None:
        if due := self._purges.unscrubbed():
            try:
                drop_automatic_backups(self._profile)  # first, which also makes room
                self._store.rewrite()
                self._purges.note_scrubbed(due)
            except StoreError as error:
                problem = (
                    f"what was purged is out of use, but its sealed bytes are still on the disk: {error}"
                )
                self._failure = time.monotonic(), problem
                raise StoreError(problem) from error
        self._is_due, self._failure = False, None

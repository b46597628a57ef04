"""Consolidates memories, on request, and about daily when nothing else is going on."""

import logging
import threading
from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import partial

from mindgraph.attention.dream import plan_dream
from mindgraph.engine.caller import Caller
from mindgraph.engine.change import Change
from mindgraph.engine.models import Models
from mindgraph.engine.visibility import sight_of
from mindgraph.engine.writer import Writer
from mindgraph.model.chunks import chunks
from mindgraph.model.decisions import Action, Decision
from mindgraph.model.errors import StoppingError
from mindgraph.model.times import now
from mindgraph.store import Store
from mindgraph.store.dreams import Dream, Dreams

_QUIET = timedelta(minutes=10)  # less than an idle owner waits before it exits
_BETWEEN_DREAMS = timedelta(hours=20)
_DECISIONS_AT_ONCE = 200

_log = logging.getLogger(__name__)


class Dreaming:
    def __init__(self, store: Store, writer: Writer, models: Models) -> None:
        self._store = store
        self._dreams = store.table(Dreams)
        self._writer = writer
        self._models = models
        self._alone = threading.Lock()
        self._changed_at = now()
        self._tried_at: datetime | None = None
        writer.observe(self._notice)

    def when_due(self) -> bool:
        """The dream has a thread of its own, so that what agents say meanwhile is not kept waiting."""
        if self._is_due(now()):
            self._tried_at = now()
            threading.Thread(target=self._dream_unasked, name="dream", daemon=True).start()
        return False

    def plan(self, caller: Caller) -> list[Decision]:
        private = sight_of(self._store, Caller(is_agent=True)).hidden_ids
        proposals = plan_dream(self._store, caller.at, self._models.judge.get(), private)
        return [caller.decision(p.action, p.target, p.other) for p in proposals]

    def dream(self, caller: Caller, *, automatic: bool = False) -> Dream:
        """Many short writes, and one step to undo."""
        dream = Dream(caller.step, caller.at, automatic)
        with self._alone:
            decisions = self.plan(caller)
            self._writer.write(lambda _: self._dreams.add(dream))
            for some in chunks(decisions, _DECISIONS_AT_ONCE):
                self._writer.write(partial(_decide, decisions=some))
        return dream

    def _is_due(self, at: datetime) -> bool:
        if at - self._changed_at < _QUIET:
            return False
        last = self._dreams.last()
        since = last.at if last else self._dreams.first_stored()
        return since is not None and at - max(since, self._tried_at or since) >= _BETWEEN_DREAMS

    def _dream_unasked(self) -> None:
        try:
            self.dream(Caller(), automatic=True)
        except StoppingError:
            return
        except Exception:
            _log.exception("A dream failed")

    def _notice(self, change: Change) -> None:
        if change.is_visible:
            self._changed_at = now()


def _decide(change: Change, decisions: Sequence[Decision]) -> None:
    """Leaves out what has been erased, ended, pinned or edited since the plan was made."""
    ids = {end for decision in decisions for end in (decision.target, decision.other) if end}
    current = {key: m for key, m in change.store.memories.get(ids).items() if m.is_current(now())}
    curated = {*change.store.decisions.edits(ids), *(key for key, m in current.items() if m.pinned)}
    change.decide(
        [
            decision
            for decision in decisions
            if (ends := {decision.target, decision.other or decision.target}) <= current.keys()
            and (decision.action is Action.LINK or ends.isdisjoint(curated))
        ]
    )

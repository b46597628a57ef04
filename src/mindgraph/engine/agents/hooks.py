"""Takes in the events of agents' hooks, live or from the spool.

An event is sealed and stored before its hook is answered, and dealt with afterwards: the agent does
not wait for a transcript to be read, and a crash loses nothing. Dealing with one twice does no harm.
"""

import json
import logging
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from datetime import timedelta
from pathlib import Path

from mindgraph.client.spool import Spool
from mindgraph.client.starting import attempt_mark
from mindgraph.engine.agents.hook_capture import capture
from mindgraph.engine.agents.hook_event import HookEvent
from mindgraph.engine.agents.log import AgentLog
from mindgraph.engine.agents.working_state import keep_working_state
from mindgraph.engine.background import Background
from mindgraph.engine.change import Change
from mindgraph.engine.events import Events
from mindgraph.engine.writer import Writer
from mindgraph.model.errors import InvalidInputError, StoppingError, StoreError
from mindgraph.model.ids import conversation_id
from mindgraph.model.places import Profile
from mindgraph.model.purges import Marked
from mindgraph.model.requests import request_time
from mindgraph.model.times import now
from mindgraph.sources.formats.claude_code import SOURCE
from mindgraph.store import Store
from mindgraph.store.purges import Purges
from mindgraph.store.terminals import HookEvents, Terminals

_TERMINALS_KEPT_FOR = timedelta(days=60)

_log = logging.getLogger(__name__)


class Hooks:
    def __init__(self, profile: Profile, store: Store, writer: Writer, events: Events) -> None:
        self.log = AgentLog(writer)
        self._store = store
        self._writer = writer
        self._events = events
        self._spool = Spool(profile)
        self._inbox, self._terminals = store.table(HookEvents), store.table(Terminals)
        # A thread of its own, since the background may be busy with a model for a long while.
        self._worker = ThreadPoolExecutor(1, thread_name_prefix="hooks")
        self._run: Future[None] | None = None
        self._lock = threading.Lock()
        self._restated: set[str] = set()  # messages whose memories have changed, and so may a handoff
        self._has_terminals = bool(self._terminals.count())
        self._has_work = bool(self._inbox.count())
        self._has_erasures = False
        self._captured_at = float("-inf")
        writer.write(lambda _: self._terminals.drop_spent(now() - _TERMINALS_KEPT_FOR))
        writer.observe(self._follow)
        attempt_mark(profile).unlink(missing_ok=True)

    def receive(self, request_id: str, event: HookEvent) -> None:
        self._keep(request_id, event)
        self._has_work = True
        self._start()

    def drain_spool(self) -> bool:
        """A background stage. With nothing to do, it costs one look at a folder."""
        run = self._start()
        if run:
            run.result()
        return False  # what it stores wakes the background by itself

    def catch_up(self, background: Background, patience: float) -> None:
        """Wait a little for what other terminals have just reported, and for the memories in it."""
        deadline = time.monotonic() + patience
        if run := self._start():
            wait([run], patience)
        # Counted from the capture, so that a long import does not make every call wait.
        left = min(deadline, self._captured_at + patience) - time.monotonic()
        if left > 0:
            background.has_finished(background.wake(), left)

    def _start(self) -> "Future[None] | None":
        """The run that covers all that is waiting, if anything is."""
        with self._lock:
            is_queued = self._run is not None and not (self._run.running() or self._run.done())
            if not is_queued and (self._has_work or self._restated or self._spool.waiting()):
                self._run = self._worker.submit(self._work)
            return None if self._run is None or self._run.done() else self._run

    def _work(self) -> None:
        self._has_work = False
        try:
            for file in self._spool.waiting():
                self._unspool(file)
            while waiting := self._inbox.oldest():
                self._deal_with(waiting[0], HookEvent(**waiting[1]))
            if self._has_erasures:
                self._has_erasures = False
                self._writer.write(lambda _: self._terminals.drop_erased_text())
            self._refresh_handoffs()
        except BaseException:
            self._has_work = True
            raise

    def _keep(self, request_id: str, event: HookEvent) -> None:
        def work(change: Change) -> None:
            chat = conversation_id(SOURCE, event.session)
            if not change.store.table(Purges).marked(Marked.CONVERSATION, [chat]):
                self._inbox.put(request_id, event.model_dump(exclude_defaults=True))

        self._writer.write(work)

    def _unspool(self, file: Path) -> None:
        try:
            request_time(file.stem)
            event = HookEvent.model_validate(json.loads(file.read_bytes()))
        except (ValueError, RecursionError, InvalidInputError):
            _log.warning("A damaged hook event was dropped")
        else:
            self._keep(file.stem, event)
        file.unlink()

    def _deal_with(self, request_id: str, event: HookEvent) -> None:
        self._has_terminals = True
        try:
            capture(self._store, self._writer, event.caller(request_id), event)
        except (StoppingError, StoreError):
            raise  # the event keeps until the store can be written again
        except Exception:
            _log.exception("A hook event could not be dealt with")
        self._writer.write(lambda _: self._inbox.drop(request_id))
        self._captured_at = time.monotonic()
        self._events.publish("agents")

    def _follow(self, change: Change) -> None:
        if self._has_terminals and change.erased_messages:
            self._has_erasures = self._has_work = True
        if self._has_terminals and change.memories:
            with self._lock:
                self._restated.update(source for memory in change.memories for source in memory.sources)

    def _refresh_handoffs(self) -> None:
        """Decisions are found after their turn was captured, and may be replaced or forgotten later."""
        with self._lock:
            restated, self._restated = self._restated, set()

        def work(change: Change) -> None:
            for terminal in self._terminals.holding(restated):
                keep_working_state(change, terminal)

        if restated and self._terminals.holding(restated):
            self._writer.write(work)

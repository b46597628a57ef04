"""Notes what each agent is given. A read does not wait for the note, which is written a moment later."""

import math
import threading
from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta

from mindgraph.engine.caller import Caller
from mindgraph.engine.change import Change
from mindgraph.engine.writer import Writer
from mindgraph.model.errors import StoppingError, StoreError
from mindgraph.store.deliveries import Deliveries, Delivery

KEPT_FOR = timedelta(days=90)
_GATHERING_SECONDS = 0.5


def estimated_tokens(text: str) -> int:
    return math.ceil(len(text.encode()) / 4)


class AgentLog:
    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._waiting: list[Delivery] = []
        self._lock = threading.Lock()

    def note(self, caller: Caller, agent: str, through: str, text: str, records: Iterable[str] = ()) -> None:
        tokens, ids = estimated_tokens(text), list(dict.fromkeys(records))
        with self._lock:
            self._waiting.append(
                Delivery(caller.request_id, caller.at, tokens, agent, caller.folder, through, ids)
            )
            if len(self._waiting) == 1:
                timer = threading.Timer(_GATHERING_SECONDS, self.flush)
                timer.daemon = True
                timer.start()

    def flush(self) -> None:
        def work(change: Change) -> None:
            with self._lock:
                waiting, self._waiting = self._waiting, []
            if waiting:
                change.store.table(Deliveries).add(waiting)
                change.store.table(Deliveries).drop_before(waiting[0].at - KEPT_FOR)

        if self._waiting:
            with suppress(StoppingError, StoreError):  # a full disk must not keep the owner from closing
                self._writer.write(work)

"""The models, each loaded on first use. Without them, import and keyword search still work."""

import threading
import time
from collections.abc import Callable
from typing import Generic, TypeVar

from mindgraph.engine.events import Events
from mindgraph.engine.rewording import Rewording
from mindgraph.language.embedder import DEFAULT_EMBEDDER, Embedder
from mindgraph.language.gate import Gate
from mindgraph.language.judge import Judge
from mindgraph.language.reranker import Reranker
from mindgraph.model.allocator import release_memory
from mindgraph.model.errors import ModelUnavailableError
from mindgraph.store import Store

RETRY_SECONDS = 60
_IDLE_SECONDS = 300
EMBEDDER_SETTING = "embedder"

_M = TypeVar("_M")


class Lazy(Generic[_M]):
    def __init__(self, load: Callable[[], _M]) -> None:
        self._load = load
        self._lock = threading.Lock()
        self._model: _M | None = None
        self._failed_at = self._used_at = 0.0
        self.problem: str | None = None

    def get(self) -> _M | None:
        """Waits for the model to load or download. None if it cannot be had for now."""
        with self._lock:
            if self._model is None and not (
                self.problem and time.monotonic() < self._failed_at + RETRY_SECONDS
            ):
                try:
                    self._model, self.problem = self._load(), None
                except ModelUnavailableError as error:
                    self._failed_at, self.problem = time.monotonic(), str(error)
            self._used_at = time.monotonic()
            return self._model

    def unload_if_idle(self) -> None:
        """Whoever is still using the model keeps it until they have done."""
        if self._model is not None:  # and so nobody holds the lock for a download
            with self._lock:
                if time.monotonic() - self._used_at >= _IDLE_SECONDS:
                    self._model = None

    def replace(self, model: _M) -> None:
        with self._lock:
            self._model, self.problem, self._used_at = model, None, time.monotonic()


class Models:
    def __init__(self, store: Store, events: Events) -> None:
        self._store = store
        self._events = events
        self._last_report = 0.0
        self.embedder = Lazy(lambda: self.load_embedder(self.embedder_name))
        self.reranker = Lazy(lambda: Reranker.load(self._report))
        self.gate = Lazy(lambda: Gate.load(self._report))
        self.judge = Lazy(lambda: Judge.load(self._report))
        self.rewording = Rewording(store)

    @property
    def embedder_name(self) -> str:
        return str(self._store.settings.get(EMBEDDER_SETTING, DEFAULT_EMBEDDER))

    def load_embedder(self, name: str) -> Embedder:
        return Embedder.load(name, self._report)

    def rest(self) -> bool:
        """The last background stage. The models that recall needs stay, so that it never waits for one."""
        self.gate.unload_if_idle()
        self.judge.unload_if_idle()
        release_memory()
        return False

    def problems(self) -> list[str]:
        problems = (self.embedder.problem, self.gate.problem, self.judge.problem, self.reranker.problem)
        return [*dict.fromkeys(filter(None, problems)), *self.rewording.problems()]

    def _report(self, model: str, done: int, total: int) -> None:
        if done >= total or time.monotonic() > self._last_report + 0.2:
            self._last_report = time.monotonic()
            self._events.publish("download", model=model, done=done, total=total)

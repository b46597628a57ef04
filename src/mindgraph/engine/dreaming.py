"""Consolidates memories, about daily, when nothing else is going on."""

from mindgraph.engine.models import Models
from mindgraph.engine.writer import Writer
from mindgraph.store import Store


class Dreaming:
    def __init__(self, store: Store, writer: Writer, models: Models) -> None:
        self._store = store
        self._writer = writer
        self._models = models

    def when_due(self) -> bool:
        return False

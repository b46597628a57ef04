"""Finds the corrections that the person keeps typing."""

from mindgraph.engine.models import Models
from mindgraph.engine.writer import Writer
from mindgraph.store import Store


class Learning:
    def __init__(self, store: Store, writer: Writer, models: Models) -> None:
        self._store = store
        self._writer = writer
        self._models = models

    def some_messages(self) -> bool:
        return False

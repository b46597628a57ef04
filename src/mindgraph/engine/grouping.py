"""Finds a project for the conversations that came with none."""

from mindgraph.engine.models import Models
from mindgraph.engine.writer import Writer
from mindgraph.store import Store


class Grouping:
    def __init__(self, store: Store, writer: Writer, models: Models) -> None:
        self._store = store
        self._writer = writer
        self._models = models

    def some_conversations(self) -> bool:
        return False

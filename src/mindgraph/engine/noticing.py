"""Finds the entities and topics that statements and messages mention."""

from mindgraph.engine.models import Models
from mindgraph.engine.writer import Writer
from mindgraph.store import Store


class Noticing:
    def __init__(self, store: Store, writer: Writer, models: Models) -> None:
        self._store = store
        self._writer = writer
        self._models = models

    def some_statements(self) -> bool:
        return False

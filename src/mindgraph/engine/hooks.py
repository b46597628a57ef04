"""Takes in the events of agents' hooks, live or from the spool."""

from mindgraph.engine.events import Events
from mindgraph.engine.writer import Writer
from mindgraph.model.places import Profile
from mindgraph.store import Store


class Hooks:
    def __init__(self, profile: Profile, store: Store, writer: Writer, events: Events) -> None:
        self._profile = profile
        self._store = store
        self._writer = writer
        self._events = events

    def drain_spool(self) -> bool:
        return False

"""Who may see what."""

from mindgraph.engine.caller import Caller
from mindgraph.model.sight import Sight
from mindgraph.store import Store


def sight_of(store: Store, caller: Caller) -> Sight:
    return Sight()

"""Heat: touches that decay."""

from datetime import datetime

import numpy as np
from numpy.typing import NDArray

from mindgraph.store import Store


def heat_of_all(store: Store, at: datetime) -> tuple[list[str], NDArray[np.float32]]:
    memories = list(store.memories.get(store.memories.ids()).values())
    days = np.array([max((at - memory.last_said).days, 0) for memory in memories], np.float32)
    return [memory.id for memory in memories], 0.5 ** (days / 30)

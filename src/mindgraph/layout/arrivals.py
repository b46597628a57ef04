"""Places memories among those that are there already, moving none of them."""

import numpy as np
from numpy.typing import NDArray

from mindgraph.layout.anatomy import Floats
from mindgraph.layout.gathering import within_lobe
from mindgraph.layout.lobes import Lobes

Rows = NDArray[np.intp]

_TRIES = 5
_LONGEST_CHAIN = 60


def spacing(count: int) -> float:
    """The usual distance between like memories in a brain of this many."""
    return float(0.055 * (3000 / max(count, 30)) ** (1 / 3))


def scatter(lobes: Lobes, lobe: Rows, chat: NDArray[np.uint32], count: int) -> Floats:
    """Positions for memories of which nothing is known but their lobe and chat: a chat's lie together."""
    centres = np.empty((len(lobe), 3), "f4")
    for index in np.unique(lobe):
        room, own = lobes.territory(index), lobe == index
        centres[own] = room[chat[own] % len(room)]
    _, same_chat, sizes = np.unique(chat, return_inverse=True, return_counts=True)
    spread = np.minimum(0.4 * spacing(count) * np.cbrt(sizes[same_chat, None]), 0.4)
    offsets = np.random.default_rng(count).normal(size=centres.shape) * spread
    return within_lobe(lobes, lobe, centres, offsets.astype("f4"))


def join(lobes: Lobes, positions: Floats, lobe: Rows, rows: Rows, parents: Rows, likeness: Floats) -> None:
    """Move each of `rows` beside its parent, on the side with most room. Parents must form no circle."""
    random = np.random.default_rng(len(positions))
    step = spacing(len(positions))
    waiting = np.zeros(len(positions), bool)
    waiting[rows] = True
    crowd = _Crowd(1.5 * step)
    crowd.add(positions[~waiting])
    for generation in range(_LONGEST_CHAIN + 1):
        ready = waiting[rows] & (~waiting[parents] | (generation == _LONGEST_CHAIN))
        if not ready.any():
            break
        now, beside = rows[ready], positions[parents[ready]]
        ways = random.normal(size=(len(now), _TRIES, 3))
        ways /= np.linalg.norm(ways, axis=2, keepdims=True)
        offsets = (ways * step * (0.55 + 1.5 * (1 - likeness[ready, None, None]))).astype("f4")
        spots = (beside[:, None] + offsets).reshape(-1, 3)
        astray = lobes.owners(spots) != np.repeat(lobe[now], _TRIES)
        best = (crowd.around(spots) + 1e6 * astray).reshape(-1, _TRIES).argmin(1)
        positions[now] = within_lobe(lobes, lobe[now], beside, offsets[np.arange(len(now)), best])
        crowd.add(positions[now])
        waiting[now] = False


class _Crowd:
    """How many memories lie in each box of a grid."""

    def __init__(self, box: float) -> None:
        self._box = box
        self._counts = np.zeros((int(2.4 / box) + 1,) * 3, np.int32)

    def add(self, points: Floats) -> None:
        np.add.at(self._counts, self._boxes(points), 1)

    def around(self, points: Floats) -> NDArray[np.int32]:
        return self._counts[self._boxes(points)]

    def _boxes(self, points: Floats) -> tuple[Rows, ...]:
        return tuple(np.clip((points.T + 1.2) / self._box, 0, len(self._counts) - 1).astype(np.intp))

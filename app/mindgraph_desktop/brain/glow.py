"""From heat to glow. Glow goes by rank, so an old archive has its bright stars like a busy week."""

import numpy as np
from numpy.typing import NDArray

REFERENCE_COUNT = 3000  # the brain for which the look's numbers were chosen
_OWN_PROJECT = 0.7  # how far a memory is ranked within its project, so that no lobe goes dark

# Glow by rank in a brain of the reference size. Below zero a memory fades into dust.
_RANKS = np.log([1, 12, 50, 110, 300, 750, 1500, 2400, 3000, 6000, 40000])
_GLOWS = [1, 0.95, 0.8, 0.62, 0.45, 0.31, 0.19, 0.08, 0.02, -0.4, -1]


def glow_of(
    heat: NDArray[np.float32], project: NDArray[np.intp], lot: NDArray[np.float32]
) -> NDArray[np.float32]:
    """From -1 (dust, in a crowded brain) through 0 (cold) to 1 (hot)."""
    count = len(heat)
    if not count:
        return np.zeros(0, np.float32)
    # A chat's memories share one heat and lie together: the lot keeps them from all blazing at once.
    hottest_first = np.argsort(-(heat + 1e-6) * (1 + 0.35 * lot**4))
    overall = np.empty(count)
    overall[hottest_first] = np.arange(1, count + 1) / count

    sizes = np.bincount(project)
    by_project = hottest_first[np.argsort(project[hottest_first].astype(np.uint16), kind="stable")]
    within = np.empty(count)
    within[by_project] = np.arange(1, count + 1) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    within = (within - 0.5) / sizes[project]

    share = _OWN_PROJECT * np.log(within) + (1 - _OWN_PROJECT) * np.log(overall)
    crowding = count / REFERENCE_COUNT
    as_if = REFERENCE_COUNT * crowding ** (0.86 if crowding > 1 else 0.75)
    return np.asarray(np.interp(share + np.log(as_if), _RANKS, _GLOWS), np.float32)

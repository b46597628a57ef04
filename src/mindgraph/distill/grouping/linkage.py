"""Average-linkage clustering, in memory that grows with the number of points and not with its square."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float32]

_BLOCK = 512


def unit(vectors: ArrayLike) -> Floats:
    rows = np.asarray(vectors, np.float32)
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-9), np.float32)


def link(points: Floats, least: float) -> list[list[int]]:
    """Merge groups while the mean dot product between two is at least `least`. Every row is in one group.

    That mean is the dot product of the groups' means, and groups that are each other's nearest can all be
    merged in one round without changing the outcome.
    """
    groups, means = [[row] for row in range(len(points))], points.copy()
    finished: list[list[int]] = []
    while len(groups) > 1:
        nearest, likeness = _nearest(means)
        is_open = likeness >= least
        finished += [group for group, stays in zip(groups, is_open, strict=True) if not stays]
        pairs = [(a, int(b)) for a, b in enumerate(nearest) if a < b and nearest[b] == a]
        pairs = [(a, b) for a, b in pairs if is_open[a] and is_open[b]]
        if not pairs and is_open.all():  # among near ties, rounding can leave no pair mutual
            best = int(likeness.argmax())
            pairs = [(best, int(nearest[best]))]
        for a, b in pairs:
            share = len(groups[b]) / (len(groups[a]) + len(groups[b]))
            means[a] += share * (means[b] - means[a])
            groups[a] += groups[b]
            is_open[b] = False
        groups, means = [group for group, stays in zip(groups, is_open, strict=True) if stays], means[is_open]
    return finished + groups


def _nearest(means: Floats) -> tuple[NDArray[np.intp], Floats]:
    nearest, likeness = np.empty(len(means), np.intp), np.empty(len(means), np.float32)
    for start in range(0, len(means), _BLOCK):
        block = means[start : start + _BLOCK] @ means.T
        np.fill_diagonal(block[:, start:], -np.inf)
        nearest[start : start + _BLOCK], likeness[start : start + _BLOCK] = block.argmax(1), block.max(1)
    return nearest, likeness

"""Lays out a whole lobe: memories and room are halved together until each group is a small cluster."""

import numpy as np
from numpy.typing import NDArray

from mindgraph.layout.anatomy import Floats
from mindgraph.layout.lobes import Lobes

_DIMENSIONS = 48
_SAMPLE = 3000
_SMALLEST_PART = 0.15
_START: Floats = np.random.default_rng(0).standard_normal((4096, _DIMENSIONS), np.float32)


def gather(
    lobes: Lobes, index: int, vectors: NDArray[np.int8], before: Floats, cluster_size: float
) -> Floats:
    """Positions for a lobe's memories. `before` is where they were, or NaN: they keep their sides."""
    random = np.random.default_rng(len(vectors))
    meanings = _reduced(vectors)
    centres, offsets = np.empty((2, len(vectors), 3), "f4")
    groups = [(np.arange(len(vectors)), lobes.territory(index))]
    while groups:
        members, room = groups.pop()
        if len(members) <= cluster_size or len(room) < 8:
            centres[members], offsets[members] = _cluster(meanings[members], room, random)
            continue
        order, first = _halved(meanings[members])
        low, high = members[order[:first]], members[order[first:]]
        # Width counts for little: from the opening view it is depth, and clusters would hide each other.
        axis = _main_axes(room * np.array((1, 0.4, 1), "f4"), 1)[0]
        if _mean_along(before[low], axis) > _mean_along(before[high], axis):
            low, high = high, low
        room = room[np.argsort(room @ axis)]
        cut = int(np.clip(len(room) * len(low) / len(members), 2, len(room) - 2))
        groups += [(low, room[:cut]), (high, room[cut:])]
    return within_lobe(lobes, np.full(len(vectors), index), centres, offsets)


def within_lobe(lobes: Lobes, wanted: NDArray[np.intp], centres: Floats, offsets: Floats) -> Floats:
    """Centres plus offsets, with those that stray from their lobe drawn back."""
    positions = centres + offsets
    astray = np.arange(len(positions))
    for shrink in (0.75, -0.6, 0.45, -0.3, 0.12):
        astray = astray[lobes.owners(positions[astray]) != wanted[astray]]
        positions[astray] = centres[astray] + offsets[astray] * shrink
    return positions


def _reduced(vectors: NDArray[np.int8]) -> Floats:
    def directions(rows: NDArray[np.int8]) -> Floats:
        floats = rows.astype("f4")
        scaled: Floats = floats / np.maximum(np.linalg.norm(floats, axis=1, keepdims=True), 1)
        return scaled

    axes = _main_axes(directions(vectors[:: len(vectors) // _SAMPLE + 1]), _DIMENSIONS, rounds=2).T
    return np.vstack(
        [directions(vectors[at : at + _SAMPLE]) @ axes for at in range(0, len(vectors), _SAMPLE)]
    )


def _main_axes(rows: Floats, count: int, rounds: int = 6) -> Floats:
    """Roughly the directions of greatest spread.

    By power iteration: on a busy machine the threads of `eigh` spend a hundred times its work waiting.
    """
    sample = rows[:: len(rows) // (150 * count) + 1]
    centred = sample - sample.mean(0)
    axes = _START[: rows.shape[1], :count]
    for _ in range(rounds):
        axes = np.linalg.qr(centred.T @ (centred @ axes))[0]
    return axes.T


def _halved(meanings: Floats) -> tuple[NDArray[np.intp], int]:
    """An order of the rows, and where to cut it into the two most different groups."""
    count = len(meanings)
    least = max(1, int(count * _SMALLEST_PART))
    sizes = np.arange(least, count - least + 1)
    axis = _main_axes(meanings, 1)[0]
    for _ in range(4):
        along = meanings @ axis
        order = np.argsort(along, kind="stable")
        between = np.cumsum(along[order] - along.mean())[sizes - 1] ** 2 / (sizes * (count - sizes))
        first = int(sizes[between.argmax()]) if between.max() > 1e-9 else count // 2
        axis = meanings[order[first:]].mean(0) - meanings[order[:first]].mean(0)
    return order, first


def _mean_along(points: Floats, axis: Floats) -> float:
    known = points[~np.isnan(points[:, 0])]
    return float((known @ axis).mean()) if len(known) else np.nan


def _cluster(meanings: Floats, room: Floats, random: np.random.Generator) -> tuple[Floats, Floats]:
    """A centre and offsets. The most typical memory is in the middle, and like ones lie the same way."""
    count = len(meanings)
    middle = room.mean(0)
    centre = room[np.linalg.norm(room - middle - random.normal(size=3) * 0.3 * room.std(0), axis=1).argmin()]
    centred = meanings - meanings.mean(0)
    ways = centred @ _main_axes(centred, 3, rounds=3).T
    ways = ways / (ways.std(0) + 1e-6) + random.normal(size=(count, 3)) * 0.45
    ways /= np.linalg.norm(ways, axis=1, keepdims=True)
    rank = np.argsort(np.argsort(np.linalg.norm(centred, axis=1))) / count
    reach = 0.04 + 1.8 * rank**0.55 + 1.2 * rank**4
    spreads, axes = np.linalg.eigh(np.cov(room.T))
    spreads = np.sqrt(np.maximum(spreads, 1e-4))
    spreads = np.minimum(spreads, 1.3 * spreads[1])
    return centre, (ways * reach[:, None] * spreads) @ axes.T

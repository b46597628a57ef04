"""Shares the brain out between projects. A point belongs to the lobe whose anchor pulls hardest."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from numpy.typing import NDArray

from mindgraph.layout.anatomy import Floats, cerebellum, cerebrum, depth_inside

GENERAL = ""  # stands for the project of memories that have none

_MARGIN = 0.045  # between memories and the shell
_GAP = 0.035  # between lobes
_LEAST_CELLS = 12
_BALANCING_CELLS = 4000
_CEREBELLUM_SHARE = 0.07
_CEREBELLUM_APART = 0.4
_OPENING_VIEW = np.array([(0.93, 0.12), (-0.37, 0.29), (0, 0.95)], "f4")  # to its right and up

# The first projects begin at the frontal, upper, parietal, temporal and occipital lobes.
_SEATS = ((-0.64, 0.13), (-0.05, 0.44), (0.52, 0.36), (0, -0.3), (0.85, 0.02), (0.36, -0.05))


@dataclass(frozen=True, slots=True)
class Lobe:
    project: str
    slot: int | None  # picks its colour, and never changes; General has none
    anchor: tuple[float, ...]
    pull: float = 0
    share: float = 0  # the part of the brain that it was given
    gathered: int = 0  # how many memories it had, by meaning, when it was last laid out


@cache
def cells() -> Floats:
    """Points through all the room there is, in no order.

    They are denser where the brain is thin, so that it looks evenly filled from the opening view,
    and sparse in the part of the cerebellum that is hidden from there.
    """
    random = np.random.default_rng(0)
    points = random.uniform((-1, -0.75, -0.7), (1.05, 0.75, 0.75), (200_000, 3)).astype("f4")
    points = points[is_inside(points)]
    _, column, thickness = np.unique(
        (points @ _OPENING_VIEW // 0.05) @ (1, 1000), return_inverse=True, return_counts=True
    )
    chance = (0.3 * thickness.max() / thickness[column]) ** 0.85
    is_cerebellum = cerebellum(points) < cerebrum(points)
    is_covered = np.bincount(column, ~is_cerebellum)[column] > 8
    chance[is_cerebellum] = np.where(is_covered[is_cerebellum], 0.1, 1)
    kept: Floats = points[random.random(len(points)) < chance]
    return kept


def is_inside(points: Floats) -> NDArray[np.bool_]:
    return depth_inside(points) > _MARGIN


def fair_shares(counts: Sequence[int]) -> Floats:
    """A small project gets more than its part, so that it can be seen."""
    sizes: Floats = np.asarray(counts, float) ** 0.75
    return sizes / float(sizes.sum())


class Lobes:
    def __init__(self, lobes: Sequence[Lobe]) -> None:
        self.all = list(lobes)
        self.index = {lobe.project: index for index, lobe in enumerate(lobes)}
        self._anchors = np.array([lobe.anchor for lobe in lobes], "f4").reshape(-1, 4)
        self._pulls = np.array([lobe.pull for lobe in lobes], "f4")
        self._cell_owners: NDArray[np.intp] | None = None

    def owners(self, points: Floats) -> NDArray[np.intp]:
        """The lobe of each point, or -1 between lobes and outside the brain."""
        costs = _costs(_charted(points), self._anchors, self._pulls)
        rows, first = np.arange(len(points)), costs.argmin(1)
        least = costs[rows, first]
        costs[rows, first] = np.inf
        second = costs.argmin(1)
        apart = np.linalg.norm(self._anchors[first] - self._anchors[second], axis=1)
        return np.where((costs[rows, second] - least > _GAP * apart) & is_inside(points), first, -1)

    def territory(self, index: int) -> Floats:
        """A lobe's cells. There are always some."""
        if self._cell_owners is None:
            self._cell_owners = self.owners(cells())
        owned = np.flatnonzero(self._cell_owners == index)
        if len(owned) < _LEAST_CELLS:
            owned = np.argsort(np.linalg.norm(_charted_cells() - self._anchors[index], axis=1))[:_LEAST_CELLS]
        return cells()[owned]

    def balanced(self, counts: Mapping[str, int]) -> "Lobes":
        """Lobes of fair sizes for these projects, each near where it was."""
        shares = dict(zip(counts, fair_shares(list(counts.values())), strict=True))
        lobes = [lobe for lobe in self.all if lobe.project in counts]
        for project in sorted(counts.keys() - self.index.keys(), key=lambda p: (-counts[p], p)):
            taken = [lobe.anchor for lobe in lobes]
            seats = np.array([(x, z, 0, 0) for x, z in _SEATS])
            lobes.append(_new_lobe(project, lobes, _open_seat(seats, taken)))
        anchors = np.array([lobe.anchor for lobe in lobes], "f4")
        wanted = np.array([shares[lobe.project] for lobe in lobes])
        chart = _charted_cells()[:_BALANCING_CELLS]
        fits_cerebellum = np.abs(np.log(wanted / _CEREBELLUM_SHARE))
        if fits_cerebellum.min() < 0.7 and anchors[:, 3].max() < _CEREBELLUM_APART / 2:
            anchors[fits_cerebellum.argmin()] = chart[chart[:, 3] > 0].mean(0)
        anchors, pulls = _balance(chart, anchors, np.zeros(len(lobes), "f4"), wanted)
        return Lobes(
            [
                replace(lobe, anchor=tuple(anchor.tolist()), pull=float(pull), share=float(share))
                for lobe, anchor, pull, share in zip(lobes, anchors, pulls, wanted, strict=True)
            ]
        )

    def extended(self, counts: Mapping[str, int], occupied: Floats) -> "Lobes":
        """With a lobe for each new project, squeezed in where there are fewest memories."""
        shares = dict(zip(counts, fair_shares(list(counts.values())), strict=True))
        lobes = list(self.all)
        chart = _charted_cells()[:_BALANCING_CELLS]
        seats, others = chart[:300], _charted(occupied[:: len(occupied) // 2000 + 1])
        room = -np.exp(-_costs(seats, others, np.zeros(len(others), "f4")) / 0.02).sum(1)
        for project in sorted(counts.keys() - self.index.keys(), key=lambda p: (-counts[p], p)):
            seat = seats[room.argmax()]
            room[np.linalg.norm(seats - seat, axis=1) < 0.2] -= len(others)
            anchors = np.array([*(lobe.anchor for lobe in lobes), seat], "f4")
            costs = _costs(chart, anchors, np.array([*(lobe.pull for lobe in lobes), 0], "f4"))
            pull = np.quantile(costs[:, -1] - costs[:, :-1].min(1), max(shares[project], 0.01))
            lobes.append(replace(_new_lobe(project, lobes, seat), pull=float(pull), share=shares[project]))
        return Lobes(lobes)


def _new_lobe(project: str, others: Sequence[Lobe], anchor: Floats) -> Lobe:
    slot = min(set(range(len(others) + 1)) - {lobe.slot for lobe in others})
    return Lobe(project, None if project == GENERAL else slot, tuple(anchor.tolist()))


def _open_seat(seats: Floats, taken: Sequence[tuple[float, ...]]) -> Floats:
    """The first seat that is free, or else the point farthest from all anchors."""
    choices = np.vstack([seats, _charted_cells()[:500]])
    room = np.linalg.norm(choices[:, None] - np.array(taken).reshape(-1, 4), axis=2).min(1, initial=np.inf)
    free = np.flatnonzero(room[: len(seats)] > 0.35)
    seat: Floats = choices[free[0] if len(free) else room.argmax()]
    return seat


def _balance(chart: Floats, anchors: Floats, pulls: Floats, wanted: Floats) -> tuple[Floats, Floats]:
    """Move each anchor to the middle of its lobe, and strengthen those whose lobe is too small."""
    for step in range(160):
        owners = _costs(chart, anchors, pulls).argmin(1)
        sizes = np.bincount(owners, minlength=len(anchors))
        pulls = pulls + (0.3 * (wanted - sizes / len(chart)) + 0.002 * (sizes == 0)).astype("f4")
        if step < 110:
            sums = np.stack([np.bincount(owners, column, len(anchors)) for column in chart.T], 1)
            anchors = anchors + (0.25 * (sums - anchors * sizes[:, None]) / (sizes[:, None] + 1)).astype("f4")
    return anchors, pulls


def _costs(chart: Floats, anchors: Floats, pulls: Floats) -> Floats:
    products = np.einsum("pa,al->pl", chart, np.ascontiguousarray(anchors.T))
    costs: Floats = (chart**2).sum(1, keepdims=True) - 2 * products + ((anchors**2).sum(1) - pulls)
    return costs


@cache
def _charted_cells() -> Floats:
    return _charted(cells())


def _charted(points: Floats) -> Floats:
    """The space in which lobes are compact.

    It nearly flattens the brain along the opening view, so that from there no lobe hides another,
    waves the borders, and sets the cerebellum apart.
    """
    x, y, z = points.T
    across, up = x - 0.3 * y + 0.035 * np.sin(8 * z), z + 0.27 * y + 0.035 * np.sin(8 * x)
    apart = _CEREBELLUM_APART * (cerebellum(points) < cerebrum(points))
    return np.stack([across, up, 0.16 * y, apart], 1).astype("f4")

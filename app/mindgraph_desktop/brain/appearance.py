"""How each memory looks, wherever the eye is."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mindgraph_desktop.brain.lens import Floats, Rows, ramp
from mindgraph_desktop.brain.scene import Scene

TINT_BOX = np.array([(-1.1, -0.8, -0.8), (2.2, 1.6, 1.6)], "f4")  # corner and size
_TINT_CELL = 0.08
_GHOST_COLOUR = (0.6, 0.66, 0.76)
_DIMMED = 0.26
_HAZES, _ARCS, _SAMPLE = 110, 70, 6000


@dataclass(frozen=True, slots=True)
class Filter:
    projects: frozenset[str] | None = None
    kinds: frozenset[str] | None = None
    sources: frozenset[str] | None = None


@dataclass(frozen=True, slots=True)
class ShownLobe:
    project: int
    count: int
    rows: Rows  # a sample of its memories


class Appearance:
    def __init__(
        self,
        scene: Scene,
        glow: Floats,
        moment: float | None,
        only: Filter,
        hits: Rows | None,
        around: int | None,
    ) -> None:
        self.scene = scene
        shown = np.ones(scene.count, bool) if moment is None else scene.times <= moment
        shown &= _allowed([project.id for project in scene.projects], only.projects)[scene.project]
        shown &= (
            _allowed(scene.kinds, only.kinds)[scene.kind]
            & _allowed(scene.sources, only.sources)[scene.source]
        )
        self.is_neighbourhood = around is not None
        if around is not None:
            shown &= _neighbourhood(scene, around)
            glow = np.maximum(glow, 0.4)
        self.shown = shown
        self.count = int(shown.sum())
        self.is_ghost = scene.end_times <= (scene.at if moment is None else moment)
        self.hits = None if hits is None else hits[shown[hits]]

        glow = np.where(self.is_ghost, np.minimum(glow, 0.3), glow)
        self.emphasis = shown.astype("f4")
        if self.hits is not None:
            self.emphasis *= _DIMMED
            self.emphasis[self.hits] = 1
            glow = np.minimum(glow, 0.55)
            glow[self.hits] = 0.4 + 0.6 * (1 + np.arange(len(self.hits)) / 12) ** -0.35
        # Dust is faint from afar, and comes up to full strength as the eye nears it.
        self.presence = np.exp(3.1 * np.minimum(glow, 0) * min(1, 2 * self.count / max(scene.count, 1)))
        warmth = np.maximum(glow, 0)
        self.far_radius = 4.8 + 23 * warmth**2.1 + 1.6 * np.minimum(glow, 0)
        self.near_radius = 13 + 36 * warmth**1.3
        self.gain = (0.46 + 0.54 * np.minimum(warmth * 1.45, 1)) * self.emphasis
        self.colours = scene.colours.copy()
        self.colours[self.is_ghost] = _GHOST_COLOUR

    @cached_property
    def edge_count(self) -> int:
        scene = self.scene
        if self.count == scene.count or not len(scene.edge_ends):
            return scene.edge_count
        return round(float(self._edge_shown.mean()) * scene.edge_count)

    @cached_property
    def arcs(self) -> Rows:
        """The strongest edges between projects."""
        return np.flatnonzero(self.scene.edge_crosses & self._edge_shown)[:_ARCS]

    @cached_property
    def hazes(self) -> Rows:
        return self._sample[:_HAZES]

    @cached_property
    def lobes(self) -> list[ShownLobe]:
        """The largest first."""
        project = self.scene.project
        counts = np.bincount(project[self.shown])
        lobes = []
        for index in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist():
            rows = self._sample[project[self._sample] == index][:300]
            if len(rows):
                lobes.append(ShownLobe(index, int(counts[index]), rows))
        return lobes

    @property
    def variety(self) -> float:
        """Low if one project fills the brain, which then stays blue glass instead of one flat colour."""
        largest = max((project.count for project in self.scene.projects), default=0)
        return 1 - 0.8 * ramp(largest / max(self.scene.count, 1), 0.6, 0.95)

    @cached_property
    def tint(self) -> Floats:
        """A volume (z, y, x) over TINT_BOX: the colour of the nearest memories, and how near they are."""
        shape = np.round(TINT_BOX[1] / _TINT_CELL).astype(int)
        rows = self._sample
        cells = np.clip((self.scene.positions[rows] - TINT_BOX[0]) // _TINT_CELL, 0, shape - 1).astype(int)
        volume = np.zeros((*shape[::-1], 4), "f4")
        np.add.at(volume, tuple(cells.T[::-1]), np.c_[self.scene.colours[rows], np.ones(len(rows))])
        volume /= max(len(rows), 8)
        wide = _blurred(volume, 0.2)
        mixed = _blurred(volume, 0.075) + 0.002 * wide
        nearness = np.minimum(wide[..., 3:] * 90, 1) * self.variety
        return np.concatenate([mixed[..., :3] / (mixed[..., 3:] + 1e-12), nearness], -1)

    @cached_property
    def _edge_shown(self) -> NDArray[np.bool_]:
        start, end = self.scene.edge_ends.T
        both: NDArray[np.bool_] = self.shown[start] & self.shown[end]
        return both

    @cached_property
    def _sample(self) -> Rows:
        """Much the same memories from scene to scene."""
        return self.scene.by_lot[self.shown[self.scene.by_lot]][:_SAMPLE]


def _allowed(names: Sequence[str], wanted: frozenset[str] | None) -> NDArray[np.bool_]:
    return np.array([wanted is None or name in wanted for name in names], bool)


def _neighbourhood(scene: Scene, row: int) -> NDArray[np.bool_]:
    """All within two links."""
    reached: NDArray[np.bool_] = np.arange(scene.count) == row
    start, end = scene.edge_ends.T
    for _ in range(2):
        reached[scene.edge_ends[reached[start] | reached[end]]] = True
    return reached


def _blurred(volume: Floats, width: float) -> Floats:
    for _ in range(3):
        steps = np.arange(len(volume), dtype="f4") * (_TINT_CELL / width)
        kernel = np.exp(-np.minimum((steps - steps[:, None]) ** 2 / 2, 20))
        volume = np.ascontiguousarray(np.moveaxis(np.einsum("ab,bcde->acde", kernel, volume), 0, 2))
    return volume

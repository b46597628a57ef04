"""Decides who moves: as a rule only newcomers, and everyone when the brain has grown out of proportion."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from mindgraph.layout.anatomy import Floats
from mindgraph.layout.arrivals import Rows, join, scatter
from mindgraph.layout.gathering import gather
from mindgraph.layout.lobes import Lobes, fair_shares

VectorsOf = Callable[[Rows], NDArray[np.int8]]

_MOST_GROWTH = 3  # times the memories, or times a lobe's share, before all is laid out again
_MOST_DRIFT = 0.2  # the part of the brain that may belong to the wrong project
_LEAST_LIKENESS = 0.3


@dataclass(frozen=True, slots=True)
class Population:
    """A row per memory, the oldest first."""

    projects: list[str]
    project: Rows  # into `projects`, each of which has a memory
    chat: NDArray[np.uint32]  # equal for the memories of one conversation
    understood: NDArray[np.bool_]  # it has a vector and its neighbours have been found
    positions: Floats  # NaN if it has none in its present project
    settled: NDArray[np.bool_]  # it was understood when it was placed, so it stays
    edge_ends: Rows
    edge_weight: Floats


@dataclass(frozen=True, slots=True)
class Placed:
    lobes: Lobes
    positions: Floats
    changed: Rows  # to be stored, and settled if understood


def place(population: Population, lobes: Lobes, vectors_of: VectorsOf) -> Placed:
    """A position for every memory. One that is placed before it is understood moves once more."""
    sizes = np.bincount(population.project).tolist()
    counts = dict(zip(population.projects, sizes, strict=True))
    if not counts:
        return Placed(Lobes([]), population.positions, np.arange(0))
    if _is_out_of_proportion(lobes, counts, int(population.understood.sum())):
        return _lay_out(population, lobes.balanced(counts), vectors_of)

    positions = population.positions.copy()
    homeless = np.isnan(positions[:, 0])
    if counts.keys() - lobes.index.keys():
        lobes = lobes.extended(counts, positions[~homeless])
    lobe = _lobe_of_each(population, lobes)
    if homeless.any():
        positions[homeless] = scatter(lobes, lobe[homeless], population.chat[homeless], len(lobe))
    settling = population.understood & (homeless | ~population.settled)
    if settling.any():
        join(lobes, positions, lobe, *_closest_kin(population, settling, population.settled & ~homeless))
    return Placed(lobes, positions, np.flatnonzero(homeless | settling))


def _is_out_of_proportion(lobes: Lobes, counts: dict[str, int], understood: int) -> bool:
    if not counts.keys() & lobes.index.keys():
        return True
    if understood > _MOST_GROWTH * sum(lobe.gathered for lobe in lobes.all) + 10:
        return True
    fair = fair_shares(list(counts.values()))
    given = np.array([lobes.all[lobes.index[p]].share if p in lobes.index else 0 for p in counts])
    is_cramped = (fair > 0.05) & (fair > _MOST_GROWTH * given)
    return bool(is_cramped.any() or np.maximum(fair - given, 0).sum() > _MOST_DRIFT)


def _lobe_of_each(population: Population, lobes: Lobes) -> Rows:
    return np.array([lobes.index[project] for project in population.projects], np.intp)[population.project]


def _lay_out(population: Population, lobes: Lobes, vectors_of: VectorsOf) -> Placed:
    lobe, unknown = _lobe_of_each(population, lobes), ~population.understood
    positions = np.empty_like(population.positions)
    positions[unknown] = scatter(lobes, lobe[unknown], population.chat[unknown], len(lobe))
    cluster_size = max(1, 0.85 * len(lobe) ** 0.5 - 3)
    laid_out = []
    for index, each in enumerate(lobes.all):
        rows = np.flatnonzero((lobe == index) & ~unknown)
        if len(rows):
            positions[rows] = gather(lobes, index, vectors_of(rows), population.positions[rows], cluster_size)
        laid_out.append(replace(each, gathered=len(rows)))
    return Placed(Lobes(laid_out), positions, np.arange(len(lobe)))


def _closest_kin(
    population: Population, settling: NDArray[np.bool_], fixed: NDArray[np.bool_]
) -> tuple[Rows, Rows, Floats]:
    """Those with a like memory in their project that is in place or goes first; that one; how like."""
    near = settling[population.edge_ends].any(1) & (population.edge_weight >= _LEAST_LIKENESS)
    ends = population.edge_ends[near]
    child, parent = np.vstack([ends, ends[:, ::-1]]).T
    likeness = np.tile(population.edge_weight[near], 2)
    usable = settling[child] & (fixed[parent] | (settling[parent] & (parent < child)))
    usable &= population.project[child] == population.project[parent]
    best_first = np.flatnonzero(usable)[np.argsort(-likeness[usable], kind="stable")]
    chosen = best_first[np.unique(child[best_first], return_index=True)[1]]
    return child[chosen], parent[chosen], np.minimum(likeness[chosen], 1)

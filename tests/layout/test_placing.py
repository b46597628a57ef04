from dataclasses import replace

import numpy as np
import pytest

from invented_brain import Growing
from mindgraph.layout.anatomy import depth_inside
from mindgraph.layout.lobes import cells, fair_shares


def distances(points, others):
    return np.linalg.norm(points[:, None] - others, axis=2)


def widest_void(positions):
    return np.quantile(distances(cells()[:500], positions).min(1), 0.95)


def kin_over_strangers(brain, rows):
    """How far apart memories of one topic lie, against those of one project."""
    apart = distances(brain.graph.positions[rows], brain.graph.positions)
    same_topic = brain.topic[rows, None] == brain.topic
    same_project = brain.graph.project[rows, None] == brain.graph.project
    return np.median(apart[same_topic]) / np.median(apart[same_project & ~same_topic])


@pytest.mark.parametrize(("count", "projects"), [(1, 1), (2, 2), (30, 3), (40, 40), (900, 1), (1500, 40)])
def test_every_memory_has_a_place_of_its_own_inside_the_shell(count, projects):
    _, placed = Growing(count, projects).place()
    assert (depth_inside(placed.positions) > 0.01).all()
    assert len(np.unique(placed.positions, axis=0)) == count


def test_lobes_are_apart_and_of_fair_sizes():
    graph, placed = Growing(1200).place()
    own = np.array([placed.lobes.index[project] for project in graph.projects])
    assert (placed.lobes.owners(placed.positions) == own[graph.project]).mean() > 0.97
    room = np.array([len(placed.lobes.territory(index)) for index in own])
    assert room / room.sum() == pytest.approx(fair_shares(np.bincount(graph.project)), abs=0.03)


def test_like_memories_lie_together():
    brain = Growing(1200, 3)
    brain.place()
    assert kin_over_strangers(brain, np.arange(300)) < 0.45


def test_newcomers_join_their_kin_and_move_nobody():
    brain = Growing(1200, 3)
    before = brain.place(range(800))[1].positions
    for count in (801, 900, 1200):
        assert np.array_equal(brain.place(range(count))[1].positions[:800], before)
    assert kin_over_strangers(brain, np.arange(800, 1200)) < 0.45
    assert not len(brain.place()[1].changed)


def test_a_small_new_project_moves_nobody_and_takes_no_colour():
    brain = Growing(1000, 4)
    late = np.flatnonzero(brain.graph.project == 3)
    early = np.setdiff1d(np.arange(1000), late)
    _, before = brain.place(early)
    brain.place(np.union1d(early, late[:5]))
    assert np.array_equal(brain.graph.positions[early], before.positions)
    assert brain.lobes.all[:3] == before.lobes.all
    assert brain.lobes.all[3].slot == 3


def test_a_project_that_came_first_makes_room_for_later_ones():
    brain = Growing(1500)
    first = np.flatnonzero(brain.graph.project == 4)
    assert widest_void(brain.place(first)[1].positions) < 0.33
    _, placed = brain.place()
    assert widest_void(placed.positions) < 0.16
    assert np.ptp(placed.positions[first, 0]) < 1.1
    assert placed.lobes.all[placed.lobes.index["p4"]].slot == 0


def test_a_memory_without_a_vector_waits_in_its_lobe_and_then_moves_once():
    brain = Growing(1000, 3)
    brain.graph.understood[900:] = False
    graph, waiting = brain.place()
    own = np.array([waiting.lobes.index[project] for project in graph.projects])[graph.project]
    assert (waiting.lobes.owners(waiting.positions[900:]) == own[900:]).mean() > 0.9
    assert not len(brain.place()[1].changed)
    brain.graph.understood[:] = True
    assert brain.place()[1].changed.tolist() == list(range(900, 1000))
    assert kin_over_strangers(brain, np.arange(900, 1000)) < 0.45


def test_identical_vectors_still_fill_the_brain():
    brain = Growing(600, 1)
    brain.vectors[:] = 0
    brain.graph = replace(brain.graph, chat=brain.graph.chat * 0)
    assert widest_void(brain.place()[1].positions) < 0.25

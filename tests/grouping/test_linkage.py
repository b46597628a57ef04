from itertools import combinations

import numpy as np
import pytest

from mindgraph.distill.grouping.linkage import link, unit


def by_the_book(points, least):
    groups = [[row] for row in range(len(points))]
    while len(groups) > 1:
        likeness, a, b = max(((points[a] @ points[b].T).mean(), a, b) for a, b in combinations(groups, 2))
        if likeness < least:
            break
        groups = [group for group in groups if group not in (a, b)] + [a + b]
    return groups


@pytest.mark.parametrize("seed", range(6))
def test_merging_in_rounds_is_average_linkage(seed):
    points = unit(np.random.default_rng(seed).normal(size=(30, 6)))
    assert sorted(map(sorted, link(points, 0.3))) == sorted(map(sorted, by_the_book(points, 0.3)))


def test_identical_chats_are_one_group():
    assert [len(group) for group in link(unit(np.ones((600, 8))), 0.3)] == [600]

import numpy as np
import pytest

from mindgraph.distill.neighbours import Neighbours
from mindgraph.model.neighbours import Point


def population(seed, size=120):
    random = np.random.default_rng(seed)
    themes = random.normal(size=(6, 384))
    vectors = themes[random.integers(6, size=size)] + random.normal(size=(size, 384))
    vectors[-10:] = vectors[0]  # word-for-word repeats tie exactly
    scopes = [None, "shop", "blog"]
    points = [
        Point(f"s{n}", int(random.integers(60)), scopes[n % 3], None, None, 0, False) for n in range(size)
    ]
    return points, {p.id: (v * 25).astype(np.int8)[None] for p, v in zip(points, vectors, strict=True)}


def linked(batches, vectors):
    neighbours, found = Neighbours(), {}
    for batch in batches:
        neighbours.add(batch, vectors)
        new, displaced = neighbours.find({point.id: True for point in batch})
        again, none = neighbours.find(dict.fromkeys(displaced, False))
        assert not none
        found |= new | again
    return {key: hood.neighbours for key, hood in found.items()}


@pytest.mark.parametrize("seed", range(4))
def test_candidates_do_not_depend_on_the_order_of_arrival(seed):
    points, vectors = population(seed)
    shuffled = [points[n] for n in np.random.default_rng(seed).permutation(len(points))]
    assert linked([[point] for point in shuffled], vectors) == linked([points], vectors)


def test_candidates_are_earlier_and_never_of_another_project():
    points, vectors = population(9)
    by_id = {point.id: point for point in points}
    pairs = [(by_id[n.id], by_id[key]) for key, found in linked([points], vectors).items() for n in found]
    assert len(pairs) > 200
    for earlier, later in pairs:
        assert earlier.said_at <= later.said_at
        assert None in (earlier.scope, later.scope) or earlier.scope == later.scope


def test_one_speaker_is_not_compared_with_another():
    voices = {"ana": "ana", "ben": "ben", "ana again": "ana"}
    points = [Point(key, n, None, voice, None, 0, False) for n, (key, voice) in enumerate(voices.items())]
    found = linked([points], dict.fromkeys(voices, np.ones((1, 384), np.int8)))
    assert {key: [n.id for n in near] for key, near in found.items()} == {
        "ana": [],
        "ben": [],
        "ana again": ["ana"],
    }

"""The operations behind the brain, on a real engine."""

import json

import numpy as np
import pytest

from mindgraph.store.positions import Positions
from mindgraph_desktop.brain.scene import GENERAL_ID, Scene
from product import Mind


def memory(key, text, project=None, **fields):
    return {
        "type": "memory",
        "id": key,
        "text": text,
        "project": project,
        "valid_from": "2026-02-01",
    } | fields


RECORDS = [
    memory("frames", "Each hive box holds ten frames", "Bees"),
    memory("smoker", "The smoker burns dried lavender", "Bees"),
    memory("oak", "The hives stand under the oak", "Bees", valid_to="2026-05-01", superseded_by="wall"),
    memory("wall", "The hives stand by the south wall", "Bees", valid_from="2026-05-01"),
    memory("tenor", "The choir is short of tenors", "Choir"),
    memory("tea", "I take my tea without milk"),
    {"type": "edge", "from": "smoker", "to": "frames", "kind": "supports"},
]


@pytest.fixture
def mind():
    mind = Mind()
    yield mind
    mind.close()


@pytest.fixture
def filled(mind):
    mind.import_records(RECORDS)
    mind.settle()
    return mind


def scene_of(mind):
    return Scene(mind.call("graph"))


def test_an_empty_profile_is_an_empty_scene(mind):
    scene = scene_of(mind)
    assert (scene.count, scene.edge_count, scene.projects) == (0, 0, [])
    assert len(scene.heat_from(mind.call("heat"))) == 0


def test_the_graph_has_lobes_edges_and_endings_but_no_text(filled):
    scene = scene_of(filled)
    assert {p.name: p.count for p in scene.projects} == {"Bees": 4, "Choir": 1, "General": 1}
    assert scene.projects[scene.project[scene.row_of("tea")]].id == GENERAL_ID
    edges = zip(scene.edge_ends, scene.edge_kind, strict=True)
    named = {(scene.ids[start], scene.edge_kinds[kind], scene.ids[end]) for (start, end), kind in edges}
    assert {("wall", "supersedes", "oak"), ("smoker", "supports", "frames")} <= named
    assert scene.end_times[scene.row_of("oak")] == scene.times[scene.row_of("wall")]
    assert "lavender" not in json.dumps(filled.call("graph"))
    assert filled.call("labels", ids=["smoker", "unknown"]) == {"smoker": "The smoker burns dried lavender"}


def test_places_and_colours_survive_a_restart_and_a_newcomer(filled):
    before, old_heat = scene_of(filled), filled.call("heat", as_of="2026-03-01")
    filled.restart()
    filled.call("remember", text="The queen is marked with blue paint", project="Bees")
    after = scene_of(filled)
    assert after.count == 7
    assert np.array_equal(after.positions[after.rows_of(before.ids)], before.positions)
    assert after.colour_of("Choir") == before.colour_of("Choir") != after.colour_of("Bees")
    assert len(before.heat_from(old_heat)) == 6
    assert after.heat_from(old_heat) is None


def test_a_forgotten_memory_leaves_the_picture(filled):
    scene_of(filled)
    filled.call("forget", id="frames")
    assert sorted(scene_of(filled).ids) == ["oak", "smoker", "tea", "tenor", "wall"]


def test_erased_memories_leave_no_position(mind):
    report = mind.import_records(RECORDS)
    positions = mind.engine.store.table(Positions)
    assert scene_of(mind).count == positions.count() == 6
    mind.call("remove", import_id=report["id"])
    assert positions.count() == 0
    assert scene_of(mind).count == 0


def test_a_memory_that_changes_project_moves_to_its_lobe_alone(mind):
    plots = [memory(f"{name}{n}", f"{name} note {n}", name) for name in ("Bees", "Choir") for n in range(15)]
    mind.import_records(plots)
    mind.settle()
    before = scene_of(mind)
    mind.call("move", id="Bees3", project="Choir")
    mind.settle()
    after, row = scene_of(mind), before.row_of("Bees3")
    assert after.project_of(row).name == "Choir"
    assert np.flatnonzero((after.positions != before.positions).any(1)).tolist() == [row]

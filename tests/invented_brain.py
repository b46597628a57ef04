"""Invented graphs of any size, laid out and packed by the owner's own code, with no store."""

import base64
from dataclasses import fields, replace

import numpy as np

from mindgraph.engine.picture import graph_reply, population_of
from mindgraph.layout.lobes import Lobes
from mindgraph.layout.placing import place
from mindgraph.store.positions import EDGE_KINDS, ENDINGS, KINDS, Graph

START, DAY = 1_767_225_600.0, 86_400.0
END = START + 270 * DAY
NAMES = ["Beehive", "Lighthouse", "Allotment", "Choir", "Tax return", "Portuguese", "Camper van"]


def invent(count, projects=7, seed=1):
    """A graph that has no positions yet, its vectors, and the topic of each memory."""
    random = np.random.default_rng(seed)
    sizes = 1 / (np.arange(projects) + 2.5)
    project = random.choice(projects, count, p=sizes / sizes.sum())
    project[:projects] = np.arange(projects)[:count]
    topics = np.maximum(2, (np.bincount(project, minlength=projects) ** 0.68 / 3).astype(int))
    topic = (np.cumsum(topics) - topics)[project] + (random.random(count) ** 1.3 * topics[project]).astype(
        int
    )
    vectors = random.standard_normal((topics.sum(), 64), "f4")[topic]
    vectors += 0.4 * random.standard_normal((projects, 64), "f4")[project]
    vectors += random.standard_normal((count, 64), "f4") * random.uniform(0.5, 1.3, (count, 1)).astype("f4")
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)

    ends, weights = _nearest_earlier(vectors, topic, random)
    kinds = random.choice(len(EDGE_KINDS), len(ends), p=[0.92, 0.035, 0.008, 0.022, 0.003, 0.012])
    valid_from = np.sort(random.uniform(START, END, count))
    valid_to = np.full(count, np.inf)
    later, earlier = ends[kinds == EDGE_KINDS.index("supersedes")].T
    valid_to[earlier] = valid_from[later]
    graph = Graph(
        ids=[f"m{row:015d}" for row in range(count)],
        projects=[f"p{index}" for index in range(min(projects, count))],
        sources=["chatgpt", "claude-code"],
        project=project,
        source=topic % 2,
        kind=random.integers(len(KINDS), size=count),
        ending=np.isfinite(valid_to) * ENDINGS.index("replaced"),
        valid_from=valid_from,
        valid_to=valid_to,
        chat=random.integers(2**32, size=count // 6 + 1, dtype=np.uint32)[np.arange(count) // 6],
        understood=np.ones(count, bool),
        settled=np.zeros(count, bool),
        positions=np.full((count, 3), np.nan, "f4"),
        edge_ends=ends,
        edge_kind=kinds,
        edge_weight=weights,
    )
    return graph, (vectors * 200).clip(-127, 127).astype(np.int8), topic


def _nearest_earlier(vectors, topic, random):
    ends = [np.zeros((0, 2), int)]
    for each in np.unique(topic):
        rows = np.flatnonzero(topic == each)
        similar = np.tril(vectors[rows] @ vectors[rows].T, -1)
        for nearest in np.argsort(-similar, 1)[:, :3].T:
            ends.append(np.c_[rows, rows[nearest]][similar[np.arange(len(rows)), nearest] > 0.3])
    strays = random.integers(len(topic) or 1, size=(len(topic) // 12, 2))
    ends.append(np.sort(strays[strays[:, 0] != strays[:, 1]])[:, ::-1])
    ends = np.unique(np.vstack(ends), axis=0)
    return ends, np.maximum((vectors[ends[:, 0]] * vectors[ends[:, 1]]).sum(1), 0.31).astype("f4")


def subset(graph, rows):
    """The graph of these memories alone."""
    new_row = np.full(len(graph.ids), -1)
    new_row[rows] = np.arange(len(rows))
    kept = (new_row[graph.edge_ends] >= 0).all(1)
    arrays = [f.name for f in fields(graph) if isinstance(getattr(graph, f.name), np.ndarray)]
    changes = {name: getattr(graph, name)[kept if name.startswith("edge") else rows] for name in arrays}
    present, changes["project"] = np.unique(changes["project"], return_inverse=True)
    changes["edge_ends"] = new_row[changes["edge_ends"]]
    return replace(
        graph, ids=[graph.ids[r] for r in rows], projects=[graph.projects[p] for p in present], **changes
    )


class Growing:
    """Shows parts of a graph, keeping lobes and positions between calls as the store would."""

    def __init__(self, count, projects=7, seed=1):
        self.graph, self.vectors, self.topic = invent(count, projects, seed)
        self.lobes = Lobes([])

    def place(self, rows=None):
        rows = np.arange(len(self.graph.ids)) if rows is None else np.asarray(rows)
        part = subset(self.graph, rows)
        placed = place(population_of(part), self.lobes, lambda some: self.vectors[rows[some]])
        self.lobes = placed.lobes
        self.graph.positions[rows] = placed.positions
        self.graph.settled[rows[placed.changed]] = part.understood[placed.changed]
        return part, placed

    def reply(self, rows=None):
        part, placed = self.place(rows)
        names = {
            f"p{i}": NAMES[i % 7] + (f" {i // 7 + 1}" if i >= 7 else "")
            for i in range(len(self.graph.projects))
        }
        reply = graph_reply(part, placed, names)
        touches = np.random.default_rng(2).exponential(size=len(part.ids)) ** 2
        heat = 1 - np.exp(-touches * 0.5 ** ((END - part.valid_from) / (60 * DAY)))
        reply["columns"]["heat"] = base64.b64encode(heat.astype("<f4").tobytes()).decode()
        return reply | {"at": END}

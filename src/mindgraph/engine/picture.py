"""The brain's data: places the memories that need it, and packs the graph for a window."""

import base64
import hashlib
import threading
import time
from dataclasses import asdict
from datetime import datetime
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mindgraph.attention.heat import heat_of_all
from mindgraph.engine.change import Change
from mindgraph.engine.writer import Writer
from mindgraph.layout.lobes import Lobe, Lobes
from mindgraph.layout.placing import Placed, Population, place
from mindgraph.model.memories import EdgeKind
from mindgraph.store import Store
from mindgraph.store.positions import EDGE_KINDS, ENDINGS, KINDS, Graph, Positions

_LOBES = "lobes"
_MOST_RELATED_EDGES = 150_000
_LONGEST_REST = 3  # seconds


class Picture:
    """Reads and lays out on the caller's thread. The writer only stores the positions that changed."""

    def __init__(self, store: Store, writer: Writer) -> None:
        self._store = store
        self._writer = writer
        self._positions = store.table(Positions)
        self._drawing = threading.Lock()
        self._drawn: tuple[list[str], dict[str, Any]] | None = None
        self._is_stale = True
        self._rested_at = 0.0
        writer.observe(self._note)

    def graph(self, at: datetime) -> dict[str, Any]:
        """Each of `columns` is a little-endian array in base64, with a row per id or per edge."""
        with self._drawing:
            if self._drawn is None or self._is_stale:
                self._drawn = self._draw_after_rest()
            ids, reply = self._drawn
        return reply | {"at": at.timestamp(), "columns": reply["columns"] | {"heat": self._heat(ids, at)}}

    def heat(self, at: datetime) -> dict[str, str]:
        """In the order of the latest graph, which `order` names."""
        if self._drawn is None:
            self.graph(at)
        assert self._drawn
        ids, reply = self._drawn
        return {"order": reply["order"], "heat": self._heat(ids, at)}

    def _note(self, change: Change) -> None:
        if change.gone_memories:
            self._positions.drop(change.gone_memories)
        self._is_stale |= change.is_visible or change.neighbours_changed or bool(change.embedded_statements)

    def _heat(self, ids: list[str], at: datetime) -> str:
        heated, values = heat_of_all(self._store, at)
        if heated != ids:
            heat = dict(zip(heated, values.tolist(), strict=True))
            values = np.array([heat.get(memory, 0) for memory in ids], np.float32)
        return _packed(values, "<f4")

    def _draw_after_rest(self) -> tuple[list[str], dict[str, Any]]:
        """A window that asks without pause during an import gets a third of the time at most."""
        time.sleep(max(self._rested_at - time.monotonic(), 0))
        began, self._is_stale = time.monotonic(), False
        try:
            return self._draw()
        except BaseException:
            self._is_stale = True
            raise
        finally:
            self._rested_at = time.monotonic() + min(2 * (time.monotonic() - began), _LONGEST_REST)

    def _draw(self) -> tuple[list[str], dict[str, Any]]:
        graph = self._positions.graph()
        names = {project.id: project.name for project in self._store.projects.all().values()}
        return graph.ids, graph_reply(graph, self._place(graph), names)

    def _place(self, graph: Graph) -> Placed:
        lobes = Lobes([Lobe(**fields) for fields in self._store.settings.get(_LOBES, [])])
        vectors = self._store.statement_vectors
        placed = place(population_of(graph), lobes, lambda rows: vectors.matrix([graph.ids[r] for r in rows]))
        rows = placed.changed
        if len(rows):
            ids = [graph.ids[row] for row in rows.tolist()]
            projects = [graph.projects[project] for project in graph.project[rows].tolist()]

            def keep(_: Change) -> None:
                if len(rows) == len(graph.ids):  # with the old lobes go the places of forgotten memories
                    self._positions.drop_all()
                self._positions.put(ids, projects, placed.positions[rows], graph.understood[rows])
                if placed.lobes is not lobes:
                    self._store.settings.put(_LOBES, [asdict(lobe) for lobe in placed.lobes.all])

            self._writer.write(keep)
        return placed


def population_of(graph: Graph) -> Population:
    return Population(
        projects=graph.projects,
        project=graph.project,
        chat=graph.chat,
        understood=graph.understood,
        positions=graph.positions,
        settled=graph.settled,
        edge_ends=graph.edge_ends,
        edge_weight=graph.edge_weight,
    )


def graph_reply(graph: Graph, placed: Placed, names: dict[str, str]) -> dict[str, Any]:
    """All of the reply but its time and heat. The largest project comes first."""
    counts = np.bincount(graph.project, minlength=len(graph.projects))
    largest_first = np.argsort(-counts, kind="stable")
    slots = {lobe.project: lobe.slot for lobe in placed.lobes.all}
    projects = [
        {"id": project, "name": names.get(project, "General"), "slot": slots[project], "count": int(count)}
        for project, count in ((graph.projects[index], counts[index]) for index in largest_first)
    ]
    is_typed = graph.edge_kind != EDGE_KINDS.index(EdgeKind.RELATED)
    edges = np.argsort(-(graph.edge_weight + is_typed), kind="stable")[: is_typed.sum() + _MOST_RELATED_EDGES]
    return {
        "ids": graph.ids,
        "order": hashlib.sha256("\n".join(graph.ids).encode()).hexdigest()[:16],
        "edge_count": len(graph.edge_kind),
        "projects": projects,
        "kinds": KINDS,
        "sources": graph.sources,
        "endings": ENDINGS,
        "edge_kinds": EDGE_KINDS,
        "columns": {
            "positions": _packed(placed.positions, "<f4"),
            "project": _packed(np.argsort(largest_first)[graph.project], "<u2"),
            "kind": _packed(graph.kind, "u1"),
            "source": _packed(graph.source, "<u2"),
            "ending": _packed(graph.ending, "u1"),
            "valid_from": _packed(graph.valid_from, "<f8"),
            "valid_to": _packed(graph.valid_to, "<f8"),
            "edge_ends": _packed(graph.edge_ends[edges], "<i4"),
            "edge_kind": _packed(graph.edge_kind[edges], "u1"),
        },
    }


def _packed(values: NDArray[Any], dtype: str) -> str:
    return base64.b64encode(values.astype(dtype).tobytes()).decode("ascii")

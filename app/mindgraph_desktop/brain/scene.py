"""All that the brain draws, as arrays with a row per memory. It never changes and needs no Qt."""

import base64
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mindgraph_desktop.brain import palette
from mindgraph_desktop.brain.glow import REFERENCE_COUNT, glow_of

GENERAL_ID = ""

_COLUMNS = {
    "positions": "<f4",
    "project": "<u2",
    "kind": "u1",
    "source": "<u2",
    "ending": "u1",
    "valid_from": "<f8",
    "valid_to": "<f8",
    "heat": "<f4",
    "edge_ends": "<i4",
    "edge_kind": "u1",
}


@dataclass(frozen=True, slots=True)
class SceneProject:
    id: str  # GENERAL_ID for the memories that have no project
    name: str
    colour: str  # "#RRGGBB"
    count: int


class Scene:
    """Built from the reply to the `graph` operation, on any thread."""

    def __init__(self, reply: Mapping[str, Any]) -> None:
        column = {name: _unpack(reply["columns"][name], dtype) for name, dtype in _COLUMNS.items()}
        self.at: float = reply["at"]
        self.ids: list[str] = reply["ids"]
        self.count = len(self.ids)
        self.edge_count: int = reply["edge_count"]  # a large brain draws only the strongest of them
        self.projects = [
            SceneProject(p["id"], p["name"], palette.project_colour(p["slot"]), p["count"])
            for p in reply["projects"]
        ]
        self.legend = {project.name: project.colour for project in self.projects}
        self.kinds: list[str] = reply["kinds"]
        self.sources: list[str] = reply["sources"]
        self.endings: list[str] = reply["endings"]
        self.edge_kinds: list[str] = reply["edge_kinds"]

        self.positions = column["positions"].reshape(-1, 3)
        self.times = column["valid_from"]
        self.end_times = column["valid_to"]  # infinite while true
        # These hold indices into the lists above.
        self.project = column["project"].astype(np.intp)
        self.kind = column["kind"]
        self.source = column["source"]
        self.ending = column["ending"]
        self.edge_kind = column["edge_kind"]
        self.edge_ends = column["edge_ends"].reshape(-1, 2).astype(np.intp)  # typed first, then by weight

        self.project_colours = np.array([palette.rgb(p.colour) for p in self.projects], "f4").reshape(-1, 3)
        self.colours = self.project_colours[self.project]
        # A number from 0 to 1 that each memory keeps from scene to scene, for sampling and for ties.
        self.lot = (np.abs(self.positions.astype("f8")) @ (7919.0, 6007.0, 4999.0) % 1).astype("f4")
        self.by_lot = np.argsort(self.lot)
        self.glow = glow_of(column["heat"], self.project, self.lot)
        # How far from a memory the eye sees it among a handful of others.
        self.close = float(0.25 * (REFERENCE_COUNT / max(self.count, 200)) ** (1 / 3))
        start, end = self.edge_ends.T
        self.edge_crosses = self.project[start] != self.project[end]
        self.edge_colours = self._edge_colours()
        self.edge_strength = self._edge_strength()
        hashes = np.fromiter(map(hash, self.ids), np.int64, self.count)
        self._by_hash = np.argsort(hashes)
        self._hashes = hashes[self._by_hash]
        self._order = reply["order"]
        self._rows = {memory: row for row, memory in enumerate(self.ids)}

    @classmethod
    def empty(cls) -> "Scene":
        lists = ("ids", "projects", "kinds", "sources", "endings", "edge_kinds")
        columns = dict.fromkeys(_COLUMNS, "")
        return cls({"at": 0.0, "order": "", "edge_count": 0, "columns": columns} | {n: [] for n in lists})

    def heat_from(self, reply: Mapping[str, Any]) -> NDArray[np.float32] | None:
        """From the reply to the `heat` operation. None if that was for another scene's memories."""
        return _unpack(reply["heat"], "<f4") if reply["order"] == self._order else None

    def colour_of(self, project_name: str | None) -> str:
        """As "#RRGGBB". No project, or an unknown one, has the colour of General."""
        return self.legend.get(project_name or "", palette.GENERAL)

    def project_of(self, row: int) -> SceneProject:
        return self.projects[int(self.project[row])]

    def row_of(self, memory: str | None) -> int | None:
        return None if memory is None else self._rows.get(memory)

    def rows_of(self, memories: Iterable[str]) -> NDArray[np.intp]:
        """Those that are not in the scene are left out."""
        return np.array([self._rows[memory] for memory in memories if memory in self._rows], np.intp)

    def rows_in(self, other: "Scene") -> NDArray[np.intp]:
        """Each memory's row in another scene, or -1. By hashes, to be quick enough for the UI thread."""
        rows = np.full(self.count, -1)
        if other.count:
            places = np.searchsorted(other._hashes, self._hashes).clip(max=other.count - 1)
            rows[self._by_hash] = np.where(other._hashes[places] == self._hashes, other._by_hash[places], -1)
        return rows

    def _edge_colours(self) -> NDArray[np.float32]:
        typed = np.array([palette.rgb(palette.link_colour(kind)) for kind in self.edge_kinds], "f4").reshape(
            -1, 3
        )
        is_typed = np.array([kind != "related" for kind in self.edge_kinds], bool)[self.edge_kind, None]
        return np.where(is_typed, typed[self.edge_kind], self.colours[self.edge_ends[:, 0]])

    def _edge_strength(self) -> NDArray[np.float32]:
        """Long edges are fainter, and all are if there are many, so that they never hide the memories."""
        start, end = self.positions[self.edge_ends.T]
        length = np.linalg.norm(start - end, axis=1)
        strength = np.minimum(0.55 * self.close / (length + 1e-6), 1) ** 1.5 * ~self.edge_crosses
        ink = float(strength @ length) / (self.close * max(self.count, 1))
        few = (REFERENCE_COUNT / np.clip(self.count, 30, REFERENCE_COUNT)) ** 0.22
        scaled: NDArray[np.float32] = strength * np.float32(few * min(1, 0.65 / (ink + 1e-6)))
        return scaled


def _unpack(text: str, dtype: str) -> NDArray[Any]:
    return np.frombuffer(base64.b64decode(text), dtype)

"""What is on show: the scene, the moment, the filters, the search hits and the selection."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QObject, Signal

from mindgraph_desktop.brain.appearance import Appearance, Filter
from mindgraph_desktop.brain.glow import glow_of
from mindgraph_desktop.brain.scene import Scene

_MOST_LINKS = 7
_ENOUGH_LINKS = 5  # merely related memories are called out only up to this many


@dataclass(frozen=True, slots=True)
class Link:
    """From the selection to another memory."""

    row: int
    kind: str
    is_outgoing: bool


class Display(QObject):
    scene_changed = Signal(object)  # with the scene before
    appearance_changed = Signal()
    selection_changed = Signal()
    texts_changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.scene = Scene.empty()
        self.moment: float | None = None
        self.neighbourhood_only = False
        self.texts: dict[str, str] = {}
        self._filter = Filter()
        self._glow = self.scene.glow
        self._hits: list[str] | None = None
        self._selected: str | None = None

    def set_scene(self, scene: Scene) -> None:
        before, self.scene = self.scene, scene
        self._glow = scene.glow
        self.texts = {memory: text for memory, text in self.texts.items() if scene.row_of(memory) is not None}
        self._forget("appearance", "links")
        self.scene_changed.emit(before)

    def set_time(self, seconds: float | None, heat: NDArray[np.float32] | None) -> None:
        scene, glow = self.scene, self.scene.glow
        if heat is not None and len(heat) == scene.count:
            existing = scene.times <= (np.inf if seconds is None else seconds)
            glow = np.zeros_like(glow)
            glow[existing] = glow_of(np.asarray(heat)[existing], scene.project[existing], scene.lot[existing])
        elif seconds is not None:
            glow = self._glow  # while the slider moves, the last heat is nearer the truth than today's
        if seconds != self.moment or glow is not self._glow:
            self.moment, self._glow = seconds, glow
            self._restyle()

    def set_filter(
        self, projects: Collection[str] | None, kinds: Collection[str] | None, sources: Collection[str] | None
    ) -> None:
        wanted = Filter(
            *(None if names is None else frozenset(names) for names in (projects, kinds, sources))
        )
        if wanted != self._filter:
            self._filter = wanted
            self._restyle()

    def set_hits(self, ids: Iterable[str] | None) -> None:
        hits = None if ids is None else list(ids)
        if hits != self._hits:
            self._hits = hits
            self._restyle()

    def set_neighbourhood_only(self, only: bool) -> None:
        if only != self.neighbourhood_only:
            self.neighbourhood_only = only
            self._restyle()

    def select(self, memory: str | None) -> None:
        if memory != self._selected:
            self._selected = memory
            self._forget("links")
            if self.neighbourhood_only:
                self._restyle()
            self.selection_changed.emit()

    def add_texts(self, texts: Mapping[str, str]) -> None:
        tidy = {memory: " ".join(text[:300].split()) for memory, text in texts.items()}
        if not tidy.items() <= self.texts.items():
            self.texts |= tidy
            self.texts_changed.emit()

    @property
    def selected(self) -> int | None:
        """Its row, if it is on show."""
        row = self.scene.row_of(self._selected)
        return row if row is not None and self.appearance.shown[row] else None

    @cached_property
    def appearance(self) -> Appearance:
        hits = None if self._hits is None else self.scene.rows_of(self._hits)
        around = self.scene.row_of(self._selected) if self.neighbourhood_only else None
        return Appearance(self.scene, self._glow, self.moment, self._filter, hits, around)

    @cached_property
    def links(self) -> list[Link]:
        return [] if self.selected is None else self.links_of(self.selected)

    def links_of(self, row: int) -> list[Link]:
        """The few worth calling out, typed ones first."""
        scene, links = self.scene, list[Link]()
        for edge in np.flatnonzero(scene.edge_ends.ravel() == row) // 2:
            start, end = scene.edge_ends[edge].tolist()
            link = Link(start + end - row, scene.edge_kinds[scene.edge_kind[edge]], start == row)
            if len(links) >= (_ENOUGH_LINKS if link.kind == "related" else _MOST_LINKS):
                break
            if self.appearance.shown[link.row]:
                links.append(link)
        return links

    def _restyle(self) -> None:
        self._forget("appearance", "links")
        self.appearance_changed.emit()

    def _forget(self, *derived: str) -> None:
        for name in derived:
            vars(self).pop(name, None)

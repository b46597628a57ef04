"""Every memory as a list, for the keyboard, for screen readers and for machines without OpenGL."""

from collections.abc import Mapping

import numpy as np

from mindgraph.client import Client
from mindgraph_desktop.look.widgets import column
from mindgraph_desktop.pages.listing import Listing
from mindgraph_desktop.pages.page import Page
from mindgraph_desktop.runner import Lane
from mindgraph_desktop.state import State
from mindgraph_desktop.views.memory_rows import memory_row, shown_rows
from mindgraph_desktop.wording import count

_PAGE = 100


class ListPage(Page):
    title = "List"
    follows_time = True

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._listing = Listing(
            state, "Memories", "What is worth remembering in your chats appears here.", "ring"
        )
        self.list = self._listing.list
        self.setLayout(column(self._listing))
        self.setFocusProxy(self.list)
        self._limit = _PAGE
        self._total = 0
        self._ids: list[str] = []
        self._texts: dict[str, str] = {}
        self._stale: set[str] = set()
        self._lane = Lane(state.runner, self._take)
        for signal in (self.list.chosen, self.list.moved_to):
            signal.connect(state.select)
        for signal in (state.filter_changed, state.moment_changed):
            signal.connect(self._start_over)
        state.scene_changed.connect(self.refresh_if_shown)
        state.selection_changed.connect(self._show)
        self.list.neared_end.connect(self._extend)

    def refresh(self) -> None:
        self._stale = set(self._texts)
        self._ask()

    def _start_over(self) -> None:
        self._limit = _PAGE
        self.list.scrollToTop()
        if self.isVisible():
            self._ask()

    def _extend(self) -> None:
        if len(self.list.rows) >= self._limit:
            self._limit += _PAGE
            self._ask()

    def _ask(self) -> None:
        scene, rows = self.state.scene, shown_rows(self.state)
        self._total = len(rows)
        ids = [
            scene.ids[index] for index in rows[np.argsort(-scene.times[rows], kind="stable")[: self._limit]]
        ]
        wanted = [key for key in ids if key in self._stale or key not in self._texts]

        def fetch(client: Client) -> tuple[list[str], dict[str, str]]:
            pages = (client.call("labels", ids=wanted[n : n + 500]) for n in range(0, len(wanted), 500))
            return ids, {key: text for page in pages for key, text in page.items()}

        self._lane.ask(fetch)

    def _take(self, answer: tuple[list[str], Mapping[str, str]]) -> None:
        self._ids, texts = answer
        self._texts.update(texts)
        self._stale.difference_update(texts)
        self._show()

    def _show(self) -> None:
        if self.isVisible() and self.state.has_scene:
            rows = (memory_row(self.state, key, self._texts[key]) for key in self._ids if key in self._texts)
            self._listing.set_rows([row for row in rows if row], count(self._total, "memory"))

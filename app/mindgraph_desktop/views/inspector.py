"""The selected memory and what can be done to it. With none selected, the brightest ones."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from PySide6.QtGui import QGuiApplication, QShowEvent
from PySide6.QtWidgets import QFrame, QMenu, QStackedLayout

from mindgraph_desktop.edits import Edits
from mindgraph_desktop.look import theme
from mindgraph_desktop.look.rows import Row, RowList
from mindgraph_desktop.look.text import Label, ProblemLabel, heading
from mindgraph_desktop.look.widgets import (
    Scroller,
    add_item,
    attach_menu,
    button,
    column,
    frame,
    icon_button,
    row,
    rule,
)
from mindgraph_desktop.runner import Json, Lane, call
from mindgraph_desktop.state import State
from mindgraph_desktop.views import memory_parts as parts
from mindgraph_desktop.views.memory_rows import memory_row, shown_rows

_MOST_BRIGHTEST = 10


class Inspector(QFrame):
    def __init__(self, state: State, edits: Edits, *, can_fly: bool) -> None:
        super().__init__()
        self.setObjectName("panel")
        self.setAccessibleName("Inspector")
        self._state, self._edits = state, edits
        self._memory: Json = {}
        self._body = Scroller((22 - parts.OUTSET, 0, 22 - parts.OUTSET, 12))
        self._problem = ProblemLabel()
        self._fly = button("Fly to it", lambda: state.visit(self._memory["id"]), "primary")
        self._forget = button("Forget", lambda: self._apply("forget", "Forgotten"))
        self._restore = button("Restore", lambda: self._apply("undo", "Restored"))
        actions = row(
            self._fly,
            button("Edit", lambda: edits.edit(self._memory)),
            self._forget,
            self._restore,
            attach_menu(icon_button("more", "More actions", look="plain"), self._fill_more),
            gap=6,
            grow=self._fly,
        )
        top = row(
            heading("Memory"),
            None,
            icon_button("close", "Close", lambda: state.select(None)),
            margins=(22, 11, 12, 0),
        )
        self._detail = frame(
            column(top, self._body, rule(), column(self._problem, actions, margins=(22, 14, 22, 14)), gap=0)
        )
        self._fly.setVisible(can_fly)
        self._overview = _Overview(state)
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self._overview)
        self._stack.addWidget(self._detail)
        self._trim: tuple[str, str | None] | None = None
        state.record_changed.connect(self._show)
        state.scene_changed.connect(self._retrim)
        state.status_changed.connect(self._retrim)

    def _trimmings(self) -> tuple[str, str | None]:
        """What is shown of the memory but is not in its record."""
        state, memory = self._state, self._memory
        return state.scene.colour_of(memory["project"]), state.restricted.get(memory["id"])

    def _retrim(self) -> None:
        if self._state.record and self._trim != self._trimmings():
            self._show()

    def _show(self) -> None:
        state, memory = self._state, self._state.record
        self._problem.report()
        self._stack.setCurrentWidget(self._detail if memory else self._overview)
        if not memory:
            return
        self._body.fill(
            parts.inset(parts.title(memory), 12),
            parts.facts(state, memory),
            *parts.history(state, memory),
            *parts.sources(state, memory),
            *parts.links(state, memory),
            gap=2,
            keep_place=memory["id"] == self._memory.get("id"),
        )
        self._memory = memory
        self._trim = self._trimmings()
        is_forgotten = memory["ending"] == "forgotten"
        self._fly.setEnabled(not is_forgotten)
        self._forget.setVisible(not is_forgotten)
        self._restore.setVisible(is_forgotten)

    def _fill_more(self, menu: QMenu) -> None:
        memory, pinned = self._memory, self._memory["pinned"]
        add_item(
            menu,
            "Unpin" if pinned else "Pin",
            lambda: self._apply("pin", "Unpinned" if pinned else "Pinned", pinned=not pinned),
        )
        add_item(menu, "Move to a project…", lambda: self._edits.move("memory", memory))
        if not memory["ending"]:
            add_item(menu, "Mark as outdated", lambda: self._apply("outdate", "Marked as outdated"))
        elif memory["ending"] in ("replaced", "outdated", "lapsed"):
            add_item(menu, "Mark as still true", lambda: self._apply("undo", "Marked as still true"))
        add_item(menu, "Who may see it…", lambda: self._edits.restrict("memory", memory["id"]))
        add_item(menu, "Copy text", lambda: QGuiApplication.clipboard().setText(memory["text"]))
        menu.addSeparator()
        add_item(menu, "Purge…", lambda: self._edits.purge("this memory", id=memory["id"]))

    def _apply(self, operation: str, outcome: str, **arguments: Any) -> None:
        work = call(operation, id=self._memory["id"], **arguments)
        self._edits.apply(work, outcome, self._problem.report, is_reversal=operation == "undo")


class _Overview(QFrame):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self._list = RowList("The brightest memories", lines=3)
        self._list.chosen.connect(state.visit)
        hint = Label(
            "Click any light in the brain to see what it holds and where it came from.",
            12,
            theme.FAINT,
            lines=3,
        )
        self.setLayout(
            column(self._list, row(hint, margins=(22, 4, 22, 0)), margins=(0, 6, 0, 20), grow=self._list)
        )
        self._lane = Lane(state.runner, self._take)
        for signal in (state.scene_changed, state.filter_changed, state.focus_changed, state.moment_changed):
            signal.connect(self._ask)

    def showEvent(self, event: QShowEvent) -> None:
        self._ask()

    def _ask(self) -> None:
        if not self.isVisible():
            return
        state, scene = self._state, self._state.scene
        rows = shown_rows(state, only_true=True)
        if (
            focus := next((n for n, p in enumerate(scene.projects) if p.id == state.focus), None)
        ) is not None:
            rows = rows[scene.project[rows] == focus]
        # Heat is today's, so a past date shows what was new then.
        rank = scene.glow if state.moment is None else scene.times
        best = rows[np.argsort(-rank[rows])[:_MOST_BRIGHTEST]]
        ids = [scene.ids[index] for index in best]
        self._lane.ask(lambda client: (ids, client.call("labels", ids=ids)))

    def _take(self, answer: tuple[list[str], Mapping[str, str]]) -> None:
        state, (ids, texts) = self._state, answer
        rows = [row for key in ids if key in texts and (row := memory_row(state, key, texts[key]))]
        self._list.set_rows([Row(None, "On your mind" if state.moment is None else "New at the time"), *rows])

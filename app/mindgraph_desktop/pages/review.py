"""Doubtful changes, one at a time and one key each."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from mindgraph_desktop.edits import Edits
from mindgraph_desktop.look import theme
from mindgraph_desktop.look.icons import Glyph
from mindgraph_desktop.look.text import Label, ProblemLabel, heading
from mindgraph_desktop.look.widgets import Scroller, button, card, column, row
from mindgraph_desktop.pages.page import MARGINS, Page, introduction, nothing_here
from mindgraph_desktop.runner import Json, Lane, call
from mindgraph_desktop.state import State
from mindgraph_desktop.wording import GENERAL, day, dotted, source_name

# By what is kept: the key, the button and the outcome.
_CHOICES = {
    "old": ("O", "The older", "Kept the older memory"),
    "new": ("N", "The newer", "Replaced the older memory"),
    "both": ("B", "Both", "Kept both"),
}
_SKIP = "S"
_MOST_CHANGES = 100
_EXPLANATION = "These two may disagree, and MindGraph was not sure enough to decide. Both stand until you do."


class ReviewPage(Page):
    title = "Review"
    follows_filter = False

    def __init__(self, state: State, edits: Edits) -> None:
        super().__init__(state)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._edits = edits
        self._reply: Json = {}
        self._skipped = 0
        self._change: Json | None = None  # None while a decision is on its way
        self._body = Scroller(MARGINS)
        self._problem = ProblemLabel(padding=10)
        self.setLayout(column(self._body, row(self._problem, margins=(28, 0, 28, 0)), gap=0))
        self._lane = Lane(state.runner, self._take, self._problem.report)

    def refresh(self) -> None:
        self._lane.replace(call("review", limit=_MOST_CHANGES))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        letter = "" if event.isAutoRepeat() else event.text().upper()
        if letter == _SKIP:
            self._skip()
        elif keep := next((keep for keep, (key, *_) in _CHOICES.items() if key == letter), None):
            self._decide(keep)
        else:
            event.ignore()

    def _take(self, reply: Json) -> None:
        reply |= {"legend": self.state.scene.legend}  # which colours the cards
        if reply != self._reply:
            self._reply = reply
            self._show()

    def _show(self) -> None:
        changes = self._reply["changes"]
        if not changes:
            self._change = None
            explanation = "When a newer memory may have replaced an older one, it waits here for your word."
            self._body.fill(nothing_here("Nothing to review", explanation, "check", theme.GOOD))
            return
        place = self._skipped % len(changes)
        change = self._change = changes[place]
        choices = [
            button(f"{name} ({key})", partial(self._decide, keep))
            for keep, (key, name, _) in _CHOICES.items()
        ]
        skip = button(f"Skip ({_SKIP})", self._skip, "quiet")
        self._body.fill(
            introduction(
                "Which is true now?",
                _EXPLANATION,
                Label(f"{place + 1} of {self._reply['waiting']:,}", 12, theme.FAINT),
            ),
            self._memory("Older", change["old"]),
            self._memory("Newer", change["new"]),
            6,
            row(*choices),
            *([row(None, skip, None)] if len(changes) > 1 else []),
            gap=10,
        )

    def _memory(self, age: str, memory: Json) -> QWidget:
        where = Label(dotted(memory["project"] or GENERAL, source_name(memory["source"])), 12, theme.FAINT)
        return card(
            row(heading(age), None, Label(day(memory["valid_from"]), 12, theme.FAINT)),
            Label(memory["text"], 16, weight=theme.MEDIUM, lines=6),
            row(
                Glyph("dot", self.state.scene.colour_of(memory["project"])),
                where,
                button("Inspect", partial(self.state.select, memory["id"]), "link"),
                gap=6,
                grow=where,
            ),
            gap=10,
        )

    def _skip(self) -> None:
        if self._change:
            self._skipped += 1
            self._show()

    def _decide(self, keep: str) -> None:
        if change := self._change:
            self._change = None
            self._problem.report()
            work = call("resolve", old=change["old"]["id"], new=change["new"]["id"], keep=keep)
            self._edits.apply(work, _CHOICES[keep][2], self._fail, then=self._start_afresh)

    def _fail(self, problem: str) -> None:
        self._problem.report(problem)
        self._start_afresh()

    def _start_afresh(self) -> None:
        """The next answer is shown even if it is the last one again, as after a quick undo."""
        self._reply, self._change = {}, None
        self.refresh()

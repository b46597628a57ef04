"""A page, or a section of the settings, that shows one answer of the owner's."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtWidgets import QPushButton

from mindgraph_desktop.edits import Edits
from mindgraph_desktop.look.text import ProblemLabel
from mindgraph_desktop.look.widgets import Part, Scroller, column, row
from mindgraph_desktop.pages.page import MARGINS, Page
from mindgraph_desktop.runner import Lane, Work
from mindgraph_desktop.state import State


class Sheet(Page):
    """Built again only when the answer changes, so that the keyboard keeps its place."""

    def __init__(self, state: State, edits: Edits) -> None:
        super().__init__(state)
        self.edits = edits
        self._answer: Any = None
        self._body = Scroller(MARGINS)
        self._problem = ProblemLabel(padding=10)
        self.setLayout(column(self._body, row(self._problem, margins=(28, 0, 28, 0)), gap=0))
        self._lane = Lane(state.runner, self._take, self._problem.report)

    def question(self) -> Work:
        raise NotImplementedError

    def parts(self, answer: Any) -> Sequence[Part]:
        raise NotImplementedError

    def refresh(self) -> None:
        self._lane.ask(self.question())

    def write(self, work: Work) -> None:
        self._problem.report()
        self.state.runner.write(work, lambda _: self.state.refresh(), self._fail)

    def change(self, work: Work, outcome: str) -> None:
        """A step that can be undone."""
        self._problem.report()
        self.edits.apply(work, outcome, self._fail)

    def work_at(self, control: QPushButton, doing: str, work: Work) -> None:
        """For slow work: its button says so, and other changes do not wait for it."""
        self._problem.report()
        control.setText(doing)
        control.setEnabled(False)
        self.state.runner.run(work, lambda _: self._rebuild(), self._fail)

    def _fail(self, problem: str) -> None:
        self._problem.report(problem)
        self._rebuild()  # a switch that was flipped in vain goes back

    def _rebuild(self) -> None:
        self._answer = None
        self.refresh()

    def _take(self, answer: Any) -> None:
        if (shown := (answer, self.state.filter, self.state.scene.legend)) != self._answer:
            self._answer = shown
            self._body.fill(*self.parts(answer), gap=10)

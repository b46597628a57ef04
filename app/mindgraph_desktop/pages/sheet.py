"""A page, or a section of the settings, that shows one answer of the owner."""

from collections.abc import Sequence
from typing import Any

from mindgraph_desktop.edits import Edits
from mindgraph_desktop.look.text import ProblemLabel
from mindgraph_desktop.look.widgets import Part, Scroller, column, row
from mindgraph_desktop.pages.page import MARGINS, Page
from mindgraph_desktop.runner import Lane, Work
from mindgraph_desktop.state import State


class Sheet(Page):
    """Built from one answer of the owner's, and again whenever that answer changes."""

    def __init__(self, state: State, edits: Edits) -> None:
        super().__init__(state)
        self.edits = edits
        self._answer: Any = None
        self._body = Scroller(MARGINS)
        self._problem = ProblemLabel()
        self.setLayout(column(self._body, row(self._problem, margins=(28, 0, 28, 10)), gap=0))
        self._lane = Lane(state.runner, self._take, self._problem.report)

    def question(self) -> Work:
        raise NotImplementedError

    def parts(self, answer: Any) -> Sequence[Part]:
        raise NotImplementedError

    def refresh(self) -> None:
        self._lane.ask(self.question())

    def write(self, work: Work, *, in_order: bool = True) -> None:
        """Slow work goes out of order, so that other changes need not wait for it."""
        self._problem.report()
        runner = self.state.runner
        (runner.write if in_order else runner.run)(work, lambda _: self.state.refresh(), self._fail)

    def _fail(self, problem: str) -> None:
        self._problem.report(problem)
        self._answer = None  # a switch that was flipped in vain goes back
        self.refresh()

    def _take(self, answer: Any) -> None:
        if answer != self._answer:
            self._answer = answer
            self._body.fill(*self.parts(answer), gap=10)

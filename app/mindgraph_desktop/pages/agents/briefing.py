"""The briefing and the portrait, character for character as they are given."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from mindgraph_desktop.look.markdown import Prose
from mindgraph_desktop.look.widgets import Part, add_item, attach_menu, button, card, copy_button
from mindgraph_desktop.pages.page import introduction
from mindgraph_desktop.pages.sheet import Sheet
from mindgraph_desktop.runner import Json, Work, call
from mindgraph_desktop.state import State

_NO_PROJECT = "All projects"


class Briefing(Sheet):
    title = "Briefing"
    follows_time = True

    def question(self) -> Work:
        return call("brief", project=self.state.filtered_project, as_of=self.state.as_of, as_agent=True)

    def parts(self, answer: Json) -> list[Part]:
        explanation = "What a new session is told before you type, word for word."
        return _given(self.state, self.title, explanation, answer["text"])


class Portrait(Sheet):
    title = "Portrait"

    def question(self) -> Work:
        project = None if _is_restricted(self.state) else self.state.filtered_project
        return call("portrait", project=project, as_agent=True)

    def parts(self, answer: Json) -> list[Part]:
        explanation = "Who you are, to paste into a tool that cannot reach MindGraph."
        return _given(self.state, self.title, explanation, answer["text"])


def _given(state: State, title: str, explanation: str, text: str) -> list[Part]:
    shown = Prose(text or "There is nothing to tell yet.", markdown=False, size=13)
    if _is_restricted(state):
        explanation += " This project is walled or private, so this is what tools outside it get."
    return [introduction(title, explanation, _project_chooser(state), copy_button(text)), card(shown)]


def _is_restricted(state: State) -> bool:
    return state.filter.project in state.restricted


def _project_chooser(state: State) -> QWidget:
    def fill(menu: QMenu) -> None:
        add_item(menu, _NO_PROJECT, partial(state.set_filter, project=None))
        for project in state.scene.projects:
            if project.id:
                add_item(menu, project.name, partial(state.set_filter, project=project.id))

    return attach_menu(button(state.filtered_project or _NO_PROJECT, glyph="down"), fill)

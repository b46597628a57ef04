"""Where the last sessions left off."""

from functools import partial

from PySide6.QtWidgets import QWidget

from mindgraph_desktop.look import theme
from mindgraph_desktop.look.icons import Glyph
from mindgraph_desktop.look.text import Label, heading
from mindgraph_desktop.look.widgets import Part, Pill, button, card, row
from mindgraph_desktop.pages.page import introduction, nothing_here
from mindgraph_desktop.pages.sheet import Sheet
from mindgraph_desktop.runner import Json, Work, call
from mindgraph_desktop.wording import GENERAL, day_and_time, dotted

_LISTS = {"key_decisions": "Decided", "open_questions": "Still open", "next_actions": "Next"}
_MOST_HANDOFFS = 12
_MOST_ITEMS = 8


class Handoffs(Sheet):
    title = "Handoffs"
    follows_time = True

    def question(self) -> Work:
        state = self.state
        return call(
            "handoffs", project=state.filtered_project, as_of=state.as_of, all=True, limit=_MOST_HANDOFFS
        )

    def parts(self, answer: Json) -> list[Part]:
        cards: list[Part] = [self._handoff(handoff) for handoff in answer["handoffs"]]
        none = "No handoffs yet", "One is left when a connected agent's session ends."
        return [
            introduction(
                self.title, "Where a session left off. The next one in that project starts from there."
            ),
            *(cards or [nothing_here(*none)]),
        ]

    def _handoff(self, handoff: Json) -> QWidget:
        is_open = handoff["state"] == "open"
        about = Label(dotted(handoff["project"] or GENERAL, day_and_time(handoff["at"])), 12, theme.SOFT)
        standing = Pill(handoff["state"].capitalize(), theme.GOOD if is_open else theme.FAINT)
        parts: list[Part] = [
            row(Glyph("dot", self.state.scene.colour_of(handoff["project"])), about, standing, grow=about),
            Label(handoff["active_work"], 14, theme.TEXT if is_open else theme.SOFT, theme.MEDIUM, lines=5),
        ]
        for field, name in _LISTS.items():
            if is_open and handoff[field]:
                parts += [
                    4,
                    heading(name),
                    *(Label(item, colour=theme.SOFT, lines=3) for item in handoff[field][:_MOST_ITEMS]),
                ]
        actions: list[Part] = []
        if handoff["conversation"]:
            read = partial(self.state.reading_wanted.emit, handoff["conversation"], "")
            actions.append(button("Open the chat", read, "link"))
        if is_open:
            close = partial(self.change, call("forget", id=handoff["id"]), "Closed the handoff")
            actions.append(button("Close it", close, "link"))
        return card(*parts, *([row(*actions, None, gap=18)] if actions else []))

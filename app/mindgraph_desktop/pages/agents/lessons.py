"""Directives, and the ledger of wins and mistakes that they grow from."""

from functools import partial

from PySide6.QtWidgets import QLayout

from mindgraph_desktop.look import theme
from mindgraph_desktop.look.entries import entries, entry
from mindgraph_desktop.look.text import heading
from mindgraph_desktop.look.widgets import Part, Pill, button
from mindgraph_desktop.pages.page import introduction, nothing_here
from mindgraph_desktop.pages.sheet import Sheet
from mindgraph_desktop.runner import Json, Work, call
from mindgraph_desktop.wording import GENERAL, dotted, short_day, times

_MOST_PATTERNS = 30


class Lessons(Sheet):
    title = "Lessons"

    def question(self) -> Work:
        project = self.state.filtered_project
        return lambda client: (
            client.call("directives", project=project)
            | client.call("ledger", project=project, limit=_MOST_PATTERNS)
        )

    def parts(self, answer: Json) -> list[Part]:
        explanation = "A lesson that keeps coming back becomes a directive, which opens the briefing."
        parts: list[Part] = [introduction(self.title, explanation)]
        if answer["directives"]:
            parts += [heading("Directives"), entries(*map(self._directive, answer["directives"])), 10]
        if answer["patterns"]:
            parts += [heading("Ledger"), entries(*map(_pattern, answer["patterns"]))]
        else:
            parts.append(
                nothing_here(
                    "No lessons yet", "Your corrections to agents, and what they report, gather here."
                )
            )
        return parts

    def _directive(self, directive: Json) -> QLayout:
        seen = f"seen {times(len(directive['entries']))}"
        retire = partial(self.change, call("retire_directive", id=directive["id"]), "Retired the directive")
        return entry(
            directive["text"],
            dotted(directive["project"] or GENERAL, seen, f"since {short_day(directive['since'])}"),
            button("Edit", partial(self.edits.edit_directive, directive)),
            button("Retire", retire),
        )


def _pattern(pattern: Json) -> QLayout:
    latest, seen = pattern["entries"][0], times(len(pattern["entries"]))
    return entry(
        latest["lesson"],
        dotted(latest["project"] or GENERAL, f"seen {seen}", f"last on {short_day(latest['at'])}"),
        Pill(latest["result"].capitalize(), theme.GOOD if latest["result"] == "win" else theme.BAD),
    )

"""What agents have been given."""

from functools import partial

from PySide6.QtWidgets import QWidget

from mindgraph_desktop.look import theme
from mindgraph_desktop.look.entries import entries, entry
from mindgraph_desktop.look.text import Label, heading
from mindgraph_desktop.look.widgets import Part, button, card, row
from mindgraph_desktop.pages.page import introduction, nothing_here
from mindgraph_desktop.pages.sheet import Sheet
from mindgraph_desktop.runner import Json, Work
from mindgraph_desktop.wording import count, day_and_time, dotted, source_name

_MOST_GIVEN = 30
_OCCASIONS = {"SessionStart": "briefing", "UserPromptSubmit": "with a prompt"}


class Log(Sheet):
    title = "Log"

    def question(self) -> Work:
        return lambda client: client.call("agent_log") | {"since": None}  # or each answer would be a new one

    def parts(self, answer: Json) -> list[Part]:
        connect = button("Connect an agent…", partial(self.state.settings_wanted.emit, "Agents"))
        parts: list[Part] = [introduction(self.title, "What agents were given in the last week.", connect)]
        if not answer["entries"]:
            return [
                *parts,
                nothing_here("No agent has asked yet", "Each briefing and recall will be listed here."),
            ]
        totals = [
            entry(
                source_name(one["agent"]),
                dotted(count(one["calls"], "request"), f"about {count(one['tokens'], 'token')}"),
            )
            for one in answer["agents"]
        ]
        return [*parts, entries(*totals), 10, heading("Latest"), *map(_delivery, answer["entries"])]


def _delivery(delivery: Json) -> QWidget:
    who = Label(
        dotted(source_name(delivery["agent"]), _OCCASIONS.get(delivery["through"], delivery["through"])),
        weight=theme.BOLD,
    )
    given = [one["text"] or "(erased since)" for one in delivery["given"]]
    rest = [f"and {len(given) - _MOST_GIVEN} more"] if len(given) > _MOST_GIVEN else []
    return card(
        row(who, Label(day_and_time(delivery["at"]), 12, theme.FAINT), grow=who),
        Label(dotted(delivery["folder"], f"about {count(delivery['tokens'], 'token')}"), 12, theme.FAINT),
        *(Label(text, 12, theme.SOFT) for text in given[:_MOST_GIVEN] + rest),
        gap=3,
    )

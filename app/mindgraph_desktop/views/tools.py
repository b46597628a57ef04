"""The AI tools found on this computer, each with one click to watch it."""

from collections.abc import Callable
from itertools import groupby

from PySide6.QtWidgets import QLayout, QWidget

from mindgraph.client import Client
from mindgraph_desktop.look import theme
from mindgraph_desktop.look.text import Label
from mindgraph_desktop.look.widgets import Part, Pill, button, column, frame, row, rule
from mindgraph_desktop.runner import Json, Work
from mindgraph_desktop.wording import count, source_name


def entry(title: str, detail: str, *controls: Part, colour: str = theme.FAINT) -> QLayout:
    """A line of a card of settings."""
    below = [Label(detail, 12, colour, lines=3)] if detail else []
    words = column(Label(title, weight=theme.MEDIUM), *below, gap=0)
    line = row(words, *controls, gap=10, margins=(15, 10, 12, 10), grow=words)
    line.addStrut(34)
    return line


def entries(*lines: QLayout) -> QWidget:
    ruled: list[Part] = [part for line in lines[1:] for part in (rule(), line)]
    return frame(column(*lines[:1], *ruled, gap=0), "card")


def tool_entries(tools: list[Json], write: Callable[[Work], object]) -> list[QLayout]:
    """A tool may keep its history in several places, and one click watches them all."""
    by_tool = groupby(tools, lambda tool: tool["source"].removesuffix("-memory"))
    return [_tool(source_name(source), list(places), write) for source, places in by_tool]


def _tool(name: str, places: list[Json], write: Callable[[Work], object]) -> QLayout:
    def watch(client: Client) -> None:
        for place in places:
            client.call("watch", path=place["path"])

    detail = f"{count(sum(place['files'] for place in places), 'file')} of history"
    if all(place["watched"] for place in places):
        return entry(name, detail, Pill("Watching", theme.GOOD))
    control = button("Watch", lambda: write(watch))
    control.setAccessibleName(f"Watch {name}")
    return entry(name, detail, control)

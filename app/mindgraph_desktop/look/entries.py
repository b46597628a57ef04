"""A card of ruled lines, each with its words on the left and its controls on the right."""

from PySide6.QtWidgets import QLayout, QWidget

from mindgraph_desktop.look import theme
from mindgraph_desktop.look.text import Label
from mindgraph_desktop.look.widgets import Part, column, frame, row, rule


def entry(title: str, detail: str, *controls: Part, colour: str = theme.FAINT) -> QLayout:
    below = [Label(detail, 12, colour, lines=3)] if detail else []
    words = column(Label(title, weight=theme.MEDIUM, lines=4), *below, gap=0)
    return row(words, *controls, margins=(15, 10, 12, 10), grow=words)


def entries(*lines: QLayout) -> QWidget:
    ruled: list[Part] = [part for line in lines[1:] for part in (rule(), line)]
    return frame(column(*lines[:1], *ruled, gap=0), "card")

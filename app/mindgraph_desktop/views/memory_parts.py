"""The sections that describe one memory."""

from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QLayout, QWidget

from mindgraph_desktop.brain.palette import link_colour
from mindgraph_desktop.look import theme
from mindgraph_desktop.look.icons import Glyph
from mindgraph_desktop.look.text import Label, heading
from mindgraph_desktop.look.widgets import Part, Pill, Pressable, button, card, column, row, rule
from mindgraph_desktop.runner import Json
from mindgraph_desktop.state import State
from mindgraph_desktop.wording import GENERAL, day, day_and_time, dotted, source_name, speaker, validity

OUTSET = 8  # rows that can be pressed reach this far beyond the text on each side

_HEATS = ("Cold", "Cool", "Mild", "Warm", "Hot")
_MOST_HISTORY = 8
_MOST_QUOTES = 3
_MOST_LINKS = 12
_QUOTE_LEAD = 60  # characters kept before the words that the memory came from


def inset(*parts: Part, gap: int = 8) -> QLayout:
    return column(*parts, gap=gap, margins=(OUTSET, 0, OUTSET, 0))


def section(title: str, trailing: str = "") -> QLayout:
    return inset(16, rule(), 12, row(heading(title), None, Label(trailing, 12, theme.FAINT)), 2)


def title(memory: Json) -> Label:
    size = 22 if len(memory["text"]) < 50 else 17 if len(memory["text"]) < 160 else 14
    return Label(memory["text"], size, weight=theme.BOLD if size > 14 else theme.MEDIUM, lines=0)


def facts(state: State, memory: Json) -> QLayout:
    colour, ending = state.scene.colour_of(memory["project"]), memory["ending"]
    standing = Pill(ending.capitalize(), theme.REPLACED) if ending else Pill("Current", theme.GOOD)
    lines = [
        _fact("Kind", _value(memory["kind"].capitalize()), *[Pill("Pinned", theme.WARM)] * memory["pinned"]),
        _fact("Project", Glyph("dot", colour), _value(memory["project"] or GENERAL)),
        _fact("Since", _value(day(memory["valid_from"])), standing),
    ]
    if until := memory["valid_to"] or memory["lapses_at"]:
        lines.append(_fact("Until", _value(day(until))))
    if level := state.restricted.get(memory["id"]):
        lines.append(_fact("Agents", Glyph("lock"), _value(level.capitalize())))
    if not ending and (index := state.scene.row_of(memory["id"])) is not None:
        heat = min(int(max(float(state.scene.glow[index]), 0) ** 0.7 * len(_HEATS)), len(_HEATS) - 1)
        said = f"said {memory['mentions']} times" if memory["mentions"] > 1 else None
        lines.append(_fact("Heat", _Meter(heat, colour), _value(dotted(_HEATS[heat], said))))
    return inset(*lines, gap=9)


def history(state: State, memory: Json) -> list[Part]:
    if len(memory["history"]) < 2:
        return []
    parts: list[Part] = [section("History")]
    chain = memory["history"][::-1]
    here = next((number for number, one in enumerate(chain) if one["id"] == memory["id"]), 0)
    chain = chain[max(here - _MOST_HISTORY // 2, 0) :][:_MOST_HISTORY]
    for number, one in enumerate(chain):
        if number and one["superseded_by"] == chain[number - 1]["id"]:
            parts.append(
                row(
                    _Thread(),
                    Label("replaced", 12, theme.REPLACED, theme.BOLD),
                    gap=11,
                    margins=(OUTSET, 0, 0, 0),
                )
            )
        is_this = one["id"] == memory["id"]
        mark = (
            Glyph("ring", theme.FAINT, 18)
            if one["ending"]
            else Glyph("dot", state.scene.colour_of(one["project"]), 18)
        )
        words = column(
            Label(
                one["text"],
                13,
                theme.TEXT if is_this else theme.SOFT,
                theme.BOLD if is_this else theme.MEDIUM,
                lines=2,
            ),
            Label(validity(one), 12, theme.FAINT),
            gap=0,
        )
        line = row(column(mark, None, gap=0), words, gap=11, margins=(OUTSET, 5, OUTSET, 5), grow=words)
        parts.append(Pressable(one["text"], line, partial(state.visit, one["id"])))
    return parts


def sources(state: State, memory: Json) -> list[Part]:
    messages = memory["source_messages"]
    if not messages:
        return [section("Source"), inset(Label(source_name(memory["source"]), colour=theme.SOFT))]
    cards = [
        card(
            Label(f"“{_quoted(message['text'], memory['text'])}”", lines=5),
            Label(
                dotted(speaker(message), source_name(message["source"]), day_and_time(message["at"])),
                12,
                theme.FAINT,
            ),
            row(
                button(
                    "Open the chat",
                    partial(state.reading_wanted.emit, message["conversation"], message["id"]),
                    "link",
                ),
                None,
            ),
        )
        for message in messages[::-1][:_MOST_QUOTES]
    ]
    return [section("Source", str(len(messages)) if len(messages) > 1 else ""), inset(4, *cards)]


def links(state: State, memory: Json) -> list[Part]:
    others = [link for link in memory["links"] if link["kind"] != "supersedes"][:_MOST_LINKS]
    if not others:
        return []
    parts: list[Part] = [section("Related memories", str(len(others)))]
    for link in others:
        kind, other, colour = link["kind"], link["memory"], link_colour(link["kind"])
        text = Label(other["text"], colour=theme.FAINT if other["ending"] else theme.TEXT, lines=2)
        line = row(
            Glyph({"related": "line", "contradicts": "against"}.get(kind, "arrow"), colour),
            text,
            *([] if kind == "related" else [Label(kind, 11, colour, theme.BOLD)]),
            gap=10,
            margins=(OUTSET, 6, OUTSET, 6),
            grow=text,
        )
        parts.append(Pressable(f"{kind}: {other['text']}", line, partial(state.visit, other["id"])))
    return parts


def _quoted(message: str, memory: str) -> str:
    """From shortly before the memory's words, where the message has them."""
    start = message.casefold().find(memory[:30].casefold())
    if start < 2 * _QUOTE_LEAD:
        return message.strip()
    return "…" + message[start - _QUOTE_LEAD :].split(" ", 1)[-1].strip()


def _value(text: str) -> Label:
    return Label(text, weight=theme.MEDIUM)


def _fact(name: str, *values: Part) -> QLayout:
    label = Label(name, colour=theme.FAINT)
    label.setFixedSize(62, 20)
    return row(label, *values, None)


class _Meter(QWidget):
    def __init__(self, level: int, colour: str) -> None:
        super().__init__()
        self._level, self._colour = level, colour
        self.setFixedSize(9 * len(_HEATS), 6)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for step in range(len(_HEATS)):
                is_lit = step <= self._level
                painter.setBrush(theme.tint(self._colour, 0.5 + step / 8) if is_lit else QColor(theme.EDGE))
                painter.drawRoundedRect(QRectF(9 * step, 0, 7, 6), 1.5, 1.5)


class _Thread(QWidget):
    """Joins two steps of a history."""

    def __init__(self) -> None:
        super().__init__()
        self.setFixedSize(18, 20)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(8, 0, 2, self.height(), QColor(theme.EDGE))

"""One conversation, opened at the message that a memory or a search pointed to."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFrame, QMenu, QWidget

from mindgraph_desktop.edits import Edits
from mindgraph_desktop.look import theme
from mindgraph_desktop.look.icons import Glyph
from mindgraph_desktop.look.markdown import Prose
from mindgraph_desktop.look.text import Label
from mindgraph_desktop.look.widgets import (
    Part,
    Pill,
    Pressable,
    Scroller,
    add_item,
    attach_menu,
    button,
    column,
    frame,
    icon_button,
    row,
    rule,
)
from mindgraph_desktop.runner import Json, Lane, call
from mindgraph_desktop.state import State
from mindgraph_desktop.wording import GENERAL, count, day_and_time, dotted, source_name, speaker

# A chat can hold thousands of messages and a message a whole book: only so much is laid out at once.
_MESSAGES_AT_ONCE = 16
_CHARACTERS_AT_FIRST = 4000
_MOST_CHARACTERS = 60_000
_MOST_MEMORIES = 6


class Reader(QFrame):
    left = Signal()

    def __init__(self, state: State, edits: Edits) -> None:
        super().__init__()
        self._state, self._edits = state, edits
        self._chat: Json = {}
        self._id = self._cited = ""
        self._first = 0
        self._expanded: set[str] = set()
        self.cited_card: QWidget | None = None
        self._title, self._detail = Label("", 15, weight=theme.BOLD), Label("", 12, theme.FAINT)
        self._more = attach_menu(icon_button("more", "More actions"), self._fill_more)
        words = column(self._title, self._detail, gap=0)
        top = row(
            icon_button("back", "Back", self.left.emit),
            words,
            self._more,
            margins=(12, 10, 12, 10),
            grow=words,
        )
        self.body = Scroller((24, 18, 24, 28))
        self.body.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setFocusProxy(self.body)
        self.setLayout(column(top, rule(), self.body, gap=0))
        self._lane = Lane(state.runner, self._take, lambda _: self.left.emit())

    def open(self, conversation: str, message: str) -> None:
        self._id, self._cited, self._chat, self.cited_card = conversation, message, {}, None
        self._expanded = {message}
        self._title.setText("Opening…")
        self._detail.setText("")
        self._more.setEnabled(False)
        self.body.fill(keep_place=False)
        self._lane.replace(call("show", id=conversation))

    def refresh(self) -> None:
        self._lane.ask(call("show", id=self._id))

    def _take(self, chat: Json) -> None:
        if chat == self._chat:
            return
        is_new = not self._chat
        if is_new:
            cited = next((n for n, one in enumerate(chat["messages"]) if one["id"] == self._cited), 0)
            self._first = cited - 4 if cited >= _MESSAGES_AT_ONCE - 2 else 0
        self._chat = chat
        self._title.setText(chat["title"] or "Untitled chat")
        size = count(len(chat["messages"]), "message")
        self._detail.setText(dotted(source_name(chat["source"]), chat["project"] or GENERAL, size))
        self._more.setEnabled(True)
        self._show()
        if is_new:
            self.body.hold(self.cited_card)

    def _show(self, *, keep_place: bool = True) -> None:
        messages, end = self._chat["messages"], self._first + _MESSAGES_AT_ONCE
        self.cited_card = None
        parts: list[Part] = [self._message(message) for message in messages[self._first : end]]
        if self._first:
            earlier = partial(self._turn_to, max(self._first - _MESSAGES_AT_ONCE, 0))
            parts.insert(0, row(None, button(count(self._first, "earlier message"), earlier), None))
        if end < len(messages):
            later = button(count(len(messages) - end, "later message"), partial(self._turn_to, end))
            parts.append(row(None, later, None))
        self.body.fill(*parts, gap=10, keep_place=keep_place)

    def _turn_to(self, first: int) -> None:
        self._first = first
        self._show(keep_place=False)

    def _expand(self, message: str) -> None:
        self._expanded.add(message)
        self._show()

    def _message(self, message: Json) -> QWidget:
        key, text, is_own = message["id"], message["text"], message["role"] == "user"
        marks = [
            Pill(mark.capitalize(), theme.REPLACED) for mark in ("outdated", "forgotten") if message.get(mark)
        ]
        when = Label(day_and_time(message["at"]), 12, theme.FAINT)
        longest = _MOST_CHARACTERS if key in self._expanded else _CHARACTERS_AT_FIRST
        parts: list[Part] = [
            row(Label(speaker(message), 12, theme.SOFT, theme.BOLD), when, None, *marks),
            Prose(text[:longest], markdown=not is_own or "```" in text),
        ]
        if len(text) > _MOST_CHARACTERS == longest:
            copy = partial(QGuiApplication.clipboard().setText, text)
            parts.append(row(button("Copy the whole message", copy, "link"), None))
        elif len(text) > longest:
            parts.append(row(button("Show more", partial(self._expand, key), "link"), None))
        drawn = [memory for memory in self._chat["memories"] if key in memory["sources"]]
        if drawn:
            parts.append(column(rule(), 4, *map(self._memory, drawn[:_MOST_MEMORIES]), gap=0))
        made = frame(column(*parts, margins=(16, 12, 16, 12)), "card" if is_own else "")
        if key == self._cited:
            made.setObjectName("cited")
            self.cited_card = made
        return made

    def _memory(self, memory: Json) -> QWidget:
        mark = Glyph("ring" if memory["ending"] else "dot", self._state.scene.colour_of(memory["project"]))
        text = Label(memory["text"], 12, theme.FAINT if memory["ending"] else theme.SOFT)
        line = row(mark, text, margins=(2, 4, 6, 4), grow=text)
        return Pressable(f"Memory: {memory['text']}", line, partial(self._state.select, memory["id"]))

    def _fill_more(self, menu: QMenu) -> None:
        add_item(menu, "Move to a project…", lambda: self._edits.move("chat", self._chat))
        add_item(menu, "Who may see it…", lambda: self._edits.restrict("chat", self._id))
        menu.addSeparator()
        add_item(menu, "Remove…", lambda: self._edits.remove("this chat", conversation=self._id))
        add_item(menu, "Purge…", lambda: self._edits.purge("this chat", id=self._id))

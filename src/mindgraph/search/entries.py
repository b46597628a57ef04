"""What the index holds, and how a long text is cut into passages."""

import re
from datetime import datetime
from typing import Literal, NamedTuple

EntryType = Literal["memory", "message"]

_LONGEST_PASSAGE = 800  # characters: about 200 tokens of English, within what the embedder reads
_DENSE_PASSAGE = 240  # where each character is a token
_DENSE = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
_BREAKS = (("\n\n",), ("\n",), (". ", "? ", "! ", "。", "？", "！"), ("; ", ", ", "，", "、"), (" ",))
_VISIBLE = re.compile(r"\S")


class Entry(NamedTuple):
    """A memory or a message. It is found while `at` ≤ as_of < `valid_to`, and never once forgotten."""

    id: str
    type: EntryType
    text: str
    at: datetime
    project: str | None = None
    source: str | None = None
    kind: str | None = None
    conversation: str | None = None
    position: int = 0  # within the conversation, whose title is indexed with the message at 0
    title: str | None = None
    role: str | None = None
    speaker: str | None = None
    valid_to: datetime | None = None
    forgotten: bool = False
    cites: tuple[str, ...] = ()  # the messages that a memory came from
    superseded_by: str | None = None  # the memory that answers in this one's place from `valid_to` on


def passages(text: str) -> list[str]:
    """The texts to embed for an entry, one vector each. There is always at least one."""
    return [text[start:end] for start, end in passage_spans(text)]


def passage_spans(text: str) -> list[tuple[int, int]]:
    """Character offsets of the passages. Stored vectors depend on these cuts."""
    if len(text) <= _DENSE_PASSAGE:
        return [(0, len(text))]
    spans = []
    end, last = 0, len(text.rstrip())
    while visible := _VISIBLE.search(text, end):
        start = visible.start()
        end = _cut(text, start, last)
        spans.append((start, end))
    return spans or [(0, 0)]


def _cut(text: str, start: int, last: int) -> int:
    """Where the passage ends: at the strongest break in the second half of the room it has."""
    room = _LONGEST_PASSAGE
    window = text[start : start + room]
    if not window.isascii() and len(_DENSE.findall(window)) * 4 > len(window):
        room = _DENSE_PASSAGE
    left = last - start
    if left <= room:
        return last
    room = min(room, left * 2 // 3)  # leaves no scrap for the last passage
    for marks in _BREAKS:
        place = max(window.rfind(mark, room // 2, room) for mark in marks)
        if place >= 0:
            return start + place + 1
    return start + room

"""What a purge would erase, keep and bring back, shown before the person confirms it."""

from PySide6.QtWidgets import QWidget

from mindgraph_desktop.look import theme
from mindgraph_desktop.look.icons import Glyph
from mindgraph_desktop.look.text import Label, heading
from mindgraph_desktop.look.widgets import Part, Scroller, column, frame, row
from mindgraph_desktop.runner import Json
from mindgraph_desktop.wording import count, speaker

_NOUNS = {
    "conversations": "chat",
    "messages": "message",
    "memories": "memory",
    "lessons": "agent note",
    "titles": "chat title",
    "backups": "automatic backup",
}
_TALLEST = 270
_TEXT_WIDTH = 400


def erases_anything(counts: Json) -> bool:
    return any(counts[name] for name in _NOUNS)


def purged_amounts(counts: Json) -> str:
    *others, last = [count(counts[name], noun) for name, noun in _NOUNS.items() if counts[name]] or ["it"]
    return f"{', '.join(others)} and {last}" if others else last


def purge_preview(preview: Json) -> QWidget:
    parts = [
        *_section("Erased", preview["erased"], preview["memories"] + preview["messages"], theme.BAD),
        *_section("Kept", preview["kept"], preview["kept_count"], theme.GOOD),
        *_section("True again", preview["reopened"], preview["reopened_count"], theme.LINK),
    ]
    body = Scroller((14, 12, 14, 4))
    body.setAccessibleName("What the purge changes")
    body.fill(*parts, gap=6)
    content = body.widget()
    body.setFixedHeight(min(content.heightForWidth(_TEXT_WIDTH), _TALLEST) if content else 0)
    shown = frame(column(body, margins=(1, 1, 1, 1)), "card")
    if not parts:
        shown.hide()
    return shown


def _section(title: str, records: list[Json], total: int, colour: str) -> list[Part]:
    if not records:
        return []
    more = [Label(f"and {total - len(records):,} more", 12, theme.FAINT)] if total > len(records) else []
    return [heading(title), *(_line(record, colour) for record in records), *more, 6]


def _line(record: Json, colour: str) -> Part:
    is_memory = record["type"] == "memory"
    said = record["text"] if is_memory else f"{speaker(record)}: {record['text']}"
    text = Label(said, 12, theme.TEXT if is_memory else theme.SOFT, lines=2)
    return row(Glyph("dot" if is_memory else "chat", colour), text, grow=text)

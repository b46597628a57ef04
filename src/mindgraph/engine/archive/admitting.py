"""Which records a purge's marks bar, going by each record's own fields."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, TypeVar

from mindgraph.distill.projects import name_alias
from mindgraph.engine.archive.fields import Line
from mindgraph.engine.purging.barrier import was_purged
from mindgraph.engine.purging.phrases import phrase_of
from mindgraph.model.purges import Marked
from mindgraph.store import Store
from mindgraph.store.purges import Purges

_L = TypeVar("_L", bound=Line)

# The fields by which a line of any type may point at something purged.
_ENDS = ("id", "target", "other", "earlier", "later", "start", "end")


def admitted(store: Store, lines: Sequence[_L]) -> list[_L]:
    """Without the memories, lessons, decisions, verdicts and edges that are purged or about what is."""
    if not (lines and store.table(Purges).count()):
        return list(lines)
    fields = [dict(line) for line in lines]
    marks = _Marks(store.table(Purges), fields)
    return [line for line, own in zip(lines, fields, strict=True) if not marks.bar(own)]


class _Marks:
    def __init__(self, purges: Purges, lines: Sequence[dict[str, Any]]) -> None:
        ends = {line.get(name) for line in lines for name in _ENDS}
        chats = {line.get(name) for line in lines for name in ("conversation", "target")}
        self._gone = {*purges.marked(Marked.STATEMENT, ends), *purges.marked(Marked.CONVERSATION, chats)}
        self._lessons = purges.marked(Marked.LESSON, ends)
        self._spared = purges.marked(Marked.SPARED, ends)
        self._cut = purges.marked(Marked.CUT, chats)
        self._messages = purges.marked(Marked.MESSAGE, (key for line in lines for key in _sources(line)))
        self._projects = purges.marked(Marked.PROJECT, map(_project, lines))
        self._phrases = purges.purged_phrases(phrase for line in lines for phrase in _phrases(line))

    def bar(self, line: dict[str, Any]) -> bool:
        ends = [line.get(name) for name in _ENDS]
        at: datetime | None = line.get("valid_from") or line.get("at")
        if not self._gone.isdisjoint([*ends, line.get("conversation")]):
            return True
        if at is None or line.get("id") in self._spared:
            return False
        if line.get("automatic"):  # a session writes such a handoff again through the day, under one id
            is_lost = was_purged(self._lessons, ends, at) or was_purged(self._cut, [line["conversation"]], at)
        else:
            is_lost = not self._lessons.keys().isdisjoint(ends)
        return (
            is_lost
            or not self._messages.keys().isdisjoint(_sources(line))
            or was_purged(self._projects, [_project(line)], at)
            or was_purged(self._phrases, _phrases(line), at)
        )


def _sources(line: dict[str, Any]) -> list[str]:
    return list(filter(None, [*line.get("sources", ()), line.get("message")]))


def _project(line: dict[str, Any]) -> str | None:
    return name_alias(line["project"]) if line.get("project") else None


def _phrases(line: dict[str, Any]) -> list[str]:
    return list(filter(None, (phrase_of(line.get(name) or "") for name in ("text", "original_text"))))

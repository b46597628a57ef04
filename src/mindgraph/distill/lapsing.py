"""When a statement stops being true by itself, unless it is said again."""

import re
from datetime import datetime, timedelta

from mindgraph.model.memories import Kind, Origin

_THIS_WEEK = re.compile(r"\bweek(?:end)?\b|\b(?:un)?till?\b", re.IGNORECASE)
# "I resigned today" names the moment of a change that lasts.
_LASTING = re.compile(
    r"\b(?:switched|moved|migrated|changed|quit|resigned|signed|bought|sold|joined|adopted|decided)\b",
    re.IGNORECASE,
)
_STILL_TO_DO = re.compile(
    r"\b(?:needs? to|ha(?:ve|s) to|got ?t[ao]|must|should|to-?do|remind|remember to|don['’]?t forget|yet to|"
    r"still|going to|gonna|plan(?:ning)? to|will|haven['’]?t|hasn['’]?t|pending|outstanding|due)\b|['’]ll\b",
    re.IGNORECASE,
)
_TASK_IN_PASSING = timedelta(days=120)
_TASK_ON_PURPOSE = timedelta(days=365)


def is_still_to_do(text: str) -> bool:
    """The classifier also calls a report of finished work a task."""
    return bool(_STILL_TO_DO.search(text))


def lapse_time(
    text: str, said_at: datetime, *, kind: Kind, origin: Origin, momentary: bool
) -> datetime | None:
    if momentary and not _LASTING.search(text):
        return _after(said_at, timedelta(days=10 if _THIS_WEEK.search(text) else 2))
    if kind is Kind.TASK:
        return _after(said_at, _TASK_IN_PASSING if origin is Origin.DISTILLED else _TASK_ON_PURPOSE)
    return None


def _after(start: datetime, span: timedelta) -> datetime | None:
    try:
        return start + span
    except OverflowError:
        return None

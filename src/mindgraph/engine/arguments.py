"""Argument types that several operations share."""

from datetime import datetime
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from mindgraph.distill.projects import find_project
from mindgraph.model.errors import NotFoundError
from mindgraph.model.times import parse_time
from mindgraph.sources.redaction import redact
from mindgraph.sources.text import valid_unicode, without_injected
from mindgraph.store import Store

_LONGEST_TEXT = 20_000
_LONGEST_NAME = 200


def _unicode(value: Any) -> Any:
    return valid_unicode(value) if isinstance(value, str) else value


def _filled(text: str) -> str:
    if not text.strip():
        raise ValueError("it must not be empty")
    return text


def _storable(text: str) -> str:
    own = without_injected(_filled(text))
    if not own.strip():
        raise ValueError("it is text that MindGraph itself gave, and is known already")
    return redact(own)


Text = Annotated[str, Field(max_length=_LONGEST_TEXT), BeforeValidator(_unicode), AfterValidator(_filled)]
StoredText = Annotated[
    str, Field(max_length=_LONGEST_TEXT), BeforeValidator(_unicode), AfterValidator(_storable)
]
Name = Annotated[
    str,
    Field(max_length=_LONGEST_NAME),
    BeforeValidator(_unicode),
    AfterValidator(lambda n: redact(n.strip())),
]
Id = Annotated[str, BeforeValidator(_unicode)]
Time = Annotated[datetime, BeforeValidator(lambda text: parse_time(str(text)))]
# As of a date means with all that was said on that day.
Until = Annotated[datetime, BeforeValidator(lambda text: parse_time(str(text), end_of_day=True))]
Limit = Annotated[int, Field(ge=1, le=1000)]


def existing_project(store: Store, name: str) -> str:
    project = find_project(store, name)
    if project is None:
        raise NotFoundError(f"no project is called {name!r}: see `mindgraph projects`")
    return project

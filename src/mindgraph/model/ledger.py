"""Wins and mistakes, and the directives that follow from those that recur."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum


class Result(StrEnum):
    WIN = "win"
    MISTAKE = "mistake"


@dataclass(frozen=True, slots=True)
class Entry:
    id: str
    at: datetime
    result: Result
    lesson: str
    pattern: str | None = None  # the identifier that its writer gave
    project: str | None = None  # id
    message: str | None = None  # where the person typed it as a correction
    conversation: str | None = None
    # Derived:
    group: str | None = None  # shared by the entries of one pattern, and the id of its directive
    scope: str | None = None  # the project, unless its conversation is there by likeness alone
    ended_at: datetime | None = None  # it was forgotten, or what its message said is no longer true


@dataclass(frozen=True, slots=True)
class Directive:
    id: str
    text: str
    project: str | None  # id; None if it holds in more than one
    entries: tuple[str, ...]  # those that it cites, the oldest first
    wins: int
    mistakes: int
    since: datetime  # when it was seen for the third time
    last_seen: datetime
    quoted: str  # the entry whose words it uses, unless edited
    pattern: str | None = None
    edited: bool = False
    retired_at: datetime | None = None
    superseded_by: str | None = None  # a later directive that says the opposite

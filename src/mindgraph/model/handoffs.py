"""What one agent session leaves for the next."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum


class HandoffState(StrEnum):
    OPEN = "open"
    REPLACED = "replaced"
    CLOSED = "closed"
    LAPSED = "lapsed"


@dataclass(frozen=True, slots=True)
class Handoff:
    id: str
    at: datetime
    active_work: str
    project: str | None = None  # id
    key_decisions: tuple[str, ...] = ()
    open_questions: tuple[str, ...] = ()
    next_actions: tuple[str, ...] = ()
    operator_state: str | None = None
    terminal: str | None = None  # a hash of the key that its writer gave
    started_at: datetime | None = None  # when that terminal first wrote one
    automatic: bool = False  # built from a transcript, and not written on purpose
    conversation: str | None = None  # it moves, hides and goes with this conversation
    replaces: str | None = None
    closed_at: datetime | None = None

"""What is left of a purge: marks by which the purged things are known again, and none of their words."""

import hashlib
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

MARK_LENGTH = 16


class Marked(StrEnum):
    """What a mark says about an id. The values go into exports, through the marks, and never change."""

    CONVERSATION = "conversation"  # it is gone, and so is all that is said in it later
    MESSAGE = "message"
    STATEMENT = "statement"
    LESSON = "lesson"  # a handoff or a ledger entry
    PROJECT = "project"  # an id or alias: all that was said in that project up to the purge is gone
    WORDING = "wording"  # a statement whose words are not to return under another id
    CUT = "cut"  # a conversation that lost some messages
    TITLE = "title"  # a conversation that lost its title
    SPARED = "spared"  # a statement or message that stays, though it resembles or cites what went


def mark(kind: Marked, key: str) -> str:
    """The same under any secret. An id is hashed too, since an imported file may have put words in it."""
    return hashlib.sha256(f"{kind}/{key}".encode(errors="surrogatepass")).hexdigest()[:MARK_LENGTH]


@dataclass(frozen=True, slots=True)
class Purge:
    id: str
    at: datetime
    marks: frozenset[str]

"""What reading a path yields."""

from dataclasses import dataclass
from typing import Any

from mindgraph.model.conversations import Conversation


@dataclass(frozen=True, slots=True)
class Problem:
    """Fatal if the file could not be read, or only in part; otherwise one line or chat was lost.

    The reason never quotes a person's text, so it may be logged.
    """

    path: str
    reason: str
    fatal: bool


@dataclass(frozen=True, slots=True)
class Tally:
    """One thing passed over. `what` is plural, to follow a count: "empty conversations"."""

    what: str


@dataclass(frozen=True, slots=True)
class Progress:
    """Bytes, over the whole named path."""

    done: int
    total: int


@dataclass(frozen=True, slots=True)
class Record:
    """A line of MindGraph's own format that the reader makes no conversation of. Not yet validated."""

    type: str
    fields: dict[str, Any]
    where: str  # path:line


@dataclass(frozen=True, slots=True)
class Bookmark:
    """How far a file has been read. Keep it only once all findings before it are stored.

    The state is JSON. It holds folder names and hashes, but no message text.
    """

    path: str
    state: dict[str, Any]


Finding = Conversation | Record | Problem | Tally | Progress | Bookmark

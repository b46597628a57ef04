"""What was said (statements), how statements bear on each other, and what follows (memories)."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple


class Kind(StrEnum):
    FACT = "fact"
    PREFERENCE = "preference"
    DECISION = "decision"
    INSIGHT = "insight"
    PRINCIPLE = "principle"
    TASK = "task"


class Origin(StrEnum):
    DISTILLED = "distilled"  # found in a message; can be derived again
    SAVED = "saved"  # a memory file or saved memory of another tool
    PERSON = "person"
    AGENT = "agent"
    IMPORTED = "imported"


class Relation(StrEnum):
    """What a later statement does to an earlier one."""

    SAME = "same"
    REPLACES = "replaces"
    CONTRADICTS = "contradicts"
    EXTENDS = "extends"
    SUPPORTS = "supports"
    UNRELATED = "unrelated"

    @property
    def is_decisive(self) -> bool:
        """Whether it can merge, close or dispute a memory."""
        return self in (Relation.SAME, Relation.REPLACES, Relation.CONTRADICTS)


class EdgeKind(StrEnum):
    RELATED = "related"
    SUPPORTS = "supports"
    CONTRADICTS = "contradicts"
    EXTENDS = "extends"
    PREREQUISITE = "prerequisite"
    SUPERSEDES = "supersedes"


class Ending(StrEnum):
    """Why a memory's window closed."""

    REPLACED = "replaced"
    OUTDATED = "outdated"  # the person said so, naming no successor
    FORGOTTEN = "forgotten"
    LAPSED = "lapsed"
    WITHDRAWN = "withdrawn"  # its line left the note that held it


@dataclass(frozen=True, slots=True)
class Statement:
    """Something said at one time. It never changes once stored."""

    id: str
    text: str
    kind: Kind
    signal: float  # how much it matters, 0 to 1
    said_at: datetime
    origin: Origin
    project: str | None = None  # id; a distilled statement follows its conversation instead
    sources: tuple[str, ...] = ()  # message ids
    lapses_at: datetime | None = None
    # Statements that arrived already reconciled share a lineage and are not judged against each other.
    lineage: str | None = None
    speaker: str | None = None
    conversation: str | None = None


@dataclass(frozen=True, slots=True)
class Standing:
    """A statement with what follows for it from its conversation and from the person's decisions."""

    statement: Statement
    project: str | None  # where it is shown
    scope: str | None  # the project within which it is true; None if general, or only grouped by likeness
    withdrawn_at: datetime | None = None


@dataclass(frozen=True, slots=True)
class Verdict:
    earlier: str
    later: str
    relation: Relation
    confidence: float
    similarity: float = 1  # of the two statements; given only where a verdict travels


class Memory(NamedTuple):
    """A statement with its restatements, the verdicts on them and the person's decisions folded in.

    Each start makes all of them, and a frozen dataclass takes several times as long to make.
    """

    id: str
    text: str
    kind: Kind
    signal: float
    origin: Origin
    project: str | None  # id
    valid_from: datetime
    last_said: datetime
    mentions: int
    sources: tuple[str, ...]
    valid_to: datetime | None = None  # in the future for a memory that is yet to lapse
    ending: Ending | None = None
    superseded_by: str | None = None
    pinned: bool = False
    speaker: str | None = None
    archived_at: datetime | None = None  # still true and still found, but left out of the briefing

    def is_current(self, moment: datetime) -> bool:
        return self.valid_from <= moment and (self.valid_to is None or moment < self.valid_to)


@dataclass(frozen=True, slots=True)
class Edge:
    start: str
    end: str
    kind: EdgeKind
    weight: float = 1.0


@dataclass(frozen=True, slots=True)
class Dispute:
    """A later memory may have replaced an earlier one. Both stand until the person decides."""

    earlier: str
    later: str
    confidence: float


@dataclass(frozen=True, slots=True)
class Folded:
    memories: list[Memory]
    membership: dict[str, str]  # statement to memory
    disputes: list[Dispute]

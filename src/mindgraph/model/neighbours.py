"""The search for each statement's nearest earlier statements: what goes in and what comes out."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Point:
    id: str
    said_at: int  # microseconds
    scope: str | None
    voice: str | None
    lineage: str | None
    threshold: float
    linked: bool


@dataclass(frozen=True, slots=True)
class Neighbour:
    id: str
    similarity: float
    needs_verdict: bool


@dataclass(frozen=True, slots=True)
class Neighbourhood:
    neighbours: list[Neighbour]
    threshold: float  # an earlier statement that is less similar than this would change nothing

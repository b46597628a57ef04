"""Projects, and how a conversation came to be in one."""

from dataclasses import dataclass
from enum import StrEnum


class Placement(StrEnum):
    STATED = "stated"  # by its source
    NAMED = "named"  # it names the project
    SIMILAR = "similar"  # by likeness alone: a grouping, which does not limit where its memories are true


@dataclass(frozen=True, slots=True)
class Project:
    id: str
    name: str
    inferred: bool = False  # a cluster that MindGraph found and named

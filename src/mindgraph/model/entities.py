"""The people, projects, tools, places and pieces of work that texts name."""

from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum, StrEnum


class EntityKind(StrEnum):
    PERSON = "person"
    PROJECT = "project"
    TOOL = "tool"
    PLACE = "place"
    WORK = "work"
    OTHER = "other"  # a name whose kind nothing shows: a firm, a product, a pet


class Evidence(IntEnum):
    """How far one mention shows that there is such an entity."""

    NONE = 0  # it counts only for an entity that other mentions establish
    FAINT = 1
    LIKELY = 2
    SURE = 3


@dataclass(frozen=True, slots=True)
class Form:
    """One way of writing a name, with what the words around it showed."""

    text: str
    key: str  # the same for all spellings that need no other text to be joined
    kind: EntityKind | None
    evidence: Evidence
    closes: bool = False  # "moved off Heroku", "finished the audit"


@dataclass(frozen=True, slots=True)
class Entity:
    id: str
    name: str
    kind: EntityKind
    aliases: tuple[str, ...] = ()


class Zone(StrEnum):
    FOCUS = "focus"
    NEARBY = "nearby"
    BACKGROUND = "background"


class Mark(StrEnum):
    PINNED = "pinned"
    MUTED = "muted"


@dataclass(frozen=True, slots=True)
class Topic:
    entity: Entity
    zone: Zone
    weight: float  # 0 to 1
    last_touched: datetime
    days: int  # on which it came up lately
    pinned: bool
    is_closed: bool  # it was last spoken of as finished or given up
    links: dict[str, float]  # to other topics by id, the strongest first, 0 to 1

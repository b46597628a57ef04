"""The checks on each type of record.

A record with a `home` is exact: it holds a row as the store keeps it, with its project's id. One without is
a conclusion, as another tool or a person would write it, and names its project.
"""

from typing import Annotated, Any

from pydantic import AfterValidator, Field, StringConstraints, ValidationError

from mindgraph.engine.agents.memory_files import checked_path
from mindgraph.engine.archive.fields import Filled, Line, Time, checked_time
from mindgraph.engine.records import Json
from mindgraph.model.decisions import Action
from mindgraph.model.entities import Mark
from mindgraph.model.errors import InvalidInputError
from mindgraph.model.ledger import Result
from mindgraph.model.memories import EdgeKind, Ending, Kind, Origin, Relation
from mindgraph.model.projects import Placement
from mindgraph.sources.redaction import redact

_WORDED_ACTIONS = (Action.EDIT, Action.REWORD, Action.RENAME)

_Words = Annotated[str, AfterValidator(redact)]
_FilledWords = Annotated[Filled, AfterValidator(redact)]
_Hash = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{16}$")]
_Count = Annotated[int, Field(ge=0, lt=2**30)]
_Share = Annotated[float, Field(ge=0, le=1)]


class PlacedLine(Line):
    project: _Words = ""  # the present name
    home: str | None = None  # the id of the project that it was given, before any move or merge
    is_exact: bool = False


class ProjectLine(Line):
    id: _Hash
    name: _FilledWords
    created_at: Time
    inferred: bool = False
    revision: _Count = 0
    aliases: frozenset[str] = frozenset()


class PurgeLine(Line):
    id: Filled
    at: Time
    marks: frozenset[_Hash]


class ConversationLine(PlacedLine):
    id: Filled
    source: Filled
    title: _Words | None = None
    placement: Placement | None = None
    complete_at: Time | None = None
    parent: str | None = None
    title_revision: _Count = 0
    place_revision: _Count = 0


class MessageLine(Line):
    id: Filled
    conversation: Filled
    role: Filled
    text: _Words
    at: Time
    position: _Count
    speaker: str | None = None
    kind: Kind | None = None
    distilled: bool = False
    exempt: bool = False
    withdrawn_at: Time | None = None
    revision: _Count = 0


class MemoryLine(PlacedLine):
    id: Filled
    text: _FilledWords
    valid_from: Time
    kind: Kind = Kind.FACT
    sources: tuple[str, ...] = ()
    signal: _Share = 0.6
    # The statement's own, where edits and restatements have made the memory's differ:
    original_text: _Words | None = None
    original_sources: tuple[str, ...] | None = None
    original_signal: _Share | None = None
    valid_to: Time | None = None
    superseded_by: str | None = None
    ending: Ending | None = None
    lapses_at: Time | None = None
    conversation: str | None = None
    origin: Origin = Origin.IMPORTED
    speaker: str | None = None
    lineage: str | None = None
    of: str | None = None  # a restatement's memory

    def model_post_init(self, _: Any) -> None:
        if self.original_sources is not None:
            self.sources = self.original_sources
        if self.original_signal is not None:
            self.signal = self.original_signal


class VerdictLine(Line):
    earlier: str
    later: str
    relation: Relation
    confidence: _Share
    similarity: float = Field(1, ge=-2, le=2)


class DecisionLine(Line):
    id: str
    step: str
    at: Time
    action: Action
    target: str
    other: str | None = None
    value: _Words | None = None
    is_reversal: bool = False

    def model_post_init(self, _: Any) -> None:
        if self.value and self.action not in _WORDED_ACTIONS:
            checked_time(self.value)


class EdgeLine(Line):
    start: str = Field(alias="from")
    end: str = Field(alias="to")
    kind: EdgeKind
    derived: bool = False  # it follows from the other records


class HandoffLine(PlacedLine):
    id: Filled
    at: Time
    active_work: _FilledWords
    key_decisions: tuple[_Words, ...] = ()
    open_questions: tuple[_Words, ...] = ()
    next_actions: tuple[_Words, ...] = ()
    operator_state: _Words = ""
    terminal: str | None = None
    started_at: Time | None = None
    automatic: bool = False
    conversation: str | None = None
    replaces: str | None = None


class EntryLine(PlacedLine):
    id: Filled
    at: Time
    result: Result
    lesson: _FilledWords
    pattern: _Words = ""
    message: str | None = None
    conversation: str | None = None


def _plain_path(path: str) -> str:
    try:
        return checked_path(path)
    except InvalidInputError:
        raise ValueError("it is no plain path in /memories") from None


class FileLine(Line):
    path: Annotated[str, AfterValidator(_plain_path)]
    text: str | None = None  # word for word, as the memory tool keeps it
    note: Filled
    request: Filled
    revision: _Count = 0


class TopicLine(Line):
    id: _Hash
    mark: Mark | None = None
    revision: _Count = 0


class DreamLine(Line):
    id: Filled
    at: Time
    automatic: bool = False


_LINES: dict[str, type[Line]] = {
    "project": ProjectLine,
    "decision": DecisionLine,
    "purge": PurgeLine,
    "conversation": ConversationLine,
    "message": MessageLine,
    "memory": MemoryLine,
    "restatement": MemoryLine,
    "verdict": VerdictLine,
    "link": EdgeLine,
    "edge": EdgeLine,
    "handoff": HandoffLine,
    "entry": EntryLine,
    "file": FileLine,
    "topic": TopicLine,
    "dream": DreamLine,
}


def checked_line(record_type: str, fields: Json) -> Line | None:
    """None for a type that holds nothing to store. The error's message follows on from "line 3"."""
    if record_type not in _LINES:
        return None
    given = {name: value for name, value in fields.items() if value is not None}
    try:
        return _LINES[record_type].model_validate(given | {"is_exact": "home" in fields})
    except ValidationError as error:
        first = error.errors()[0]
        name = ".".join(map(str, first["loc"])) or record_type
        raise InvalidInputError(
            f'has no usable "{name}": {first["msg"].removeprefix("Value error, ")}'
        ) from None

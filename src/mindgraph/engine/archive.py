"""The records of MindGraph's own format that are not conversations: checking them and storing them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from pydantic import Field, ValidationError

from mindgraph.distill.projects import ensure_named, find_project
from mindgraph.engine.archive_fields import Filled, Line, Time, checked_time
from mindgraph.engine.archive_lessons import EntryLine, HandoffLine, store_lessons
from mindgraph.engine.change import Change
from mindgraph.model.chunks import chunks
from mindgraph.model.decisions import Action, Decision
from mindgraph.model.errors import InvalidInputError
from mindgraph.model.ids import content_id
from mindgraph.model.memories import Edge, EdgeKind, Ending, Kind, Origin, Relation, Statement, Verdict
from mindgraph.model.times import format_time
from mindgraph.sources.findings import Record
from mindgraph.sources.redaction import redact

# The others are about projects, whose outcome the records carry by name.
PORTABLE_ACTIONS = frozenset(Action) - {Action.MOVE, Action.RENAME, Action.MERGE}


class _MemoryLine(Line):
    id: Filled
    text: Filled
    valid_from: Time
    original_text: str | None = None
    kind: Kind = Kind.FACT
    project: str = ""
    valid_to: Time | None = None
    superseded_by: str | None = None
    ending: Ending | None = None
    lapses_at: Time | None = None
    sources: tuple[str, ...] = ()
    conversation: str | None = None
    signal: float = Field(0.6, ge=0, le=1)
    origin: Origin = Origin.IMPORTED
    speaker: str | None = None


class _VerdictLine(Line):
    earlier: str
    later: str
    relation: Relation
    confidence: float = Field(ge=0, le=1)


class _DecisionLine(Line):
    id: str
    step: str
    at: Time
    action: Action
    target: str
    other: str | None = None
    value: str | None = None
    is_reversal: bool = False
    project: str | None = None  # the target's name, if that is a project

    def model_post_init(self, _: Any) -> None:
        if self.value and self.action not in (Action.EDIT, Action.REWORD):
            checked_time(self.value)


class _EdgeLine(Line):
    start: str = Field(alias="from")
    end: str = Field(alias="to")
    kind: EdgeKind


_LINES: dict[str, type[Line]] = {
    "memory": _MemoryLine,
    "restatement": _MemoryLine,
    "verdict": _VerdictLine,
    "decision": _DecisionLine,
    "edge": _EdgeLine,
    "handoff": HandoffLine,
    "entry": EntryLine,
}


class Archive:
    """The records of one import. A file's memories are conclusions, not judged against each other."""

    def __init__(self, import_id: str | None) -> None:
        self._import_id = import_id
        self._lineages: dict[str, str] = {}  # by file
        self._waiting: list[tuple[Line, str]] = []
        self._ended: dict[str, _MemoryLine] = {}
        self._superseded: list[_EdgeLine] = []

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    def accept(self, record: Record) -> bool:
        """False for a type that this version does not know. Raises InvalidInputError for a bad record."""
        if record.type not in _LINES:
            return record.type == "directive"  # it follows from its entries
        path, _, number = record.where.rpartition(":")
        try:
            line = _LINES[record.type].model_validate(
                {k: v for k, v in record.fields.items() if v is not None}
            )
        except ValidationError as error:
            first = error.errors()[0]
            name = ".".join(map(str, first["loc"])) or record.type
            cause = first["msg"].removeprefix("Value error, ")
            raise InvalidInputError(f'line {number} has no usable "{name}": {cause}') from None
        if isinstance(line, _MemoryLine):
            self._lineages.setdefault(path, content_id("lineage", line.id))
        self._waiting.append((line, path))
        return True

    def store(self, change: Change) -> None:
        waiting, self._waiting = self._waiting, []
        lines = [line for line, _ in waiting]
        self._store_memories(
            change, [(line, path) for line, path in waiting if isinstance(line, _MemoryLine)]
        )
        change.decide(
            [
                _decision(change, line)
                for line in lines
                if isinstance(line, _DecisionLine) and line.action in PORTABLE_ACTIONS
            ]
        )
        store_lessons(change, lines, self._import_id)
        edges = [line for line in lines if isinstance(line, _EdgeLine)]
        self._superseded += [edge for edge in edges if edge.kind is EdgeKind.SUPERSEDES]
        change.adopt([Verdict(**dict(line)) for line in lines if isinstance(line, _VerdictLine)])
        change.link([Edge(e.start, e.end, e.kind) for e in edges if e.kind is not EdgeKind.SUPERSEDES])

    def _store_memories(self, change: Change, lines: Sequence[tuple[_MemoryLine, str]]) -> None:
        if not lines:
            return
        store = change.store
        project_of = cache(lambda name: ensure_named(store, redact(name)) if name.strip() else None)
        known_as = cache(lambda name: (find_project(store, name) or name) if name.strip() else None)
        cited = store.messages.get(
            {line.sources[0] for line, _ in lines if line.sources and not line.conversation}
        )
        chats = {
            line.id: line.conversation
            or next((cited[s].message.conversation for s in line.sources if s in cited), None)
            for line, _ in lines
        }
        conversations = store.conversations.get(set(filter(None, chats.values())))
        statements = []
        for line, path in lines:
            conversation = conversations.get(chats[line.id] or "")
            # A memory in its conversation's project goes on following that conversation.
            follows = conversation and conversation.project == known_as(line.project)
            statement = Statement(
                id=line.id,
                text=redact(line.original_text or line.text),
                kind=line.kind,
                signal=line.signal,
                said_at=line.valid_from,
                origin=line.origin,
                project=None if follows else project_of(line.project),
                sources=line.sources,
                lapses_at=line.lapses_at,
                lineage=self._lineages[path],
                speaker=line.speaker,
                conversation=conversation.id if conversation and (follows or line.project.strip()) else None,
            )
            statements.append(statement)
            if line.valid_to or line.superseded_by:
                self._ended[line.id] = line
        added = change.add_statements(statements, self._import_id)
        store.messages.allow_distilling([m for s in added if s.origin is Origin.DISTILLED for m in s.sources])

    def close_windows(self, change: Change) -> None:
        """Last of all: a window that no verdict or decision in the file explains is closed as it is given."""
        store = change.store
        successors = {edge.end: edge.start for edge in self._superseded}
        successors |= {key: line.superseded_by for key, line in self._ended.items() if line.superseded_by}
        unknown = store.statements.absent(list(successors.values()))
        for some in chunks(sorted({*successors, *self._ended}), 5_000):
            decisions = []
            for memory in store.memories.get(store.statements.from_import(some, self._import_id)).values():
                line, successor = self._ended.get(memory.id), successors.get(memory.id)
                at = line.valid_to if line else None
                ends_before_lapse = memory.ending is Ending.LAPSED and (successor or at != memory.valid_to)
                if memory.valid_to and not ends_before_lapse:
                    continue
                if line and line.ending is Ending.FORGOTTEN:
                    action, successor = Action.FORGET, None
                elif successor and successor not in unknown:
                    action = Action.REPLACE
                else:
                    action, successor = Action.OUTDATE, None
                if at or successor:
                    key, value = (
                        content_id("decision", memory.id, action, successor),
                        format_time(at) if at else None,
                    )
                    decisions.append(
                        Decision(key, key, at or memory.valid_from, action, memory.id, successor, value)
                    )
            change.decide(decisions)


def _decision(change: Change, line: _DecisionLine) -> Decision:
    decision = Decision(**line.model_dump(exclude={"project"}))
    target = ensure_named(change.store, redact(line.project)) if line.project else line.target
    return replace(decision, target=target, value=line.value and redact(line.value))

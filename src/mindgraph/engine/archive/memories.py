"""Stores the records of memories as statements."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache

from mindgraph.distill.projects import ensure_named, find_project
from mindgraph.engine.archive.lines import MemoryLine
from mindgraph.engine.change import Change
from mindgraph.model.chunks import chunks
from mindgraph.model.decisions import Action, Decision
from mindgraph.model.ids import content_id
from mindgraph.model.memories import Ending, Origin, Statement
from mindgraph.model.times import format_time, to_micros
from mindgraph.store.merging import StatementRows
from mindgraph.store.syncing import Checked


def merge_statements(change: Change, lines: Sequence[MemoryLine], import_id: str | None) -> None:
    """For exact records."""
    if not lines:
        return
    store = change.store
    given = {statement.id: statement for statement in sorted(map(_statement, lines), key=_precedence)}
    stored = store.statements.get(given)
    added = change.add_statements(list(given.values()), import_id)
    # Drawing them again here could only give the same or, on another processor, nearly the same.
    store.messages.claim_for_distilling([m for s in added if s.origin is Origin.DISTILLED for m in s.sources])
    better = [
        given[key] for key, own in stored.items() if _precedence(given[key]) > _precedence(own.statement)
    ]
    if better:
        store.table(StatementRows).rewrite(better)
        store.table(Checked).uncheck("memory", [statement.id for statement in better])
        store.statement_vectors.discard([statement.id for statement in better])
        change.unsettled.update(statement.id for statement in better)
        change.neighbours_changed = change.projects_changed = True
    merges = store.projects.merges()
    change.projects_changed |= any(s.project and merges.get(s.project) != s.project for s in added) or any(
        decision.action is Action.MOVE for decision in store.decisions.about([s.id for s in added])
    )


def _statement(line: MemoryLine) -> Statement:
    return Statement(
        id=line.id,
        text=line.original_text or line.text,
        kind=line.kind,
        signal=line.signal,
        said_at=line.valid_from,
        origin=line.origin,
        project=line.home,
        sources=line.sources,
        lapses_at=line.lapses_at,
        lineage=line.lineage,
        speaker=line.speaker,
        conversation=line.conversation,
    )


def _precedence(s: Statement) -> tuple[object, ...]:
    """Any fixed order would do: two machines may draw one statement a little differently."""
    rest = (s.kind, s.origin, s.project, s.conversation, s.lineage, s.speaker, s.lapses_at)
    return -to_micros(s.said_at), len(s.text), s.text, s.signal, s.sources, [str(each or "") for each in rest]


def add_conclusions(change: Change, lines: Sequence[MemoryLine], import_id: str | None) -> None:
    """For records that are not exact. One in its conversation's project follows that conversation."""
    if not lines:
        return
    store = change.store
    project_of = cache(lambda name: ensure_named(store, name) if name.strip() else None)
    known_as = cache(lambda name: (find_project(store, name) or name) if name.strip() else None)
    cited = store.messages.get({line.sources[0] for line in lines if line.sources and not line.conversation})
    chats = {
        line.id: line.conversation
        or next((cited[s].message.conversation for s in line.sources if s in cited), None)
        for line in lines
    }
    conversations = store.conversations.get(set(filter(None, chats.values())))
    statements = []
    for line in lines:
        conversation = conversations.get(chats[line.id] or "")
        follows = conversation and conversation.project == known_as(line.project)
        statements.append(
            replace(
                _statement(line),
                project=None if follows else project_of(line.project),
                conversation=conversation.id if conversation and (follows or line.project.strip()) else None,
            )
        )
    added = change.add_statements(statements, import_id)
    store.messages.allow_distilling([m for s in added if s.origin is Origin.DISTILLED for m in s.sources])


def close_windows(
    change: Change,
    ended: Mapping[str, MemoryLine],
    superseded: Mapping[str, str],
    import_id: str | None,
    *,
    has_reasons: bool,
) -> None:
    """A window that no verdict or decision explains is closed as it is given.

    An exact record's is explained, unless the memory that holds or replaced it is not here.
    """
    store = change.store
    successors = {
        **superseded,
        **{key: line.superseded_by for key, line in ended.items() if line.superseded_by},
    }
    unknown = store.statements.absent(
        {*successors.values(), *(line.of for line in ended.values() if line.of)}
    )
    explained = {
        key
        for key, line in ended.items()
        if has_reasons and line.is_exact and unknown.isdisjoint((line.superseded_by, line.of))
    }
    for some in chunks(sorted({*successors, *ended} - explained), 5_000):
        decisions = []
        for memory in store.memories.get(store.statements.from_import(some, import_id)).values():
            line, successor = ended.get(memory.id), successors.get(memory.id)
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
        change.adopt_decisions(decisions)

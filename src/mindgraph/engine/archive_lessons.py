"""The handoffs and ledger entries of MindGraph's own format. Directives follow from the entries."""

from collections.abc import Sequence
from functools import cache

from mindgraph.distill.projects import ensure_named
from mindgraph.engine.archive_fields import Filled, Line, Time
from mindgraph.engine.change import Change
from mindgraph.model.handoffs import Handoff
from mindgraph.model.ledger import Entry, Result
from mindgraph.sources.redaction import redact
from mindgraph.store.handoffs import Handoffs


class HandoffLine(Line):
    id: Filled
    at: Time
    active_work: Filled
    project: str = ""
    key_decisions: tuple[str, ...] = ()
    open_questions: tuple[str, ...] = ()
    next_actions: tuple[str, ...] = ()
    operator_state: str = ""
    terminal: str | None = None
    started_at: Time | None = None
    automatic: bool = False
    conversation: str | None = None
    replaces: str | None = None


class EntryLine(Line):
    id: Filled
    at: Time
    result: Result
    lesson: Filled
    pattern: str = ""
    project: str = ""
    message: str | None = None
    conversation: str | None = None


def store_lessons(change: Change, lines: Sequence[Line], import_id: str | None) -> None:
    store = change.store
    project_of = cache(lambda name: ensure_named(store, redact(name)) if name.strip() else None)
    handoffs = [_handoff(line, project_of(line.project)) for line in lines if isinstance(line, HandoffLine)]
    store.table(Handoffs).put(handoffs, import_id)
    change.lessons_changed |= bool(handoffs)

    entries = [line for line in lines if isinstance(line, EntryLine)]
    chats = {line.conversation for line in entries if line.conversation}
    followed = chats - store.conversations.absent(chats)  # a correction is wherever its conversation is
    change.add_entries(
        [
            _entry(line, None if line.conversation in followed else project_of(line.project))
            for line in entries
        ],
        import_id,
    )


def _handoff(line: HandoffLine, project: str | None) -> Handoff:
    return Handoff(
        id=line.id,
        at=line.at,
        active_work=redact(line.active_work),
        project=project,
        key_decisions=tuple(map(redact, line.key_decisions)),
        open_questions=tuple(map(redact, line.open_questions)),
        next_actions=tuple(map(redact, line.next_actions)),
        operator_state=redact(line.operator_state) or None,
        terminal=line.terminal,
        started_at=line.started_at,
        automatic=line.automatic,
        conversation=line.conversation,
        replaces=line.replaces,
    )


def _entry(line: EntryLine, project: str | None) -> Entry:
    lesson, pattern = redact(line.lesson), redact(line.pattern) or None
    return Entry(line.id, line.at, line.result, lesson, pattern, project, line.message, line.conversation)

"""Storing a handoff."""

from collections.abc import Sequence
from datetime import UTC, datetime

from mindgraph.engine.change import Change
from mindgraph.model.handoffs import Handoff
from mindgraph.model.ids import content_id
from mindgraph.sources.redaction import redact
from mindgraph.sources.text import valid_unicode, without_injected
from mindgraph.store.handoffs import Handoffs


def keep_handoff(
    change: Change,
    *,
    at: datetime,
    project: str | None,
    active_work: str,
    key_decisions: Sequence[str] = (),
    open_questions: Sequence[str] = (),
    next_actions: Sequence[str] = (),
    operator_state: str | None = None,
    terminal: str | None = None,
    automatic: bool = False,
    conversation: str | None = None,
    replaces: str | None = None,
) -> Handoff:
    """Redact and store it. `project`, `conversation` and `replaces` are ids; `terminal` is any key.

    The automatic handoff of a terminal is rewritten in place through the day, so only each day's last
    is kept, and one that arrives late never overwrites a newer. It does not replace one written on purpose.
    """
    handoffs = change.store.table(Handoffs)
    terminal = terminal and handoffs.terminal_hash(terminal)
    work, lists = storable(active_work), (key_decisions, open_questions, next_actions)
    decisions, questions, actions = (tuple(filter(None, map(storable, items))) for items in lists)
    if terminal and automatic:
        key = content_id("handoff", terminal, at.astimezone(UTC).date().isoformat())
    else:
        key = content_id("handoff", terminal, project, at.isoformat(), work, *decisions, *questions, *actions)
    handoff = Handoff(
        id=key,
        at=at,
        active_work=work,
        project=project,
        key_decisions=decisions,
        open_questions=questions,
        next_actions=actions,
        operator_state=storable(operator_state or "") or None,
        terminal=terminal or None,
        started_at=min(handoffs.first_written(terminal) or at, at) if terminal else None,
        automatic=automatic,
        conversation=conversation,
        replaces=replaces,
    )
    handoffs.put([handoff])
    change.lessons_changed = True
    return handoff


def storable(text: str) -> str:
    return redact(without_injected(valid_unicode(text))).strip()

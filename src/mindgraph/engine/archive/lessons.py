"""Stores the records of handoffs and ledger entries. Directives follow from the entries."""

from collections.abc import Sequence
from functools import cache

from mindgraph.distill.projects import ensure_named
from mindgraph.engine.archive.lines import EntryLine, HandoffLine, PlacedLine
from mindgraph.engine.change import Change
from mindgraph.model.handoffs import Handoff
from mindgraph.model.ledger import Entry
from mindgraph.store.handoffs import Handoffs


def merge_lessons(
    change: Change, handoffs: Sequence[HandoffLine], entries: Sequence[EntryLine], import_id: str | None
) -> None:
    store = change.store
    named = cache(lambda name: ensure_named(store, name) if name.strip() else None)

    def home_of(line: PlacedLine, *, follows: bool = False) -> str | None:
        return line.home if line.is_exact else None if follows else named(line.project)

    store.table(Handoffs).put([_handoff(line, home_of(line)) for line in handoffs], import_id)
    change.lessons_changed |= bool(handoffs)
    chats = {line.conversation for line in entries if line.conversation}
    followed = chats - store.conversations.absent(chats)  # a correction is wherever its conversation is
    change.add_entries(
        [_entry(line, home_of(line, follows=line.conversation in followed)) for line in entries], import_id
    )


def _handoff(line: HandoffLine, home: str | None) -> Handoff:
    fields = line.model_dump(exclude={"home", "is_exact"})
    fields.update(project=home, operator_state=line.operator_state or None)
    return Handoff(**fields)


def _entry(line: EntryLine, home: str | None) -> Entry:
    pattern = line.pattern or None
    return Entry(line.id, line.at, line.result, line.lesson, pattern, home, line.message, line.conversation)

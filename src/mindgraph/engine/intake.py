"""The way in for conversations, whatever brought them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from mindgraph.distill.projects import ensure_project
from mindgraph.distill.statements import from_saved
from mindgraph.distill.workspaces import Workspace
from mindgraph.engine.change import Change
from mindgraph.engine.purging.barrier import Barrier
from mindgraph.model.conversations import Conversation, ProjectHint, Role
from mindgraph.model.projects import Placement
from mindgraph.sources.redaction import redact
from mindgraph.store import Store
from mindgraph.store.conversations import StoredConversation
from mindgraph.store.purges import Purges


@dataclass(frozen=True, slots=True)
class Arrival:
    """A conversation that is ready to be stored. The slow part is done before the writer is asked."""

    conversation: Conversation
    workspace: Workspace | None

    @classmethod
    def redacted(cls, conversation: Conversation, workspace: Workspace | None = None) -> "Arrival":
        title, hint = conversation.title, conversation.project
        messages = [
            message if (text := redact(message.text)) == message.text else replace(message, text=text)
            for message in conversation.messages
        ]
        if hint and hint.name:
            hint = replace(hint, name=redact(hint.name))
        return cls(
            replace(conversation, title=title and redact(title), project=hint, messages=messages), workspace
        )


def take_in(change: Change, arrivals: Sequence[Arrival], import_id: str | None) -> None:
    """Store what is new in them. Meeting the same again changes nothing."""
    arrivals = _unpurged(change.store, arrivals)
    messages = [message for arrival in arrivals for message in arrival.conversation.messages]
    unseen = change.store.messages.absent([message.id for message in messages])
    stored = change.store.conversations.get({arrival.conversation.id for arrival in arrivals})
    _merge_conversations(change, arrivals, stored, unseen, import_id)
    added = change.add_messages([message for message in messages if message.id in unseen], import_id)
    change.add_statements([from_saved(m) for m in added if m.role == Role.SAVED and not m.distilled])
    latest = {key: known.complete_at for key, known in stored.items()}
    for document in (arrival.conversation for arrival in arrivals if arrival.conversation.complete_at):
        if document.id in latest:
            _withdraw_missing(change, document, latest[document.id], unseen)
        latest[document.id] = _later(latest.get(document.id), document.complete_at)


def _unpurged(store: Store, arrivals: Sequence[Arrival]) -> Sequence[Arrival]:
    if not store.table(Purges).count():
        return arrivals
    barrier = Barrier(store, [(arrival.conversation, arrival.workspace) for arrival in arrivals])
    pieces = ((barrier.admit(a.conversation, a.workspace), a.workspace) for a in arrivals)
    return [Arrival(piece, workspace) for piece, workspace in pieces if piece]


def _merge_conversations(
    change: Change,
    arrivals: Sequence[Arrival],
    stored: Mapping[str, StoredConversation],
    unseen: set[str],
    import_id: str | None,
) -> None:
    merged = dict(stored)
    homes: dict[ProjectHint, str | None] = {}
    for arrival in arrivals:
        piece, hint = arrival.conversation, arrival.conversation.project
        known = merged.get(piece.id)
        is_new = any(message.id in unseen for message in piece.messages)
        # A resumed transcript that repeats another's messages is no conversation yet.
        if known is None and not is_new and piece.source != "mindgraph" and (piece.messages or not hint):
            continue
        known = known or StoredConversation(piece.id, piece.source, None, import_id=import_id)
        if hint and known.placement is not Placement.STATED and not (hint.is_guess and known.placement):
            if hint not in homes:
                homes[hint] = ensure_project(change.store, hint, arrival.workspace)
            if home := homes[hint]:
                known = replace(
                    known, home=home, placement=Placement.SIMILAR if hint.is_guess else Placement.STATED
                )
                if piece.id in stored:
                    change.projects_changed = True
                else:
                    known = replace(known, project=home, scope=None if hint.is_guess else home)
        merged[piece.id] = replace(
            known,
            source=piece.source if known.source == "mindgraph" else known.source,
            # An older export, which brings nothing new, does not take a title back.
            title=(piece.title or known.title)
            if is_new or not piece.messages
            else (known.title or piece.title),
            complete_at=_later(known.complete_at, piece.complete_at),
        )
    change.store.conversations.put(
        [_revised(c, stored.get(key, c)) for key, c in merged.items() if c != stored.get(key)]
    )
    retitled = [key for key, known in stored.items() if known.title != merged[key].title]
    if retitled:
        change.changed_messages.update(change.store.messages.ids_in(retitled))


def _revised(new: StoredConversation, old: StoredConversation) -> StoredConversation:
    return replace(
        new,
        title_revision=old.title_revision + (new.title != old.title),
        place_revision=old.place_revision + (new.home != old.home),
    )


def _withdraw_missing(
    change: Change, document: Conversation, latest: datetime | None, unseen: set[str]
) -> None:
    """A line that the newest version of a document lacks is withdrawn, whichever version came first."""
    messages = change.store.messages
    present = {message.id for message in document.messages}
    withdrawals = messages.withdrawals(document.id)
    at = _later(latest, document.complete_at)
    if at != document.complete_at:
        gone, back = present & unseen, set[str]()
    else:
        gone = {key for key, withdrawn in withdrawals.items() if key not in present and not withdrawn}
        back = {key for key, withdrawn in withdrawals.items() if key in present and withdrawn}
    messages.withdraw(gone, at)
    messages.withdraw(back, None)
    change.changed_messages |= gone | back
    change.unsettled.update(change.store.statements.citing(gone | back))


def _later(a: datetime | None, b: datetime | None) -> datetime | None:
    return max(filter(None, (a, b)), default=None)

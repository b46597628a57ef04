"""Keeps what was purged from being stored again. It is asked inside the write that would store it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime

from mindgraph.distill.projects import name_alias
from mindgraph.distill.workspaces import Workspace
from mindgraph.engine.purging.phrases import dated_phrase, phrase_of, phrases_in
from mindgraph.model.conversations import Conversation, Message, ProjectHint, Role
from mindgraph.model.ids import content_id
from mindgraph.model.memories import Statement
from mindgraph.model.purges import Marked, Purge, mark
from mindgraph.store import Store
from mindgraph.store.purges import Purges

_WRITTEN = (Role.NOTE, Role.SAVED)  # dated by their file, so that saving it makes an old line look new


def was_purged(times: Mapping[str, datetime], keys: Iterable[str | None], said_at: datetime) -> bool:
    """Whether one of the keys was purged after that was said. To say a thing again is to say a new thing."""
    return any(said_at <= times[key] for key in keys if key and key in times)


class Barrier:
    """For one batch of conversations. What is stored already passes."""

    def __init__(self, store: Store, pieces: Sequence[tuple[Conversation, Workspace | None]]) -> None:
        unseen = store.messages.absent([message.id for piece, _ in pieces for message in piece.messages])
        purges, chats = store.table(Purges), [piece.id for piece, _ in pieces]
        new = [message for piece, _ in pieces for message in piece.messages if message.id in unseen]
        self._unseen = unseen
        self._conversations = purges.marked(Marked.CONVERSATION, chats)
        self._cut = purges.marked(Marked.CUT, chats)
        self._untitled = purges.marked(Marked.TITLE, chats)
        self._projects = purges.marked(
            Marked.PROJECT, (alias for piece, place in pieces for alias in _aliases(piece.project, place))
        )
        self._messages = purges.marked(Marked.MESSAGE, unseen)
        self._spared = purges.marked(Marked.SPARED, unseen)
        self._phrases_of = {m.id: _phrases(m) for m in new if m.id not in self._messages}
        self._phrases = purges.purged_phrases(p for some in self._phrases_of.values() for p in some)

    def admit(self, piece: Conversation, workspace: Workspace | None) -> Conversation | None:
        """What may be stored of it."""
        if piece.id in self._conversations:
            return None
        aliases, kept, follows_barred = _aliases(piece.project, workspace), [], False
        homes = [] if piece.project and piece.project.is_guess else aliases
        for message in piece.messages:
            is_reply = message.role == Role.ASSISTANT
            is_barred = message.id in self._unseen and (
                (is_reply and follows_barred) or self._bars(message, homes)
            )
            follows_barred = is_barred and not is_reply
            if not is_barred:
                kept.append(message)
        if piece.messages and not kept and piece.id not in self._cut:
            return None
        # An old chat must not bring the name of a purged project back.
        latest = max((message.at for message in kept), default=None)
        is_homeless = was_purged(self._projects, aliases, latest) if latest else self._is_marked(aliases)
        return replace(
            piece,
            messages=kept,
            title=None if piece.id in self._untitled or (piece.id in self._cut and not kept) else piece.title,
            project=None if is_homeless else piece.project,
        )

    def _is_marked(self, aliases: Sequence[str]) -> bool:
        return not self._projects.keys().isdisjoint(aliases)

    def _bars(self, message: Message, homes: Sequence[str]) -> bool:
        if message.id in self._messages:
            return True
        if message.id in self._spared:
            return False
        phrases = self._phrases_of[message.id]
        if message.role in _WRITTEN and message.conversation in self._cut:
            return not self._phrases.keys().isdisjoint(phrases)
        return was_purged(self._projects, homes, message.at) or was_purged(self._phrases, phrases, message.at)


def said_anew(store: Store, statement: Statement, at: datetime) -> Statement:
    """What is stored on purpose is wanted, even with the words and the date of something purged."""
    purges = store.table(Purges)
    if not purges.count():
        return statement
    while purges.marked(Marked.STATEMENT, [statement.id]):
        statement = replace(statement, id=content_id("memory", statement.id))
    aliases = [statement.project, *store.projects.aliases(statement.project)] if statement.project else []
    times = purges.marked(Marked.PROJECT, aliases)
    times |= purges.purged_phrases(filter(None, [phrase_of(statement.text)]))
    # Or an import of this profile's own export would take it for something old.
    exception = Purge(content_id("spared", statement.id), at, frozenset([mark(Marked.SPARED, statement.id)]))
    if was_purged(times, times, statement.said_at) and purges.absent([exception.id]):
        purges.add(exception, scrubbed=True)
    return statement


def _phrases(message: Message) -> list[str]:
    """Memories are not drawn from the assistant's turns, which are most of the text."""
    own = () if message.role == Role.ASSISTANT else phrases_in(message.text)
    return list(filter(None, (dated_phrase(message), *own)))


def _aliases(hint: ProjectHint | None, workspace: Workspace | None) -> list[str]:
    """A folder is not known by its name, since two clients may each have an `api`."""
    if workspace:
        return list(workspace.aliases)
    if hint is None:
        return []
    vendor = [f"vendor:{hint.vendor_id}"] if hint.vendor_id else []
    return vendor + ([name_alias(hint.name)] if hint.name else [])

"""Takes what has been purged out of a run of records."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import TypeVar

from mindgraph.engine.agents.memory_files import note_of
from mindgraph.engine.archive.admitting import admitted
from mindgraph.engine.archive.fields import Line
from mindgraph.engine.archive.lines import (
    ConversationLine,
    DecisionLine,
    EntryLine,
    FileLine,
    HandoffLine,
    MemoryLine,
    MessageLine,
    ProjectLine,
)
from mindgraph.engine.purging.barrier import Barrier
from mindgraph.model.conversations import Conversation, Message
from mindgraph.model.decisions import Action
from mindgraph.model.projects import Placement
from mindgraph.model.purges import Marked
from mindgraph.model.times import now
from mindgraph.store import Store
from mindgraph.store.purges import Purges

_L = TypeVar("_L", bound=Line)
_Said = MessageLine | MemoryLine | HandoffLine | EntryLine


@dataclass(frozen=True, slots=True)
class Sifted:
    kept: list[Line]
    # Conversations and projects that a purge touched and that nothing kept refers to. Later records may.
    set_aside: list[Line]


def only(kind: type[_L], lines: Sequence[Line]) -> list[_L]:
    return [line for line in lines if isinstance(line, kind)]


def sift(store: Store, lines: Sequence[Line], *, by_wording: bool) -> Sifted:
    """The lines that are kept are the very objects given. A title that was purged is taken out of its line.

    Only this profile knows the purged wordings, so sync, in which all must agree, does not go by them.
    """
    purges = store.table(Purges)
    if not (lines and purges.count()):
        return Sifted(list(lines), [])
    projects = _purged_projects(store, only(ProjectLine, lines))
    gone = {
        *map(id, _marked(store, lines, by_wording=by_wording)),
        *map(id, _marked_chats(purges, lines)),
        *map(id, _said_in(store, projects, lines)),
        *map(id, _reworded(store, only(MessageLine, lines)) if by_wording else ()),
    }
    lost = {line.id for line in lines if id(line) in gone and isinstance(line, _Said)}
    gone.update(id(line) for line in only(DecisionLine, lines) if lost & {line.target, line.other})
    left = [line for line in lines if id(line) not in gone]
    chats = only(ConversationLine, left)
    untitled = purges.marked(Marked.TITLE, (chat.id for chat in chats))
    for chat in chats:
        chat.title = None if chat.id in untitled else chat.title
    aside = _unneeded(store, projects, left)
    return Sifted(
        [line for line in left if id(line) not in aside], [line for line in left if id(line) in aside]
    )


def _marked(store: Store, lines: Sequence[Line], *, by_wording: bool) -> list[Line]:
    asked = [
        line
        for line in lines
        if not isinstance(line, ProjectLine | ConversationLine | MessageLine | FileLine)
    ]
    shown = asked if by_wording else [line.model_copy(update={"text": ""}) for line in asked]
    passed = set(map(id, admitted(store, shown)))
    return [line for line, copy in zip(asked, shown, strict=True) if id(copy) not in passed]


def _marked_chats(purges: Purges, lines: Sequence[Line]) -> list[Line]:
    """Each conversation, message or file that is purged, or lies in or holds something that is."""
    parts: list[tuple[Line, list[str | None], list[str]]] = []
    for line in lines:
        match line:
            case ConversationLine():
                parts.append((line, [line.id, line.parent], []))
            case MessageLine():
                parts.append((line, [line.conversation], [line.id]))
            case FileLine():
                note = note_of(line.note, line.path, line.text, now())
                parts.append((line, [note.id], [message.id for message in note.messages]))
    chats = set(purges.marked(Marked.CONVERSATION, (key for _, keys, _ in parts for key in keys)))
    chats |= {chat.id for chat in only(ConversationLine, lines) if chat.parent in chats}
    messages = set(purges.marked(Marked.MESSAGE, (key for *_, keys in parts for key in keys)))
    return [line for line, own, said in parts if not (chats.isdisjoint(own) and messages.isdisjoint(said))]


def _reworded(store: Store, lines: Sequence[MessageLine]) -> list[MessageLine]:
    """The messages that have a purged one's words under another id."""
    pieces = defaultdict(list)
    for line in lines:
        pieces[line.conversation].append(Message(line.id, line.conversation, line.role, line.text, line.at))
    chats = [Conversation(key, "", messages=messages) for key, messages in pieces.items()]
    barrier = Barrier(store, [(chat, None) for chat in chats])
    passed = {
        message.id for chat in chats if (kept := barrier.admit(chat, None)) for message in kept.messages
    }
    return [line for line in lines if line.id not in passed]


def _purged_projects(store: Store, lines: Sequence[ProjectLine]) -> dict[str, datetime]:
    """When each was last purged."""
    aliases = store.projects.own_aliases()  # a purge marks these and the ids
    for line in lines:
        aliases[line.id] |= line.aliases
    for key, own in aliases.items():
        own.add(key)
    times = store.table(Purges).marked(Marked.PROJECT, (alias for own in aliases.values() for alias in own))
    return {
        key: max(times[a] for a in marked) for key, own in aliases.items() if (marked := own & times.keys())
    }


def _said_in(store: Store, projects: dict[str, datetime], lines: Sequence[Line]) -> list[_Said]:
    """What another machine had stored in a project before it was purged. What was moved out of it is safe."""
    if not projects:
        return []
    said = [line for line in lines if isinstance(line, _Said)]
    ids = [line.id for line in said]
    moves = {move.target: move.other for move in store.decisions.of_actions([Action.MOVE])}
    stored = store.conversations.get({line.conversation for line in said if line.conversation})
    homes = {
        chat.id: chat.home
        for chats in (stored.values(), only(ConversationLine, lines))
        for chat in chats
        if chat.placement is Placement.STATED
    } | moves
    new = store.messages.absent(ids) & store.statements.absent(ids)
    new -= store.table(Purges).marked(Marked.SPARED, ids).keys()

    def is_purged(line: _Said) -> bool:
        own, around = getattr(line, "home", None), homes.get(line.conversation or "")
        home = moves.get(line.id, (around or own) if isinstance(line, HandoffLine) else (own or around))
        return (
            home in projects
            and (line.valid_from if isinstance(line, MemoryLine) else line.at) <= projects[home]
        )

    return [line for line in said if line.id in new and is_purged(line)]


def _unneeded(store: Store, projects: dict[str, datetime], lines: Sequence[Line]) -> set[int]:
    chats, said = only(ConversationLine, lines), [line for line in lines if isinstance(line, _Said)]
    touched = {*store.table(Purges).marked(Marked.CUT, (chat.id for chat in chats))}
    touched |= {chat.id for chat in chats if chat.home in projects}
    spent = store.conversations.absent(touched) - {line.conversation for line in said}
    old = {
        line.id
        for line in only(ProjectLine, lines)
        if line.id in projects and line.created_at <= projects[line.id]
    }
    moved = {move.target for move in store.decisions.of_actions([Action.MOVE])} if old else set()
    needed = {
        getattr(line, "home", None)
        for line in (*chats, *said)
        if line.id not in spent and line.id not in moved
    }
    spent |= store.projects.absent(old) - needed
    named: list[ConversationLine | ProjectLine] = [*chats, *only(ProjectLine, lines)]
    return {id(line) for line in named if line.id in spent} | {
        id(line)
        for line in only(DecisionLine, lines)
        if line.action is Action.RENAME and line.target in spent
    }

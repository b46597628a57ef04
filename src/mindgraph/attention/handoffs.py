"""Which handoffs are open. It is worked out from the handoffs alone, so it is right for any time."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import lru_cache

from mindgraph.model.handoffs import Handoff, HandoffState
from mindgraph.model.sight import Sight
from mindgraph.search.words import terms
from mindgraph.store import Store
from mindgraph.store.handoffs import Handoffs

LIFETIME = timedelta(days=21)
AUTOMATIC_LIFETIME = timedelta(days=7)

# Two that name no terminal and come this close together may well be from terminals side by side.
_SIDE_BY_SIDE = timedelta(minutes=30)
_SHARED_TERMS = 3
_PROGRESS = frozenset(
    terms("work continue resume finish start begin complete done still almost nearly halfway progress wip")
)
_LABEL = re.compile(r"\d+|(?<=\w )[A-HJ-Z]\b")  # ticket 12 is not ticket 13, nor plan A plan B
_HEADLINE_END = re.compile(r"[:;(\n]|[,.]\s|\s[-–—]\s")


@dataclass(frozen=True, slots=True)
class Fate:
    handoff: Handoff
    state: HandoffState
    replaced_by: str | None


def open_handoffs(store: Store, *, project: str | None, at: datetime, sight: Sight) -> list[Handoff]:
    """The newest first. With a project, its own and the general ones."""
    earliest = max(at, datetime.min.replace(tzinfo=UTC) + LIFETIME) - LIFETIME
    return [
        handoff
        for fate in fates(store.table(Handoffs).between(earliest, at), at)
        if fate.state is HandoffState.OPEN
        and is_visible(handoff := fate.handoff, sight)
        and (project is None or handoff.project in (project, None))
    ]


def is_visible(handoff: Handoff, sight: Sight) -> bool:
    return sight.allows(handoff.project, handoff.id, handoff.conversation)


def fates(handoffs: Sequence[Handoff], at: datetime) -> list[Fate]:
    """What has become of each by `at`. They come, and are returned, the newest first."""
    named = {handoff.replaces: handoff.id for handoff in handoffs if handoff.replaces}
    of_terminal: dict[tuple[str | None, bool], str] = {}
    with_term: dict[tuple[str | None, int], list[Handoff]] = defaultdict(list)
    found = []
    for handoff in handoffs:
        successor = named.get(handoff.id)
        work = _work(handoff.active_work)
        if handoff.terminal:
            # What was written on purpose is not pushed out by the automatic one of the next turn.
            successor = successor or of_terminal.get((handoff.terminal, False))
            successor = successor or of_terminal.get((handoff.terminal, handoff.automatic))
            of_terminal[handoff.terminal, handoff.automatic] = handoff.id
        if not successor:
            similar = {new.id: new for term in work.headline for new in with_term[handoff.project, term]}
            taken_up = [(new.at, new.id) for new in similar.values() if _takes_up(new, handoff)]
            successor = min(taken_up)[1] if taken_up else None
        for term in work.terms:
            with_term[handoff.project, term].append(handoff)
        found.append(Fate(handoff, _state(handoff, successor, at), successor))
    return found


def _state(handoff: Handoff, successor: str | None, at: datetime) -> HandoffState:
    if handoff.closed_at and handoff.closed_at <= at:
        return HandoffState.CLOSED
    if successor:
        return HandoffState.REPLACED
    lifetime = AUTOMATIC_LIFETIME if handoff.automatic else LIFETIME
    return HandoffState.LAPSED if at - handoff.at >= lifetime else HandoffState.OPEN


@dataclass(frozen=True, slots=True)
class _Work:
    terms: frozenset[int]
    headline: frozenset[int]  # the terms before any account of progress
    labels: frozenset[str]  # in the headline


@lru_cache(2048)
def _work(text: str) -> _Work:
    every = frozenset(terms(text)) - _PROGRESS
    headline = _HEADLINE_END.split(text, maxsplit=1)[0]
    if len(set(terms(headline)) - _PROGRESS) < _SHARED_TERMS:
        headline = text
    return _Work(every, frozenset(terms(headline)) - _PROGRESS, frozenset(_LABEL.findall(headline)))


def _takes_up(new: Handoff, old: Handoff) -> bool:
    """Whether `new` is plainly the same work, begun after `old` was left."""
    if (new.automatic and not old.automatic) or (new.started_at or new.at) <= old.at:
        return False
    a, b = _work(old.active_work), _work(new.active_work)
    if a.labels != b.labels:
        return False
    if a.terms == b.terms:
        return len(a.terms) > 1 or not old.automatic  # a bare "yes" names no work
    if new.at - old.at < _SIDE_BY_SIDE and not (new.terminal and old.terminal):
        return False
    shorter, longer = sorted((a.headline, b.headline), key=len)
    return shorter <= longer and len(shorter) >= max(_SHARED_TERMS, 0.6 * len(longer))

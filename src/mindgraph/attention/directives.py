"""A pattern seen three times is a directive. They are worked out on reading, from what the reader may see."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from mindgraph.attention.ledger_stance import overrules, stance
from mindgraph.model.decisions import Action, Decision
from mindgraph.model.ledger import Directive, Entry, Result
from mindgraph.model.sight import Sight
from mindgraph.store import Store
from mindgraph.store.ledger import Ledger

TIMES = 3


def active_directives(store: Store, *, project: str | None, at: datetime, sight: Sight) -> list[Directive]:
    """The most often seen first. With a project, its own and the general ones."""
    every = all_directives(store, project=project, at=at, sight=sight)
    return [directive for directive in every if not (directive.retired_at or directive.superseded_by)]


def all_directives(store: Store, *, project: str | None, at: datetime, sight: Sight) -> list[Directive]:
    """With those that were retired or superseded."""
    ledger = store.table(Ledger)
    patterns: dict[str, list[Entry]] = defaultdict(list)
    for entry in ledger.recurring(TIMES):
        patterns[entry.group or ""].append(entry)
    rulings: dict[str, list[Decision]] = defaultdict(list)
    for decision in ledger.rulings() if patterns else ():
        rulings[decision.target].append(decision)
    directives = []
    for key, entries in patterns.items():
        hidden = {entry.id for entry in entries if not is_visible(entry, sight)}
        seen = [entry for entry in entries if entry.id not in hidden and counts(entry, at)]
        if len(seen) >= TIMES and sight.allows(None, key) and (directive := _directive(key, seen, project)):
            decided = [d for target in (key, *(entry.id for entry in entries)) for d in rulings[target]]
            directives.append(_as_ruled(directive, decided, hidden | _foreign(seen, project), at))
    directives.sort(key=lambda d: (len(d.entries), d.last_seen, d.id), reverse=True)
    successors = _superseded(directives)
    return [replace(d, superseded_by=successors[d.id]) if d.id in successors else d for d in directives]


def is_visible(entry: Entry, sight: Sight) -> bool:
    return sight.allows(entry.project, entry.id, entry.message, entry.conversation)


def counts(entry: Entry, at: datetime) -> bool:
    return entry.at <= at and (entry.ended_at is None or at < entry.ended_at)


def _directive(key: str, seen: Sequence[Entry], project: str | None) -> Directive | None:
    places, is_general = {entry.scope for entry in seen}, _is_general(seen)
    if project and not is_general and project not in places:
        return None
    cited = [entry for entry in seen if project is None or entry.scope in (project, None)]
    cited = cited or _said_alike_in_several_projects(seen)
    if not cited:
        return None
    quoted = _most_typical(cited)
    projects = places - {None}
    wins = sum(entry.result is Result.WIN for entry in cited)
    return Directive(
        id=key,
        text=quoted.lesson,
        project=next(iter(projects)) if len(projects) == 1 and not is_general else None,
        entries=tuple(entry.id for entry in cited),
        wins=wins,
        mistakes=len(cited) - wins,
        since=seen[TIMES - 1].at,
        last_seen=cited[-1].at,
        quoted=quoted.id,
        pattern=next((entry.pattern for entry in cited if entry.pattern), None),
    )


def _is_general(entries: Sequence[Entry]) -> bool:
    places = Counter(entry.scope for entry in entries)
    return places[None] > 1 or len(places) >= TIMES


def _foreign(entries: Sequence[Entry], project: str | None) -> set[str]:
    """Of a pattern that is not general, the entries whose words belong to another project alone."""
    if project is None or _is_general(entries):
        return set()
    own = {stance(entry.lesson).terms for entry in entries if entry.scope in (project, None)}
    return {entry.id for entry in entries if stance(entry.lesson).terms not in own}


def _said_alike_in_several_projects(entries: Sequence[Entry]) -> list[Entry]:
    """Words that were used in one project alone may be that client's business."""
    places = defaultdict(set)
    for entry in entries:
        places[stance(entry.lesson).terms].add(entry.scope)
    return [entry for entry in entries if len(places[stance(entry.lesson).terms]) > 1]


def _most_typical(entries: Sequence[Entry]) -> Entry:
    """The one whose words the others share most, and of several such the latest. Instructions go first."""
    usage = Counter(term for entry in entries for term in stance(entry.lesson).terms)
    latest = {entry.lesson: entry for entry in entries}

    def merit(entry: Entry) -> tuple[bool, int, datetime, str]:
        own = stance(entry.lesson)
        return (
            not own.is_account,
            sum(2 * usage[term] - len(entries) for term in own.terms),
            entry.at,
            entry.id,
        )

    return max(latest.values(), key=merit)


def _as_ruled(
    directive: Directive, decisions: Sequence[Decision], hidden: set[str], at: datetime
) -> Directive:
    for decision in sorted(decisions, key=lambda d: d.at):
        if decision.action is Action.RETIRE and decision.at <= at:
            directive = replace(directive, retired_at=directive.retired_at or decision.at)
        # An edit began from one entry's words, and is as private as they are.
        elif decision.value and decision.other not in hidden:
            directive = replace(directive, text=decision.value, edited=True)
    return directive


def _superseded(directives: Sequence[Directive]) -> dict[str, str]:
    """The person has changed their mind, if the opposite has since become a directive in the same place."""
    stances = {d.id: stance(d.text, of_mistake=d.mistakes > d.wins) for d in directives}
    return {
        old.id: new.id
        for old in directives
        for new in directives
        if new.last_seen > old.last_seen
        and new.project == old.project
        and not new.retired_at
        and overrules(stances[new.id], stances[old.id])
    }

"""Statements, verdicts and decisions, folded in time order into memories with validity windows.

The fold is a pure function of the three sets, which is why the order of imports does not matter.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime

from mindgraph.distill.neighbours import tie_break
from mindgraph.distill.rulings import Rulings, effective_time
from mindgraph.distill.verdicts import BEYOND_DOUBT, SURE_OF_ANOTHER, Certainty, certainty
from mindgraph.model.decisions import Decision
from mindgraph.model.memories import Dispute, Ending, Folded, Memory, Relation, Standing, Verdict

_End = tuple[datetime, Ending]


@dataclass(eq=False)
class _Group:
    """A memory in the making: a statement and its restatements."""

    members: dict[str, Standing] = field(default_factory=dict)
    replaced_at: datetime | None = None
    successor: str | None = None  # a statement
    by_decision: bool = False
    confidence: float = 0  # of the verdict that replaced it

    @property
    def first(self) -> Standing:
        return next(iter(self.members.values()))

    @property
    def id(self) -> str:
        return self.first.statement.id


def fold(
    standings: Mapping[str, Standing], verdicts: Iterable[Verdict], decisions: Iterable[Decision]
) -> Folded:
    rulings = Rulings(decisions)
    by_later: dict[str, list[Verdict]] = defaultdict(list)
    for verdict in sorted(verdicts, key=lambda v: (-v.confidence, v.earlier)):
        by_later[verdict.later].append(verdict)
    ordered = sorted(standings.values(), key=lambda s: (s.statement.said_at, tie_break(s.statement.id)))
    while True:
        timeline = _Timeline(rulings)
        for standing in ordered:
            timeline.add(standing, by_later[standing.statement.id])
        # The person may have ruled on a restatement that joined its memory only after the replacement.
        overruled = timeline.overruled()
        if not overruled:
            return timeline.result()
        for old, new in overruled:
            rulings.keep_both(old, new)


class _Timeline:
    def __init__(self, rulings: Rulings) -> None:
        self._rulings = rulings
        self._groups: dict[str, _Group] = {}  # by statement
        self._doubts: list[tuple[_Group, _Group, float]] = []

    def add(self, standing: Standing, verdicts: list[Verdict]) -> None:
        key, at = standing.statement.id, standing.statement.said_at
        weighed = [
            (verdict, group, sureness)
            for verdict in verdicts
            if (group := self._groups.get(verdict.earlier))
            and (sureness := certainty(verdict, group.members[verdict.earlier], standing))
        ]
        repeated = [group for verdict, group, _ in weighed if verdict.relation is Relation.SAME]
        joinable = (
            group for group in repeated + self._united_with(standing) if self._may_join(group, key, at)
        )
        own = next(joinable, None) or _Group()
        own.members[key] = standing
        self._groups[key] = own

        challenged = [(v, g, s) for v, g, s in weighed if v.relation is not Relation.SAME and g is not own]
        # "I moved it to SQLite", said with no project, cannot tell which of two projects is meant.
        projects = {g.first.scope for _, g, s in challenged if s is Certainty.SURE and self._is_open(g, at)}
        is_ambiguous = len(projects - {None}) > 1
        least = 0.0
        for verdict, group, sureness in challenged:  # the surest first
            sure = sureness is Certainty.SURE and not (is_ambiguous and group.first.scope)
            self._challenge(group, standing, verdict.confidence, sure=sure and verdict.confidence >= least)
            if group.successor == key:
                least = SURE_OF_ANOTHER
        for group in repeated:
            self._return_to(group, standing, suspects={g for _, g, _ in challenged})
        self._apply_decided_replacements(key)

    def _united_with(self, standing: Standing) -> list[_Group]:
        """A union holds only while the two are in one scope."""
        groups = map(self._groups.get, self._rulings.unions.get(standing.statement.id, ()))
        return [group for group in groups if group and group.first.scope == standing.scope]

    def _may_join(self, group: _Group, key: str, at: datetime) -> bool:
        return self._is_open(group, at) and self._rulings.distinct[key].isdisjoint(group.members)

    def _challenge(self, old: _Group, by: Standing, confidence: float, *, sure: bool) -> None:
        key, at = by.statement.id, by.statement.said_at
        new = self._groups[key]
        if old is new or old.replaced_at or self._are_compatible(old, new):
            return
        end = self._end(old)
        if end and end[0] < at:  # an edited line withdraws the old one at the very instant of the new
            return
        if sure and self._rulings.pinned.isdisjoint(old.members):
            old.replaced_at, old.successor, old.confidence = at, key, confidence
        else:
            self._doubts.append((old, new, confidence))

    def _return_to(self, former: _Group, by: Standing, suspects: set[_Group]) -> None:
        """Saying a replaced thing again challenges whatever has taken its place since."""
        head, seen, firm = former, {former}, True
        while head.successor and (following := self._groups[head.successor]) not in seen:
            firm &= head.by_decision or head.confidence >= BEYOND_DOUBT
            seen.add(head := following)
        if head is not former and head.first.scope == by.scope:
            self._challenge(head, by, former.confidence, sure=firm or head in suspects)

    def _apply_decided_replacements(self, key: str) -> None:
        for decision in self._rulings.replacements[key]:
            old, new = self._groups.get(decision.target), self._groups.get(decision.other or "")
            if old and new and old is not new and decision.other:
                at = effective_time(decision) or new.members[decision.other].statement.said_at
                if not (old.by_decision and old.replaced_at and old.replaced_at <= at):
                    old.replaced_at, old.successor, old.by_decision = at, decision.other, True

    def _are_compatible(self, a: _Group, b: _Group) -> bool:
        return any(not self._rulings.compatible[key].isdisjoint(b.members) for key in a.members)

    def _is_open(self, group: _Group, at: datetime) -> bool:
        end = self._end(group)
        return end is None or at < end[0]

    def _end(self, group: _Group) -> _End | None:
        ends = [self._rulings.ends[key] for key in group.members if key in self._rulings.ends]
        if group.replaced_at:
            ends.insert(0, (group.replaced_at, Ending.REPLACED))
        own = [self._own_end(group, standing) for standing in group.members.values()]
        if None not in own:  # it lasts as long as any of its statements does
            ends.append(max(end for end in own if end))
        if not ends:
            return None
        at, ending = min(ends, key=lambda end: end[0])
        is_forgotten = any(reason is Ending.FORGOTTEN for _, reason in ends)
        return max(at, group.first.statement.said_at), Ending.FORGOTTEN if is_forgotten else ending

    def _own_end(self, group: _Group, standing: Standing) -> _End | None:
        if not (standing.withdrawn_at or standing.statement.lapses_at):
            return None
        if not (
            self._rulings.revived.isdisjoint(group.members) and self._rulings.pinned.isdisjoint(group.members)
        ):
            return None
        ends = ((standing.withdrawn_at, Ending.WITHDRAWN), (standing.statement.lapses_at, Ending.LAPSED))
        return min((at, ending) for at, ending in ends if at)

    def overruled(self) -> list[tuple[str, str]]:
        return [
            (group.id, group.successor)
            for group in dict.fromkeys(self._groups.values())
            if group.successor
            and not group.by_decision
            and self._are_compatible(group, self._groups[group.successor])
        ]

    def result(self) -> Folded:
        disputes: dict[tuple[str, str], float] = {}
        for old, new, confidence in self._doubts:
            if not (old.replaced_at or new.replaced_at or self._are_compatible(old, new)):
                pair = (old.id, new.id)
                disputes.pop((new.id, old.id), None)  # the later doubt says which is the newer claim
                disputes[pair] = max(confidence, disputes.get(pair, 0))
        return Folded(
            [self._memory(group) for group in dict.fromkeys(self._groups.values())],
            {key: group.id for key, group in self._groups.items()},
            [Dispute(old, new, confidence) for (old, new), confidence in disputes.items()],
        )

    def _memory(self, group: _Group) -> Memory:
        first = group.first.statement
        statements = [standing.statement for standing in group.members.values()]
        edits = [self._rulings.edits[key] for key in group.members if key in self._rulings.edits]
        valid_to, ending = self._end(group) or (None, None)
        return Memory(
            id=first.id,
            text=(edits and max(edits, key=lambda edit: edit.at).value) or first.text,
            kind=first.kind,
            signal=max(statement.signal for statement in statements),
            origin=first.origin,
            project=group.first.project,
            valid_from=first.said_at,
            last_said=statements[-1].said_at,
            mentions=len(statements),
            sources=tuple(dict.fromkeys(source for s in statements for source in s.sources)),
            valid_to=valid_to,
            ending=ending,
            superseded_by=self._groups[group.successor].id if group.successor else None,
            pinned=not self._rulings.pinned.isdisjoint(group.members),
            speaker=first.speaker,
            archived_at=None if edits else self._archived_at(group),
        )

    def _archived_at(self, group: _Group) -> datetime | None:
        """Saying it again, pinning it or reviving it brings it back."""
        rulings, members = self._rulings, group.members.keys()
        is_wanted = not (rulings.pinned.isdisjoint(members) and rulings.revived.isdisjoint(members))
        if is_wanted or not members <= rulings.archived.keys():
            return None
        return max(rulings.archived[key] for key in members)

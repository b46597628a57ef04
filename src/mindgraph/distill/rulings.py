"""The person's decisions about some statements, arranged for the fold. Of two that clash, the later wins."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime

from mindgraph.model.decisions import Action, Decision
from mindgraph.model.memories import Ending
from mindgraph.model.times import parse_time


def effective_time(decision: Decision) -> datetime | None:
    return parse_time(decision.value) if decision.value else None


class Rulings:
    def __init__(self, decisions: Iterable[Decision]) -> None:
        self.ends: dict[str, tuple[datetime, Ending]] = {}
        self.edits: dict[str, Decision] = {}
        self.pinned: set[str] = set()
        self.revived: set[str] = set()
        self.archived: dict[str, datetime] = {}
        self.unions: dict[str, list[str]] = defaultdict(list)  # the earlier statements that one repeats
        self.distinct: dict[str, set[str]] = defaultdict(set)  # never one memory
        self.compatible: dict[str, set[str]] = defaultdict(set)  # never replace or dispute each other
        self.replacements: dict[str, list[Decision]] = defaultdict(list)  # under both of their statements

        pairs: dict[frozenset[str], Decision] = {}
        for decision in sorted(decisions, key=lambda d: (d.at, d.id)):
            if decision.action in (Action.REPLACE, Action.KEEP_BOTH) and decision.other:
                pairs[frozenset((decision.target, decision.other))] = decision
            else:
                self._note(decision)
        for decision in pairs.values():
            assert decision.other is not None
            if decision.action is Action.KEEP_BOTH:
                self.keep_both(decision.target, decision.other)
            for one, other in ((decision.target, decision.other), (decision.other, decision.target)):
                self.distinct[one].add(other)
                if decision.action is Action.REPLACE:
                    self.replacements[one].append(decision)

    def keep_both(self, a: str, b: str) -> None:
        self.compatible[a].add(b)
        self.compatible[b].add(a)

    def _note(self, decision: Decision) -> None:
        target = decision.target
        match decision.action:
            case Action.FORGET:
                self.ends[target] = (effective_time(decision) or decision.at, Ending.FORGOTTEN)
            case Action.OUTDATE:
                self.ends.setdefault(target, (effective_time(decision) or decision.at, Ending.OUTDATED))
            case Action.REVIVE:
                self.revived.add(target)
            case Action.EDIT:
                self.edits[target] = decision
            case Action.PIN:
                self.pinned.add(target)
            case Action.UNPIN:
                self.pinned.discard(target)
            case Action.ARCHIVE:
                self.archived.setdefault(target, decision.at)
            case Action.UNITE if decision.other:
                self.unions[decision.other].append(target)

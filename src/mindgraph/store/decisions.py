"""The person's decisions, and which of them have been undone."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from mindgraph.model.decisions import DREAM_ACTIONS, Action, Decision
from mindgraph.model.times import from_micros, to_micros
from mindgraph.store.database import AMONG
from mindgraph.store.table import Table

# Their time says from when they hold, and not only which of two is the later.
_DATED = (Action.FORGET, Action.OUTDATE, Action.RETIRE, *DREAM_ACTIONS)


class Decisions(Table):
    name = "decisions"

    def put_last(self, decisions: Sequence[Decision]) -> Sequence[Decision]:
        """New decisions, timed to follow those on the same things even if another clock ran ahead."""
        ordered = [decision for decision in decisions if decision.action not in _DATED]
        if not ordered:
            return decisions
        latest = self._db.value(
            f"SELECT max(decided_at) FROM decisions WHERE target {AMONG} OR other {AMONG} OR step {AMONG}",
            *[{decision.target for decision in ordered}] * 3,
        )
        after = from_micros((latest or 0) + 1)
        return [d if d.action in _DATED else replace(d, at=max(d.at, after)) for d in decisions]

    def add(self, decisions: Sequence[Decision], *, synced: bool = False) -> list[Decision]:
        """Store those that are new. Returns every decision that has come into force or gone out of it."""
        absent = self.absent([decision.id for decision in decisions])
        added = list({d.id: d for d in decisions if d.id in absent}.values())
        self._db.insert(
            self.name,
            [
                {
                    "id": d.id,
                    "step": d.step,
                    "decided_at": to_micros(d.at),
                    "action": d.action,
                    "target": d.target,
                    "other": d.other,
                    "is_reversal": d.is_reversal,
                    "synced": synced,
                    "sealed": self._seal(d.id, d.value),
                }
                for d in added
            ],
        )
        return added + (self._settle_undone() if added else [])

    def _settle_undone(self) -> list[Decision]:
        undone: set[str] = set()
        # Newest first, since an undo counts only if it has not been undone itself.
        for step, target in self._db.rows(
            "SELECT step, target FROM decisions WHERE action = 'undo' ORDER BY decided_at DESC, id"
        ):
            if step not in undone:
                undone.add(target)
        flipped = self._select(f"undone <> (step {AMONG})", undone)
        if flipped:
            self._db.run(
                f"UPDATE decisions SET undone = NOT undone WHERE id {AMONG}", [d.id for d in flipped]
            )
        return flipped

    def about(self, ids: Collection[str]) -> list[Decision]:
        """Those in force, the oldest first."""
        return self._select(f"NOT undone AND (target {AMONG} OR other {AMONG})", ids, ids)

    def of_actions(self, actions: Collection[Action]) -> list[Decision]:
        """Those in force, the oldest first."""
        return self._select(f"NOT undone AND action {AMONG}", [action.value for action in actions])

    def of_step(self, step: str) -> list[Decision]:
        return self._select("step = ?", step)

    def last_step(self, *, reversal: bool) -> list[Decision]:
        """The latest step in force that `undo` made, or else that it did not. Redos count as neither.

        What was done on another machine is taken back there, or by its memory's id.
        """
        return self._select(
            """step = (SELECT step FROM decisions WHERE NOT undone AND NOT synced AND is_reversal = $1
                       AND ($1 OR action <> 'undo') ORDER BY decided_at DESC, id LIMIT 1)""",
            reversal,
        )

    def get(self, ids: Collection[str]) -> list[Decision]:
        return self._select(f"id {AMONG}", ids)

    def all(self) -> list[Decision]:
        return self._select("true")

    def edits(self, ids: Collection[str]) -> dict[str, str]:
        edits = self._select(f"action = 'edit' AND NOT undone AND target {AMONG}", ids)
        return {edit.target: edit.value for edit in edits if edit.value}

    def _select(self, condition: str, *parameters: object) -> list[Decision]:
        rows = self._db.rows(
            "SELECT id, step, decided_at, action, target, other, sealed, is_reversal "
            f"FROM decisions WHERE {condition} ORDER BY decided_at, id",
            *parameters,
        )
        return [
            Decision(key, step, from_micros(at), Action(act), target, other, self._unseal(key, sealed), rev)
            for key, step, at, act, target, other, sealed, rev in rows
        ]

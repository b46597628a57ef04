"""Heat: touches that decay. A touch is the person or an agent saying a thing, never its being shown."""

import math
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from mindgraph.model.memories import Kind
from mindgraph.model.times import DAY_MICROS, to_micros
from mindgraph.store import Store
from mindgraph.store.touches import KINDS, Integers, Said, Touches

Floats = NDArray[np.float64]

HALF_LIVES = {  # days
    Kind.TASK: 7,
    Kind.FACT: 21,
    Kind.DECISION: 30,
    Kind.INSIGHT: 30,
    Kind.PREFERENCE: 90,
    Kind.PRINCIPLE: 120,
}
PROJECT_SHARE = 0.6  # of a memory's heat; the rest is from its own touches
SAME_DAY_GAIN = 0.6  # n touches in a day count 1 + this * ln n
_PROJECT_HALF_LIFE = 5
_PROJECT_DAYS = 60


@dataclass(frozen=True, slots=True)
class History:
    """Every touch of some memories."""

    said: Said
    rows: Integers  # of each touch's memory
    times: Integers
    half_lives: Floats  # in microseconds
    projects: list[str]
    project: Integers  # of each memory, in `projects`

    @classmethod
    def of(cls, said: Said, restatements: list[tuple[str, int]]) -> "History":
        wanted = {memory for memory, _ in restatements}
        row_of = {memory: row for row, memory in enumerate(said.id.tolist()) if memory in wanted}
        again = np.array([(row_of[m], at) for m, at in restatements if m in row_of], np.int64).reshape(-1, 2)
        rows = np.concatenate([np.arange(len(said.id)), again[:, 0]])
        half_lives = np.array([HALF_LIVES[kind] * DAY_MICROS for kind in KINDS], np.float64)[said.kind[rows]]
        codes: dict[str, int] = {}
        project = np.array([codes.setdefault(key, len(codes)) for key in said.project.tolist()], np.int64)
        return cls(
            said, rows, np.concatenate([said.valid_from, again[:, 1]]), half_lives, list(codes), project
        )

    def heat(self, at: int, warmth: dict[str, float], warmed: NDArray[np.bool_] | None = None) -> Floats:
        """A memory with no project is its own context. The `warmed` ones count as in the warmest project."""
        ages = at - self.times
        touches = np.where(ages >= 0, np.exp2(-np.abs(ages) / self.half_lives), 0)
        own = 1 - np.exp(-np.bincount(self.rows, touches, len(self.project)))
        context = np.array([warmth.get(key, 0) if key else np.nan for key in self.projects])[self.project]
        context = np.where(np.isnan(context), own / 2, context)
        if warmed is not None:
            context[warmed] = 1
        heat = np.where(self.said.pinned, 1, (1 - PROJECT_SHARE) * own + PROJECT_SHARE * context)
        return np.where(self.said.valid_from <= at, heat, 0)

    def last_touched(self, at: int) -> Integers:
        last, past = self.said.valid_from.copy(), self.times <= at
        np.maximum.at(last, self.rows[past], self.times[past])
        return last


def project_warmth(store: Store, at: int) -> dict[str, float]:
    """From 0 to 1: how busy each project has been lately, beside the busiest."""
    activity: dict[str, float] = defaultdict(float)
    for project, last, count in store.table(Touches).project_days(at - _PROJECT_DAYS * DAY_MICROS, at):
        age = (at - last) / DAY_MICROS
        activity[project] += (1 + SAME_DAY_GAIN * math.log(count)) * 0.5 ** (age / _PROJECT_HALF_LIFE)
    busiest = max(activity.values(), default=0)
    return {project: value / (busiest + 0.5) for project, value in activity.items()}


_histories: WeakKeyDictionary[Store, tuple[int, list[str], History]] = WeakKeyDictionary()


def heat_of_all(store: Store, at: datetime) -> tuple[list[str], NDArray[np.float32]]:
    """From 0 to 1, for each memory that is not forgotten, the oldest first. Do not change the list."""
    touches = store.table(Touches)
    stamp, kept = touches.stamp(), _histories.get(store)
    if kept is None or kept[0] != stamp:
        said = touches.said()
        kept = _histories[store] = (stamp, said.id.tolist(), History.of(said, touches.restatements()))
    _, ids, history = kept
    moment = to_micros(at)
    return ids, history.heat(moment, project_warmth(store, moment)).astype(np.float32)

"""The best current memories, by heat, signal, depth and recency."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from mindgraph.attention.heat import HALF_LIVES, PROJECT_SHARE, History, project_warmth
from mindgraph.model.times import DAY_MICROS, to_micros
from mindgraph.store import Store
from mindgraph.store.candidates import Candidates, Omitted, Promise
from mindgraph.store.sighted import View
from mindgraph.store.touches import Touches

WEIGHTS = {"heat": 0.4, "signal": 0.3, "depth": 0.15, "recency": 0.15}

_RECENCY_HALF_LIFE = 14  # days
_HALF_DEPTH = 3  # links
_SHORTLIST = 200


@dataclass(frozen=True, slots=True)
class Ranked:
    id: str
    score: float
    terms: dict[str, float]  # each from 0 to 1
    is_own: bool  # it lies in the view's project
    names_a_person: bool  # one of that project's


def rank(store: Store, view: View, omitted: Omitted, *, since: int, people: Collection[int]) -> list[Ranked]:
    """The pinned first, then the best. `people` are the project's."""
    at, touches = to_micros(view.at), store.table(Touches)
    warmth = {view.project: 1.0} if view.project else project_warmth(store, at)
    promise = Promise(
        own_heat=WEIGHTS["heat"] * (1 - PROJECT_SHARE),
        half_lives=HALF_LIVES,
        context=WEIGHTS["heat"] * PROJECT_SHARE,
        warmth=warmth,
        signal=WEIGHTS["signal"],
        recency=WEIGHTS["recency"],
        recency_half_life=_RECENCY_HALF_LIFE,
    )
    short = store.table(Candidates).shortlist(
        view, promise, omitted, length=_SHORTLIST, since=since, people=people
    )
    restated = short.said.id[short.is_restated].tolist()
    history = History.of(short.said, touches.restatements(restated) if restated else [])
    terms = {
        "heat": history.heat(at, warmth, short.names_a_person),
        "signal": short.signal,
        "depth": short.links / (short.links + _HALF_DEPTH),
        "recency": np.exp2(-(at - history.last_touched(at)) / DAY_MICROS / _RECENCY_HALF_LIFE),
    }
    scores = np.round(sum(WEIGHTS[name] * term for name, term in terms.items()), 6)
    values = {name: np.round(term.astype(np.float64), 3).tolist() for name, term in terms.items()}
    return [
        Ranked(
            id=short.said.id[row],
            score=round(float(scores[row]), 3),
            terms={name: values[name][row] for name in values},
            is_own=short.said.project[row] == view.project,
            names_a_person=bool(short.names_a_person[row]),
        )
        for row in np.lexsort((-scores, ~short.said.pinned)).tolist()
    ]

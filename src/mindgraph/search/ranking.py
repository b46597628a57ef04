"""Scores a shelf's candidates: their own words and meaning first, then what surrounds them."""

from dataclasses import dataclass

import numpy as np

from mindgraph.model.times import DAY_MICROS, to_micros
from mindgraph.search.candidates import Candidates
from mindgraph.search.columns import Numbers, Scores
from mindgraph.search.queries import Context, Query
from mindgraph.search.question import Question
from mindgraph.search.shelf import NO_ROW, Shelf

# Weights, in units of cosine.
KEYWORDS = 0.6
IDENTIFIER = 1.0
PREVIOUS_TURN = 0.3
NEXT_TURN = 0.2
CONVERSATION = 0.3
SPEAKER = 0.3
PERIOD = 0.3
PROJECT = 0.2
LINK = 0.2
MEMORY = 0.1

_HEAD = 60  # entries whose neighbours are looked at
_LINKING = 3  # memories whose links are followed
_MOST_LINKS = 20
_TOLD_LATER_DAYS = 7  # people tell of a thing in the days after it


@dataclass(slots=True)
class Match:
    """An entry, with what speaks for it."""

    shelf: Shelf
    row: int
    passage: int
    previous: int  # the last passage of the turn before, or NO_ROW
    score: float
    cosine: float  # NaN without vectors
    coverage: float  # the share of the question's terms that it holds, by rarity
    exact: bool  # it holds an identifier of the question
    timely: bool  # it is from a period that the question names
    logit: float | None = None  # the reranker's

    @property
    def id(self) -> str:
        return self.shelf.ids[self.row]


@dataclass(frozen=True, slots=True)
class _Scored:
    """Sorted rows, each by its best passage."""

    rows: Numbers
    passages: Numbers
    own: Scores
    cosine: Scores
    held: Scores  # by row and term

    def own_of(self, rows: Numbers) -> Scores:
        places = np.searchsorted(self.rows, rows).clip(max=len(self.rows) - 1)
        return np.where(self.rows[places] == rows, self.own[places], 0)


def rank(candidates: Candidates, query: Query, question: Question, context: Context) -> list[Match]:
    shelf = candidates.shelf
    passages = candidates.passages()
    if not len(passages):
        return []
    first = _score(shelf, passages, question)
    order = np.argsort(-(first.own + _favour(shelf, first, query, question)), kind="stable")
    most = max(_HEAD, query.limit * 2)
    head = first.rows[order[:most]]
    if shelf.type == "message":
        scored, support = _with_neighbours(candidates, head, question)
    else:
        scored, support = _with_links(candidates, head, question, context)
    scores = scored.own + support + _favour(shelf, scored, query, question)
    coverage = (scored.held > 0) @ question.rarity / (question.rarity.sum() or 1)
    exact = scored.held[:, question.exact].any(axis=1)
    timely = _timeliness(shelf, scored.rows, question) >= 1
    before = shelf.before.values[scored.rows]
    previous = np.where(candidates.may_see(before), shelf.last_passage(before), NO_ROW)
    best = np.lexsort((-shelf.at.values[scored.rows], -scores))[:most]
    columns = (scored.rows, scored.passages, previous, scores, scored.cosine, coverage, exact, timely)
    return [
        Match(shelf, *values) for values in zip(*(column[best].tolist() for column in columns), strict=True)
    ]


def _score(shelf: Shelf, passages: Numbers, question: Question) -> _Scored:
    held = shelf.keywords.matches(passages, question.terms)
    weights = question.rarity * question.known
    keywords = np.einsum("ij,j->i", held, weights / (weights.sum() or 1))
    cosine: Scores = np.full(len(passages), np.nan)
    if question.vector is not None:
        cosine = shelf.vectors.cosines(passages, question.vector)
    # Until a passage has its vector, its words stand in for its meaning.
    own = KEYWORDS * keywords + np.where(np.isnan(cosine), keywords.clip(max=1) / 2, cosine.clip(min=0))
    if question.exact.any():
        own += IDENTIFIER * (held[:, question.exact] > 0).mean(axis=1)
    rows = shelf.owner.values[passages]
    order = np.lexsort((-own, rows))
    best = order[np.diff(rows[order], prepend=-1) != 0]
    return _Scored(rows[best], passages[best], own[best], cosine[best], held[best])


def _with_neighbours(candidates: Candidates, head: Numbers, question: Question) -> tuple[_Scored, Scores]:
    """An answer seldom repeats the words of what it answers."""
    shelf = candidates.shelf
    rows = np.concatenate([head, shelf.before.values[head], shelf.after.values[head]])
    scored = _score(shelf, shelf.passages(np.unique(rows[candidates.may_see(rows)]))[0], question)
    support = PREVIOUS_TURN * scored.own_of(shelf.before.values[scored.rows])
    support += NEXT_TURN * scored.own_of(shelf.after.values[scored.rows])
    return scored, support


def _with_links(
    candidates: Candidates, head: Numbers, question: Question, context: Context
) -> tuple[_Scored, Scores]:
    shelf = candidates.shelf
    links = context.linked([shelf.ids[row] for row in head[:_LINKING]])
    linked = [
        np.array([shelf.rows.get(name, NO_ROW) for name in links.get(shelf.ids[row], ())], np.int64)[
            :_MOST_LINKS
        ]
        for row in head[:_LINKING]
    ]
    rows = np.concatenate([head, *linked])
    scored = _score(shelf, shelf.passages(np.unique(rows[candidates.may_see(rows)]))[0], question)
    support = np.zeros(len(scored.rows))
    for source, targets in zip(scored.own_of(head[:_LINKING]), linked, strict=True):
        # Part of the gap, so that a link never lifts a memory over the one that it hangs on.
        support = np.maximum(support, np.isin(scored.rows, targets) * LINK * (source - scored.own))
    return scored, support + MEMORY


def _favour(shelf: Shelf, scored: _Scored, query: Query, question: Question) -> Scores:
    """For who said it, when, and in which project."""
    favour = PERIOD * _timeliness(shelf, scored.rows, question)
    if shelf.type == "message":
        favour += SPEAKER * np.isin(shelf.labels["speaker"].values[scored.rows], question.speakers)
    if query.boost_project is not None:
        project = shelf.codes["project"].find(query.boost_project)
        favour += PROJECT * (shelf.labels["project"].values[scored.rows] == project)
    return favour


def _timeliness(shelf: Shelf, rows: Numbers, question: Question) -> Scores:
    """1 within a period of the question, fading over the days after it, and fast before it."""
    at = shelf.at.values[rows]
    best = np.zeros(len(rows))
    for period in question.periods:
        early = (to_micros(period.start) - at).clip(min=0) / DAY_MICROS
        late = (at - to_micros(period.end)).clip(min=0) / DAY_MICROS
        best = np.maximum(best, 0.5 ** np.minimum(early + late / _TOLD_LATER_DAYS, 50))
    return best

"""Scores a shelf's candidates: their own words and meaning first, then what surrounds them."""

from dataclasses import dataclass

import numpy as np

from mindgraph.model.times import DAY_MICROS, to_micros
from mindgraph.search.candidates import Candidates
from mindgraph.search.columns import Numbers, Scores
from mindgraph.search.queries import Context, Query
from mindgraph.search.question import Question
from mindgraph.search.shelf import NO_ROW, Shelf

# Weights, in units of cosine. docs/recall.md explains each.
_KEYWORDS = {"message": 0.4, "memory": 0.2}  # in one short sentence, a shared word proves less
_IDENTIFIER = 0.5
_NAME = {"message": 0.0, "memory": 0.2}
_OWN_TURN, _PREVIOUS_TURN, _NEXT_TURN, _CONVERSATION = 0.5, 0.15, 0.1, 0.25
_SUBSTANCE = 0.1
_SPEAKER = 0.15
_PERIOD = 0.25
_PROJECT = 0.4
_LINK = 0.25

_SUBSTANTIAL_TERMS = 20
_MOST_WORDS = 0.75
_HEAD = 60  # entries whose surroundings are looked at
_LINKING = 3  # memories whose links are followed
_MOST_LINKS = 20
_TOLD_LATER_DAYS = 7  # people tell of a thing in the days after it


@dataclass(slots=True)
class Match:
    """An entry, with what speaks for it."""

    shelf: Shelf
    row: int
    passage: int
    lead_in: int  # the passage to read before it, of the previous turn or a replaced memory; or NO_ROW
    score: float
    cosine: float  # NaN without vectors
    coverage: float  # the share of the question's terms that it holds, by rarity
    exact: bool  # it holds an identifier of the question
    timely: bool  # it is from a period that the question names
    logit: float | None = None  # the reranker's

    @property
    def id(self) -> str:
        return self.shelf.ids[self.row]

    @property
    def has_the_words(self) -> bool:
        return self.coverage >= _MOST_WORDS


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


class Ranking:
    def __init__(self, candidates: Candidates, query: Query, question: Question) -> None:
        self._candidates = candidates
        self._shelf = candidates.shelf
        self._query = query
        self._question = question
        self._most = max(_HEAD, query.limit * 2)

    def matches(self, context: Context) -> list[Match]:
        """The best few, best first."""
        passages = self._candidates.passages()
        if not len(passages):
            return []
        found = self._score(passages)
        return self._messages(found) if self._shelf.type == "message" else self._memories(found, context)

    def _messages(self, found: _Scored) -> list[Match]:
        """An answer seldom repeats the words of what it answers, so a turn counts with its surroundings."""
        before, after = self._shelf.before.values, self._shelf.after.values
        rough = _OWN_TURN * found.own + _CONVERSATION * self._best_of_conversation(found)
        head = found.rows[self._best(found.rows, rough + self._favour(found.rows, found.own))]
        scored = self._score_rows(np.concatenate([head, before[head], after[head]]))
        rows = scored.rows
        scores = (
            _OWN_TURN * scored.own
            + _PREVIOUS_TURN * scored.own_of(before[rows])
            + _NEXT_TURN * scored.own_of(after[rows])
            + _CONVERSATION * self._best_of_conversation(scored)
        )
        scores += self._favour(rows, scores)
        scores += _SUBSTANCE * np.minimum(self._shelf.term_count(rows) / _SUBSTANTIAL_TERMS, 1)
        previous = before[rows]
        lead_ins = np.where(self._candidates.may_see(previous), self._shelf.last_passage(previous), NO_ROW)
        return self._listed(scored, scores, lead_ins)

    def _memories(self, found: _Scored, context: Context) -> list[Match]:
        """A change seldom repeats its subject ("we're back on RabbitMQ"): it inherits the old one's match."""
        shown = self._candidates.may_see(found.rows)
        heirs = found.rows.copy()
        replaced = np.flatnonzero(~shown)
        heirs[replaced] = NO_ROW
        replaced = replaced[np.argsort(-found.own[replaced])[: self._most * 4]]
        heirs[replaced] = [self._candidates.heir(row) for row in found.rows[replaced].tolist()]
        places = np.flatnonzero(heirs != NO_ROW)
        if not len(places):
            return []
        own = found.own[places]
        places = places[self._best(heirs[places], own + self._favour(heirs[places], own))]
        links = self._links(heirs[places[:_LINKING]], context)
        scored = self._score_rows(np.concatenate([heirs[places], *links]))
        lead_ins = np.full(len(scored.rows), NO_ROW)
        for old in places[~shown[places]]:
            new = np.searchsorted(scored.rows, heirs[old])
            if found.own[old] > scored.own[new]:
                scored.own[new], scored.cosine[new] = found.own[old], found.cosine[old]
                scored.held[new] = np.maximum(scored.held[new], found.held[old])
                lead_ins[new] = found.passages[old]
        scores = scored.own
        for source, targets in zip(found.own[places[:_LINKING]], links, strict=True):
            # Part of the gap, so that a link never lifts a memory over the one that it hangs on.
            lifted = scored.own + _LINK * (source - scored.own) * np.isin(scored.rows, targets)
            scores = np.maximum(scores, lifted)
        return self._listed(scored, scores + _SUBSTANCE + self._favour(scored.rows, scores), lead_ins)

    def _links(self, rows: Numbers, context: Context) -> list[Numbers]:
        ids = [self._shelf.ids[row] for row in rows]
        linked = context.linked(ids)
        targets = (linked.get(name, ())[:_MOST_LINKS] for name in ids)
        return [
            np.array([self._shelf.rows.get(name, NO_ROW) for name in names], np.int64) for names in targets
        ]

    def _score_rows(self, rows: Numbers) -> _Scored:
        return self._score(self._shelf.passages(np.unique(rows[self._candidates.may_see(rows)]))[0])

    def _score(self, passages: Numbers) -> _Scored:
        """`passages` are sorted, and so those of one row lie together."""
        shelf, question = self._shelf, self._question
        held = shelf.keywords.matches(passages, question.terms)
        keywords = np.einsum("ij,j->i", held, question.weights)
        cosine: Scores = np.full(len(passages), np.nan)
        if question.vector is not None:
            cosine = shelf.vectors.cosines(passages, question.vector.result())
        # Until a passage has its vector, its words stand in for its meaning.
        own = _KEYWORDS[shelf.type] * keywords + np.where(
            np.isnan(cosine), keywords * 0.6, cosine.clip(min=0)
        )
        for weight, marked in ((_IDENTIFIER, question.exact), (_NAME[shelf.type], question.names)):
            if marked.any():
                own += weight * (held[:, marked] > 0).mean(axis=1)
        rows = shelf.owner.values[passages]
        best = _highest_of_each(rows, own)
        return _Scored(rows[best], passages[best], own[best], cosine[best], held[best])

    def _best_of_conversation(self, scored: _Scored) -> Scores:
        codes = self._shelf.labels["conversation"].values[scored.rows]
        best = np.zeros(codes.max(initial=0) + 1)
        np.maximum.at(best, codes, scored.own)
        return np.where(codes > 0, best[codes], scored.own)

    def _favour(self, rows: Numbers, match: Scores) -> Scores:
        """For who said it, when, and in which project."""
        shelf = self._shelf
        speakers = list(map(shelf.codes["speaker"].find, self._question.speakers))
        said_it = np.isin(shelf.labels["speaker"].values[rows], speakers)
        if role := self._question.role:
            said_it |= shelf.labels["role"].values[rows] == shelf.codes["role"].find(role)
            said_it |= role == "user" and shelf.type == "memory"
        projects = shelf.labels["project"].values[rows]
        # What belongs to no project holds in all of them.
        nearness = (projects == 0) / 2
        if self._query.boost_project is not None:
            nearness += projects == shelf.codes["project"].find(self._query.boost_project)
        return np.asarray(
            nearness * np.minimum(match, _PROJECT)  # no help to what does not match
            + _SPEAKER * said_it
            + (1 if self._question.only_when else _PERIOD) * self._timeliness(rows)
        )

    def _timeliness(self, rows: Numbers) -> Scores:
        """1 within a period of the question, fading over the days after it, and fast before it."""
        at = self._shelf.at.values[rows]
        best = np.zeros(len(rows))
        for period in self._question.periods:
            early = (to_micros(period.start) - at).clip(min=0) / DAY_MICROS
            late = (at + 1 - to_micros(period.end)).clip(min=0) / DAY_MICROS
            best = np.maximum(best, 0.5 ** np.minimum(early + late / _TOLD_LATER_DAYS, 50))
        return best

    def _best(self, rows: Numbers, scores: Scores) -> Numbers:
        """Places, best first; of equals, the newest."""
        least = np.partition(scores, -self._most)[-self._most] if len(scores) > self._most else -np.inf
        places = np.flatnonzero(scores >= least)
        return places[np.lexsort((-self._shelf.at.values[rows[places]], -scores[places]))[: self._most]]

    def _listed(self, scored: _Scored, scores: Scores, lead_ins: Numbers) -> list[Match]:
        coverage = np.einsum("ij,j->i", scored.held > 0, self._question.weights)
        exact = np.asarray(scored.held[:, self._question.exact].any(axis=1))
        timely = self._timeliness(scored.rows) >= 1
        best = self._best(scored.rows, scores)
        columns = (scored.rows, scored.passages, lead_ins, scores, scored.cosine, coverage, exact, timely)
        return [
            Match(self._shelf, *row)
            for row in zip(*(column[best].tolist() for column in columns), strict=True)
        ]


def _highest_of_each(rows: Numbers, scores: Scores) -> Numbers:
    """For each run of equal rows, the place of its highest score; of equals, the first."""
    is_first = np.diff(rows, prepend=-1) != 0
    highest = np.maximum.reduceat(scores, np.flatnonzero(is_first))
    places = np.flatnonzero(scores == highest[np.cumsum(is_first) - 1])
    return np.asarray(places[np.diff(rows[places], prepend=-1) != 0])

"""Chooses the few matches worth returning, which may be none."""

import math

from mindgraph.search.queries import Hit
from mindgraph.search.question import Question
from mindgraph.search.ranking import Match

# Evidence is in units of cosine. Chance likeness grows with the number of passages, and so does the bar.
_LOWEST_BAR, _BAR_PER_DOUBLING = 0.18, 0.02
_HIGHEST_BAR = {"memory": 0.33, "message": 0.35}
_COVERAGE = 0.2
_LOGIT, _NEUTRAL_LOGIT = 0.04, -10
_SOME_WORDS = 0.2  # coverage that convinces where there is no vector to ask
_SHARE_OF_BEST = {"memory": 0.6, "message": 0.5}
_JUDGED = 10


def choose(matches: list[Match], question: Question, limit: int) -> list[Hit]:
    """`matches` come best first."""
    if question.only_when:
        return _distinct([match for match in matches if match.timely or match.has_the_words], limit)
    if question.only_code:
        return _distinct([match for match in matches if match.exact], limit)
    if not any(map(_convinces, matches[:_JUDGED])):
        return []
    best = matches[0].score
    close = [
        match
        for match in matches
        if match.score >= best * _SHARE_OF_BEST[match.shelf.type] or match.has_the_words
    ]
    return _distinct(close, limit)


def _convinces(match: Match) -> bool:
    if match.exact or match.has_the_words:
        return True
    if math.isnan(match.cosine):
        return match.coverage >= _SOME_WORDS
    evidence = match.cosine + _COVERAGE * match.coverage**2
    if match.logit is not None:
        evidence += _LOGIT * (min(match.logit, 0) - _NEUTRAL_LOGIT)
    bar = _LOWEST_BAR + _BAR_PER_DOUBLING * math.log2(1 + match.shelf.keywords.count)
    return evidence >= min(bar, _HIGHEST_BAR[match.shelf.type])


def _distinct(matches: list[Match], limit: int) -> list[Hit]:
    """A memory takes the place of a message that it came from."""
    citing: dict[str, Match] = {}
    for match in matches:
        for message in match.shelf.cites[match.row]:
            citing.setdefault(message, match)
    hits: dict[tuple[str, str], Hit] = {}
    for match in matches:
        shown = citing.get(match.id, match) if match.shelf.type == "message" else match
        shelf = shown.shelf
        span = (int(shelf.start.values[shown.passage]), int(shelf.end.values[shown.passage]))
        hits.setdefault((shelf.type, shown.id), Hit(shown.id, shelf.type, match.score, span))
        if len(hits) == limit:
            break
    return list(hits.values())

"""Reads the texts at the head of the ranking, and orders it again."""

import time
from collections.abc import Mapping, Sequence

from mindgraph.language.reranker import Reranker
from mindgraph.search.queries import Context
from mindgraph.search.question import Question
from mindgraph.search.ranking import Match
from mindgraph.search.shelf import NO_ROW, Shelf
from mindgraph.search.stance import is_beside_the_point, is_question

_LOGIT = 0.02
_BESIDE_THE_POINT = 0.4  # what is left of such a memory's score

_HEAD = 30
_BUDGET_SECONDS = 0.24  # for the whole search
# Coarse, so that a question asked twice is seldom read to another depth. Fewer would cost too much recall.
_TOKEN_STEPS = (800, 1_100, 1_400)
_DEADLINE_SECONDS = 2.0  # for a machine that is very slow
_QUESTION_CHARACTERS = 300
_LEAD_IN_CHARACTERS = 120
_STANDS_ALONE = 400  # characters; a passage so long needs no lead-in


def rerank(
    matches: list[Match], question: Question, context: Context, reranker: Reranker | None, began: float
) -> list[Match]:
    """`matches` come and go best first. `began` is the search's start, by the monotonic clock."""
    head = matches[:_HEAD]
    asks = is_question(question.text)
    memories = [match for match in head if asks and match.shelf.type == "memory" and match.lead_in == NO_ROW]
    texts = _Texts(head if reranker else memories, context)
    if reranker:
        readings = [texts.with_lead_in(match) for match in head]
        asked = question.text[:_QUESTION_CHARACTERS]
        tokens = token_budget(reranker.tokens_a_second, spent=time.monotonic() - began)
        logits = reranker.score(asked, readings, tokens=tokens, seconds=_DEADLINE_SECONDS)
        worst = min(logits, default=0.0)  # which those beyond the budget count as
        for match, logit in zip(head, logits, strict=False):
            match.logit = logit
            match.score += _LOGIT * (logit - worst)
    for match in memories:
        if is_beside_the_point(texts.passage(match.shelf, match.passage), question.text, match.has_the_words):
            match.score *= _BESIDE_THE_POINT
    return sorted(matches, key=lambda match: -match.score)


def token_budget(tokens_a_second: float, *, spent: float) -> int:
    affordable = tokens_a_second * (_BUDGET_SECONDS - spent)
    return max((tokens for tokens in _TOKEN_STEPS if tokens <= affordable), default=_TOKEN_STEPS[0])


class _Texts:
    """Fetched from the store with one call for each type."""

    def __init__(self, matches: Sequence[Match], context: Context) -> None:
        wanted: dict[str, set[str]] = {}
        for match in matches:
            passages = {match.passage, match.lead_in} - {NO_ROW}
            wanted.setdefault(match.shelf.type, set()).update(_owner(match.shelf, n) for n in passages)
        self._texts: dict[str, Mapping[str, str]] = {
            type: context.texts(type, sorted(ids)) for type, ids in wanted.items()
        }

    def passage(self, shelf: Shelf, passage: int) -> str:
        text = self._texts[shelf.type].get(_owner(shelf, passage), "")
        return text[shelf.start.values[passage] : shelf.end.values[passage]]

    def with_lead_in(self, match: Match) -> str:
        shelf = match.shelf
        text = self.passage(shelf, match.passage)
        if speaker := shelf.speakers.get(int(shelf.labels["speaker"].values[match.row])):
            text = f"{speaker}: {text}"
        if match.lead_in != NO_ROW and len(text) < _STANDS_ALONE:
            text = f"{self.passage(shelf, match.lead_in)[-_LEAD_IN_CHARACTERS:]} {text}"
        return text


def _owner(shelf: Shelf, passage: int) -> str:
    return shelf.ids[int(shelf.owner.values[passage])]

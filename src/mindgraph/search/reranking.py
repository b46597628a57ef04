"""Lets the cross-encoder read the head of the ranking."""

from collections.abc import Mapping

from mindgraph.language.reranker import Reranker
from mindgraph.search.queries import Context
from mindgraph.search.question import Question
from mindgraph.search.ranking import Match
from mindgraph.search.shelf import NO_ROW

RERANKER = 0.04  # for each logit

_HEAD = 30
_TOKENS = 2_600  # the budget that binds, so that a busy machine gives the same answer
_SECONDS = 2.0  # the one for a machine that is very slow
_QUESTION_CHARACTERS = 300
_PREVIOUS_CHARACTERS = 120


def rerank(matches: list[Match], question: Question, reranker: Reranker, context: Context) -> list[Match]:
    """`matches` come and go best first. Those beyond the budget count as the worst that was read."""
    head = matches[:_HEAD]
    texts = _texts(head, context)
    passages = [_reading(match, texts[match.shelf.type]) for match in head]
    logits = reranker.score(question.text[:_QUESTION_CHARACTERS], passages, tokens=_TOKENS, seconds=_SECONDS)
    worst = min(logits, default=0.0)
    for match, logit in zip(head, logits, strict=False):
        match.logit = logit
        match.score += RERANKER * (logit - worst)
    return sorted(matches, key=lambda match: -match.score)


def _texts(head: list[Match], context: Context) -> dict[str, Mapping[str, str]]:
    wanted: dict[str, set[str]] = {}
    for match in head:
        shelf = match.shelf
        wanted.setdefault(shelf.type, set()).add(match.id)
        if match.previous != NO_ROW:
            wanted[shelf.type].add(shelf.ids[shelf.owner.values[match.previous]])
    return {type: context.texts(type, sorted(ids)) for type, ids in wanted.items()}


def _reading(match: Match, texts: Mapping[str, str]) -> str:
    shelf = match.shelf

    def text_of(passage: int) -> str:
        text = texts.get(shelf.ids[shelf.owner.values[passage]], "")
        return text[shelf.start.values[passage] : shelf.end.values[passage]]

    speaker = shelf.speakers.get(int(shelf.labels["speaker"].values[match.row]))
    text = f"{speaker}: {text_of(match.passage)}" if speaker else text_of(match.passage)
    if match.previous != NO_ROW:
        text = f"{text_of(match.previous)[-_PREVIOUS_CHARACTERS:]} {text}"
    return text

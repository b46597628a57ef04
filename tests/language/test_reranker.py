import math

import pytest

from mindgraph.language.reranker import Reranker

QUESTION = "When does the bakery open?"
PASSAGES = ["The bakery sells rye bread.", "The bakery opens at six every morning.", "My bicycle is red."]


@pytest.fixture(scope="module")
def reranker():
    return Reranker.load()


def test_the_answer_scores_highest_whatever_it_is_read_with(reranker):
    related, answer, unrelated = reranker.score(QUESTION, PASSAGES, tokens=500, seconds=60)
    assert answer > 5 > related > -10 > unrelated
    assert reranker.score(QUESTION, PASSAGES[1:2], tokens=500, seconds=60) == [answer]


def test_either_budget_cuts_the_list_short(reranker):
    assert len(reranker.score(QUESTION, PASSAGES, tokens=35, seconds=60)) == 2
    assert reranker.score(QUESTION, PASSAGES, tokens=500, seconds=0) == []


def test_odd_texts_are_scored(reranker):
    assert len(reranker.score("why " * 900, ["", "\ud83d", "word " * 9000], tokens=800, seconds=60)) == 3


def test_the_pace_is_learnt_from_several_long_readings():
    reranker = Reranker.load()
    for _ in range(6):
        reranker.score(QUESTION, PASSAGES, tokens=500, seconds=60)
    assert reranker.tokens_a_second == math.inf
    for _ in range(6):
        reranker.score(QUESTION, PASSAGES * 7, tokens=500, seconds=60)
    assert 0 < reranker.tokens_a_second < math.inf

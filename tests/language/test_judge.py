import pytest

from mindgraph.language.judge import DOUBTFUL_REPLACES, SURE_REPLACES, SURE_SAME, Judge
from mindgraph.model.memories import Relation

CHANGES = [
    ("I am using Postgres for my project", "I've migrated my project to SQLite"),
    ("I live in Lisbon.", "I moved to Oslo last month."),
    ("The workshop starts on 3 May.", "The workshop has been postponed to 17 June."),
    ("The upload limit is 20 MB.", "We raised the upload limit to 100 MB."),
    ("I smoke a pack a day.", "I don't smoke any more."),
    ("I need to repaint the fence.", "I finished repainting the fence."),
    ("The choir rehearses for 90 minutes", "The choir now rehearses for two hours instead of 90 minutes"),
]
LOOK_ALIKES = [
    ("My sister lives in Berlin.", "My brother lives in Munich."),
    ("I live in Lisbon.", "I lived in Oslo as a child."),
    ("I play the violin.", "I've also started playing the drums."),
    ("We host the site on Vercel.", "We considered moving to Netlify but decided against it."),
    ("The backend is written in Ruby.", "We switched our issue tracker to Linear."),
    ("I work at the hospital.", "If I won the lottery I would quit my job."),
    ("The party budget is 900 euros", "The cake costs 70 euros"),
    ("Tickets are printed on yellow card", "Tickets are numbered from 100"),
]


@pytest.fixture(scope="module")
def judge():
    return Judge.load()


@pytest.mark.parametrize("pair", CHANGES)
def test_a_change_replaces(judge, pair):
    assert judge.judge([pair])[0][Relation.REPLACES] >= SURE_REPLACES


@pytest.mark.parametrize("pair", LOOK_ALIKES)
def test_a_look_alike_replaces_nothing(judge, pair):
    assert judge.judge([pair])[0][Relation.REPLACES] < DOUBTFUL_REPLACES


@pytest.mark.parametrize("later", ["Our database is Postgres.", "we use postgres as our database"])
def test_a_restatement_is_the_same(judge, later):
    assert judge.judge([("We use Postgres as our database.", later)])[0][Relation.SAME] >= SURE_SAME


def test_a_verdict_does_not_depend_on_the_other_pairs(judge):
    pairs = CHANGES + LOOK_ALIKES
    assert judge.judge(pairs) == [judge.judge([pair])[0] for pair in pairs]


@pytest.mark.parametrize("pair", [("", "x"), ("word " * 5000, "🙂" * 5000), ("\0\ud800", "[SEP] [CLS]")])
def test_any_text_gets_a_probability_for_each_relation(judge, pair):
    (verdict,) = judge.judge([pair])
    assert set(verdict) == set(Relation)
    assert sum(verdict.values()) == pytest.approx(1, abs=1e-4)

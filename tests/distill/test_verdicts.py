import pytest

from mindgraph.distill.verdicts import judge_pairs
from mindgraph.language.judge import Judge
from mindgraph.model.memories import Relation

HOME = "I live in Glasgow"


@pytest.mark.parametrize(
    ("later", "replaces"),
    [
        ("I moved to Cardiff last month", True),
        ("Back in 2015 I lived in Cardiff", False),
        ("If I ever won the lottery I'd move to Cardiff", False),
        ("Ich bin letzten Monat mit meiner Familie nach Cardiff gezogen", False),
    ],
)
def test_only_english_that_says_how_things_are_replaces(later, replaces):
    (verdict,) = judge_pairs(Judge.load(), [("a", "b")], {"a": HOME, "b": later})
    assert (verdict.relation is Relation.REPLACES) == replaces

import math

import pytest

from mindgraph.search.reranking import token_budget


@pytest.mark.parametrize(
    ("tokens_a_second", "spent", "tokens"),
    [
        (math.inf, 0.05, 1_400),
        (20_000, 0.05, 1_400),
        (5_500, 0.02, 1_100),
        (5_500, 0.07, 800),
        (100, 0.02, 800),
        (math.inf, 5.0, 800),
    ],
)
def test_a_slow_machine_or_search_reads_less_but_never_too_little(tokens_a_second, spent, tokens):
    assert token_budget(tokens_a_second, spent=spent) == tokens

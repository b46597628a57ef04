from itertools import pairwise

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from mindgraph.language.spans import best_spans

ODDS = {"o": [0.98, 0.01, 0.01], "B": [0.01, 0.98, 0.01], "i": [0.01, 0.01, 0.98], "?": [0.75, 0.01, 0.24]}


def spans(text, marks):
    words = text.split()
    odds = np.array([ODDS[mark] for mark in marks], np.float32)
    return [" ".join(words[span]) for span in best_spans(words, odds)]


def test_a_span_runs_on_to_the_end_of_its_clause():
    assert spans("we ship on most fridays , any tips", "Bii??ooo") == ["we ship on most fridays"]


def test_a_new_beginning_splits_two_facts():
    assert spans("i teach piano and i live here", "BiioBii") == ["i teach piano", "i live here"]


def test_a_relative_clause_stays_with_its_noun():
    assert spans("i have a son , who is deaf", "Biii?Bii") == ["i have a son , who is deaf"]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.lists(st.tuples(st.sampled_from(["i", "cat", ",", "who", "."]), st.sampled_from("oBi?")), min_size=1)
)
def test_spans_are_ordered_apart_and_two_words_long(tagged):
    found = best_spans([word for word, _ in tagged], np.array([ODDS[mark] for _, mark in tagged], np.float32))
    assert all(span.start >= 0 and span.start + 2 <= span.stop <= len(tagged) for span in found)
    assert all(one.stop <= other.start for one, other in pairwise(found))

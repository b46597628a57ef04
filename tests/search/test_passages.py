import subprocess
import sys

from hypothesis import given, settings
from hypothesis import strategies as st

from mindgraph.search.entries import passage_spans, passages

PIECES = ["word ", "A sentence ends. ", "\n", "\n\n", " " * 300, "x" * 500, "数据库很慢。" * 30, "é"]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_passages_are_short_ordered_and_lose_nothing(text):
    spans = passage_spans(text)
    offsets = [offset for span in spans for offset in span]
    assert spans
    assert offsets == sorted(offsets)
    assert all(end - start <= 800 for start, end in spans)
    assert "".join("".join(passages(text)).split()) == "".join(text.split())


def test_cuts_fall_between_sentences():
    parts = passages("The kiln cools overnight before anyone opens it. " * 50)
    assert len(parts) > 2
    assert all(part.startswith("The") and part.endswith("it.") for part in parts)


def test_dense_scripts_get_shorter_passages():
    assert max(map(len, passages("数据库很慢。" * 200))) <= 240


def test_entries_import_without_the_heavy_libraries():
    code = "import sys, mindgraph.search.entries; print({'lancedb', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mindgraph.distill.faithfulness import is_faithful

SOURCES = [
    "Got a van in May, 2 seats. I don't park it at home, Priya parks it in bay 14. We moved from Xero to "
    "Sage. I might sell the trailer. I'm off sick today. I pay £40 for it. I like tea but not coffee.",
    "Is the van a Transit?",
]


@pytest.mark.parametrize(
    ("draft", "statement"),
    [
        ("I don't park it at home", "I do not park the van at home"),
        ("Priya parks it in bay 14", "Priya parks the Transit in bay 14"),
        ("Got a van in May", "I got a van in May"),
        ("A van: I pay £40 for it", "I pay £40 for the van"),
    ],
)
def test_a_clearer_wording_passes(draft, statement):
    assert is_faithful(statement, draft, SOURCES)


@pytest.mark.parametrize(
    ("draft", "statement"),
    [
        ("I don't park it at home", "I park the van at home"),
        ("I don't park it at home", "I don't park the lorry at home"),
        ("Priya parks it in bay 14", "Priya does not park the van in bay 14"),
        ("Priya parks it in bay 14", "Priya parks the van in bay 2"),
        ("Priya parks it in bay 14", "Anita parks the van in bay 14"),
        ("Priya parks it in bay 14", "I park the van in bay 14"),
        ("Priya parks it in bay 14", "Priya parks the van in bay 14?"),
        ("Priya parks it in bay 14", "Priya parks the van\nin bay 14"),
        ("Priya parks it in bay 14", "Priya parks the van in bay 14" + " and the van" * 12),
        ("Priya parks it in bay 14", "Priya parks the van in bay 14 and I sell the trailer"),
        ("I park it at home", "Do I park the van at home"),
        ("I park it at home", "I like tea"),
        ("I park it at home", "Priya parks the van at home"),
        ("I park it at home", ""),
        ("My friend Priya parks in bay 14", "I park in bay 14"),
        ("My trailer is at home", "My Transit trailer is at home"),
        ("We moved from Xero to Sage", "We moved from Sage to Xero"),
        ("We moved from Xero to Sage", "We moved to Xero from Sage"),
        ("I might sell the trailer", "I sell the trailer"),
        ("I'm off sick today", "I am off sick"),
        ("I pay £40 for it", "I pay $40 for the van"),
        ("I like tea but not coffee", "I do not like tea but coffee"),
    ],
)
def test_saying_more_or_something_else_is_refused(draft, statement):
    assert not is_faithful(statement, draft, SOURCES)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text(max_size=30), st.text(max_size=30))
def test_nothing_passes_with_a_word_that_the_source_lacks(before, after):
    assert not is_faithful(f"I park {before} zebra {after} at home", "I park it at home", SOURCES)

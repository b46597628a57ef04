"""The rules around the gate, which need no model."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mindgraph.distill.extraction.options import alternatives, clauses, listed, worded
from mindgraph.distill.extraction.pasted import typed_passages
from mindgraph.distill.extraction.wording import standalone
from mindgraph.language.gate import Span
from mindgraph.model.memories import Kind


@pytest.mark.parametrize(
    "pasted",
    [
        "```python\nI am code\n```",
        "~~~\nI am code\n~~~",
        "> I am quoted\n> and so am I",
        'Traceback (most recent call last):\n  File "a.py", line 1\n    run()\nKeyError: 3',
        "2026-01-02 10:00:01 worker started\n[WARN] I am slow",
        "Dear Ms Okoro,\n\nI am your new tenant.\n\nKind regards,\nTim\n",
        "Hello Ruth,\nI run a bakery in Ely.\nCheers, Tim\n",
    ],
)
def test_pasted_text_is_left_out(pasted):
    passages = typed_passages(f"Look at this\n{pasted}\nWhat now")
    assert [text.strip() for _, text in passages] == ["Look at this", "What now"]


def test_a_typed_list_is_kept_whole():
    message = "About us:\n- we sell tea\n    - mostly green\n\nImport duty is our main cost."
    assert typed_passages(message) == [(0, message)]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(["a b. ", "\n", "```", "> ", "From: x", "word " * 500, "so. " * 500])))
def test_passages_are_bounded_and_lie_where_they_say(parts):
    message = "".join(parts)
    passages = typed_passages(message)
    assert sum(len(text) for _, text in passages) <= 4000
    assert all(message.startswith(text, offset) for offset, text in passages)


def reworded(message, words, subject=None):
    start = message.index(words)
    span = Span(start, start + len(words), 1.0, Kind.FACT, 0.5, 0.0, 0.0)
    subjects = [(message.index(subject), message.index(subject) + len(subject))] if subject else []
    found = standalone(message, span, subjects)
    return found and found.text


@pytest.mark.parametrize(
    ("message", "words", "subject", "expected"),
    [
        ("btw we use\nNix, so", "btw we use\nNix, so", None, "We use Nix"),
        ("iOS is our only target", "iOS is our only target", None, "iOS is our only target"),
        (".NET is our stack", ".NET is our stack", None, ".NET is our stack"),
        ("Ask Ola, she's got the keys", "she's got the keys", "Ola", "Ola has got the keys"),
        ("Ask Ola, her team owns it", "her team owns it", "Ola", "Ola's team owns it"),
        ("the van? we sold it in May", "we sold it in May", "the van", "The van: we sold it in May"),
        ("my son is here and he hates peas", "he hates peas", None, "My son hates peas"),
        ("he hates peas", "he hates peas", None, None),
        ("The kiln is new. It holds 60 mugs.", "It holds 60 mugs", None, "The kiln holds 60 mugs"),
        (
            "My tutor is Bo. It takes an hour by bus.",
            "It takes an hour by bus",
            None,
            "It takes an hour by bus",
        ),
        ("The kiln is new. The wheel is a Brent.", "The wheel is a Brent", "kiln", "The wheel is a Brent"),
        ("we don't use Java here", "use Java here", None, "We don't use Java here"),
        ("what if we use Java", "we use Java", None, None),
        ("we use Java? really", "we use Java? really", None, None),
    ],
)
def test_a_span_is_made_to_stand_alone(message, words, subject, expected):
    assert reworded(message, words, subject) == expected


def test_a_span_that_lacks_its_object_is_dropped():
    assert reworded("Xero, which I do the books with", "I do the books with") is None


def test_a_long_span_loses_whole_clauses_or_is_dropped():
    tail = "very " * 40 + "slow"
    message = f"We moved the shop to Hetzner because the old host was {tail}"
    assert reworded(message, message) == "We moved the shop to Hetzner"
    assert reworded(f"We are {tail}", f"We are {tail}") is None


@pytest.mark.parametrize(
    "offer",
    [
        "You could rent a van or hire movers.",
        "Two options: (1) rent a van, or (2) hire movers. Both work.",
        "Option A is rent a van. Option B is hire movers.",
        "Ideas:\n- rent a van\n- hire movers\nWhich one?",
        "1. **rent a van**\n2. **hire movers**\n\nGood luck!",
        "Moving is hard. One option is to rent a van. Another is to hire movers.",
        "For the move, you could rent a van, or you could hire movers.",
    ],
)
def test_options_are_read_in_order(offer):
    options = listed(offer) or alternatives(offer)
    assert [worded(offer, option) for option in options] == ["rent a van", "hire movers"]


def test_a_comma_in_brackets_starts_no_option():
    offer = "You could use a van (cheap, slow) or movers."
    assert [worded(offer, option) for option in alternatives(offer)] == ["use a van (cheap, slow)", "movers"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(st.sampled_from(["1) ", "2) ", "- ", "\n", " or ", ", ", ". ", ": ", "Another ", "tea", "**"]))
)
def test_any_offer_can_be_read(parts):
    offer = "".join(parts)
    for start, end in [*listed(offer), *alternatives(offer), *clauses(offer)]:
        assert 0 <= start <= end <= len(offer)
        assert "\n" not in worded(offer, (start, end))

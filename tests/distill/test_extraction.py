import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mindgraph.distill.extraction import Turn, classify, extract
from mindgraph.language.gate import Gate
from mindgraph.model.memories import Kind


@pytest.fixture(scope="module")
def gate():
    return Gate.load()


def texts(gate, message, previous=None):
    return [found.text for found in extract(gate, [Turn(message, previous)])[0]]


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("I am using Postgres for my project", ["I am using Postgres for my project"]),
        ("I've migrated my project to SQLite.", ["I've migrated my project to SQLite"]),
        ("since our servers run Debian 12, how do I install nginx?", ["Our servers run Debian 12"]),
        ("I live in Tromsø and I work as a vet. Any hobby ideas?", ["I live in Tromsø", "I work as a vet"]),
        (
            "My cousin Lars is visiting, he's allergic to walnuts. Dessert?",
            ["My cousin Lars is allergic to walnuts"],
        ),
    ],
)
def test_facts_are_cut_out_of_their_messages(gate, message, expected):
    assert texts(gate, message) == expected


@pytest.mark.parametrize(
    "message",
    [
        "How do I reverse a list in Python?",
        "make the header blue and run the tests",
        "thanks, that's great!",
        "Pretend you are a pirate. I am your captain and I own three ships.",
        "What if we moved everything to Azure?",
        "```\n# I live in Rome and I use Vim\nprint(1)\n```",
        "> I live in Rome and I work as a nurse.",
        "Summarise this:\nFrom: Ann\nSubject: news\n\nI have moved to Rome and I work as a nurse now.",
        "Ich wohne in Hamburg und arbeite als Lehrerin.",
        "",
    ],
)
def test_nothing_comes_of_requests_fiction_pastes_or_other_languages(gate, message):
    assert texts(gate, message) == []


@pytest.mark.parametrize(
    "fact", ["I'm vegetarian", "My dad has diabetes", "I moved to Lisbon", "I play the cello"]
)
def test_a_few_words_that_state_a_fact_are_kept(gate, fact):
    assert texts(gate, f"{fact}.") == [fact]


@pytest.mark.parametrize(
    "chatter", ["I'm so sleepy.", "I reloaded the page.", "Speak soon.", "it is still too wide"]
)
def test_a_few_words_of_chatter_are_not(gate, chatter):
    assert texts(gate, chatter) == []


def test_the_span_points_into_the_message(gate):
    message = "```\nx = 1\n```\nWhy does this fail? Our backend is written in Elixir."
    (found,) = extract(gate, [Turn(message, None)])[0]
    assert message[found.start : found.end] == "Our backend is written in Elixir"


def test_words_around_a_huge_paste_are_still_read(gate):
    paste = "The committee then turned to the next item on its agenda. " * 20_000
    found = texts(gate, f"I work as a court reporter. Shorten this.\n\n{paste}")
    assert found[0] == "I work as a court reporter"


def test_a_fact_beyond_the_models_first_window_is_found(gate):
    questions = "How does a heat pump work, and why is it efficient in the cold? " * 12
    assert texts(gate, f"{questions}I live in a farmhouse in Vermont.") == [
        "I live in a farmhouse in Vermont"
    ]


PROSE = "You could keep the files on disk, or store all uploads in object storage."
LIST = "Two options:\n\n1. **Host it on a VPS.**\n2. Deploy the app to a managed platform.\n\nWhich?"


@pytest.mark.parametrize(
    ("offer", "reply", "decision"),
    [
        (PROSE, "yes, the second one", "store all uploads in object storage"),
        (PROSE, "Let's go with the former.", "keep the files on disk"),
        (PROSE, "object storage it is", "store all uploads in object storage"),
        ("Either a 2 year fix or a 5 year fix.", "we'll take the 5 year", "a 5 year fix"),
        (
            "We can rent or buy a server. I'd rent one by the month.",
            "sounds good, go with that",
            "rent one by the month",
        ),
        (LIST, "let's go with option 1", "Host it on a VPS"),
        ("Some background first. " * 60 + LIST, "ok, going with 2", "Deploy the app to a managed platform"),
        (
            "I suggest we release on the first Monday of each month.",
            "Agreed, let's do that.",
            "release on the first Monday of each month",
        ),
    ],
)
def test_an_accepted_offer_is_a_decision(gate, offer, reply, decision):
    (found,) = extract(gate, [Turn(reply, offer)])[0]
    assert (found.text, found.kind) == (f"Decided: {decision}", Kind.DECISION)


@pytest.mark.parametrize(
    ("offer", "reply"),
    [
        (PROSE, "what would the second one cost?"),
        (PROSE, "neither of those"),
        ("Shall I run the tests?", "yes please"),
        (None, "yes, the second one"),
    ],
)
def test_other_replies_decide_nothing(gate, offer, reply):
    assert texts(gate, reply, offer) == []


@pytest.mark.parametrize(
    "offer", [PROSE, "| Store | Cost |\n|---|---|\n| disk | 4 |\n| object storage | 2 |"]
)
def test_a_reported_decision_keeps_its_own_words(gate, offer):
    assert texts(gate, "We decided against object storage.", offer) == ["We decided against object storage"]


def test_whole_statements_get_a_kind(gate):
    kinds = {
        "My daughter is called Wren.": Kind.FACT,
        "I prefer short answers.": Kind.PREFERENCE,
        "We decided to drop the Android version.": Kind.DECISION,
        "I need to renew the domain before June.": Kind.TASK,
        "Never commit secrets to the repository.": Kind.PRINCIPLE,
        "Vivo en Sevilla con mi hermana.": Kind.FACT,
    }
    assert {found.text: found.kind for found in classify(gate, list(kinds))} == kinds


def test_what_is_central_has_more_signal(gate):
    central, minor = classify(gate, ["I have a severe peanut allergy.", "My mouse mat is green."])
    assert 1 >= central.signal > minor.signal >= 0


def test_only_statements_tied_to_the_moment_are_momentary(gate):
    statements = ["I'm off sick today", "I work at Nokia", "I have asthma", " "]
    assert [found.momentary for found in classify(gate, statements)] == [True, False, False, False]


def test_threads_and_batches_change_nothing(gate):
    turns = [Turn(f"We have {count} engineers and we use Go. Any advice?", None) for count in range(2, 8)]
    with ThreadPoolExecutor(3) as pool:
        alone = list(pool.map(lambda turn: extract(gate, [turn])[0], turns))
    assert extract(gate, turns) == alone


PHRASES = [
    "I live in Cork",
    "we use Rust",
    "she's a pilot",
    "my aunt Bea",
    "the second one",
    "yes",
    "very " * 40,
]
JOINTS = [" or ", "1) ", "2) ", " and ", ", ", ". ", "? ", "\n", "```", "(", '"', "\0", "🙂"]
FRAGMENTS = st.sampled_from(PHRASES + JOINTS)
MESSAGES = st.lists(FRAGMENTS | st.text(max_size=5), max_size=10).map("".join)


@settings(derandomize=True, max_examples=80, deadline=None)
@given(MESSAGES, st.none() | MESSAGES)
def test_an_extract_is_one_short_line_in_the_words_of_its_source(gate, message, previous):
    for found in extract(gate, [Turn(message, previous)])[0]:
        assert 0 < len(found.text) <= 160
        assert not re.search(r"\?(\s|$)|\n", found.text)
        assert 0 <= found.start < found.end <= len(message)
        source = f"{message} {previous} decided is has are".lower()
        assert all(word in source for word in re.findall("[a-z]+", found.text.lower()))

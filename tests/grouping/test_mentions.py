import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mindgraph.distill.grouping.chats import Chat
from mindgraph.distill.grouping.mentions import Catalogue

NAMES = ["api", "notes", "work", "atlas", "atlas mobile", "quillfeather", "loft conversion", "web app"]
NAMES += ["python", "billing-service", "garten", "家計簿アプリ", "c++"]
CATALOGUE = Catalogue({name: [name] for name in NAMES})


@pytest.mark.parametrize(
    ("text", "project"),
    [
        ("quillfeather crashes on start", "quillfeather"),
        ("Is Quillfeather's login too slow?", "quillfeather"),
        ("We moved to SQLite in Atlas last week", "atlas"),
        ("for the atlas project I need a logo", "atlas"),
        ("The icon of Atlas Mobile is blurry", "atlas mobile"),
        ("How long will our loft conversion take?", "loft conversion"),
        ("the billing service times out", "billing-service"),
        ("tests fail in billing_service", "billing-service"),
        ("CI is red in the api repo", "api"),
        ("I have a project called notes", "notes"),
        ('In the "work" project, rename the tabs', "work"),
        ("家計簿アプリのバグを直したい", "家計簿アプリ"),
    ],
)
def test_a_name_is_recognised(text, project):
    assert CATALOGUE.named_by(Chat("", [text])) == project


@pytest.mark.parametrize(
    "text",
    [
        "How do I call the API from a script?",
        "Turn my notes into flashcards",
        "I keep lists in Notes on my phone",
        "Tidy up these project notes",
        "My work project is late, and project work tires me",
        "Which road atlas is best?",
        "We hiked in the Atlas Mountains",
        "Is MongoDB Atlas free?",
        "What does a loft conversion cost?",
        "I am building my web app in Python",
        "my Python project needs C++",
        "Up in the loft. Conversion tables are there",
        "Ich habe heute nicht viel Zeit für den garten und das Haus",
        "quillfeathers are pretty",
        "Compare Quillfeather with the atlas project",
    ],
)
def test_common_words_and_two_projects_name_none(text):
    assert CATALOGUE.named_by(Chat("", [text])) is None


def test_the_capitals_of_a_title_prove_nothing():
    assert CATALOGUE.named_by(Chat("Choosing an Atlas", ["Which is best?"])) is None
    assert CATALOGUE.named_by(Chat("Quillfeather Pricing", ["Is 5 too low?"])) == "quillfeather"


def test_a_late_mention_counts_only_if_it_recurs():
    start = ["Any soup ideas?"] * 4
    assert CATALOGUE.named_by(Chat("", [*start, "back to Quillfeather now"])) is None
    assert CATALOGUE.named_by(Chat("", [*start, *["now for Quillfeather"] * 2])) == "quillfeather"


def test_namesakes_cannot_be_told_apart():
    assert Catalogue({"a": ["api"], "b": ["api (acme)"]}).named_by(Chat("", ["in the api repo"])) is None


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text(max_size=20), st.text(max_size=40))
def test_any_name_and_text_are_safe(name, text):
    assert Catalogue({"p": [name]}).named_by(Chat(text, [f"{text} {name} {text}"])) in ("p", None)

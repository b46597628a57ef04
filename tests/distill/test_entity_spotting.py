from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mindgraph.distill.entities.joining import join, names_of
from mindgraph.distill.entities.spotting import spot


def found(*texts):
    """Each established entity's name with its kind and aliases. Each text is a conversation of its own."""
    occasions = Counter(form for text in texts for form in spot(text))
    joined, members = join(occasions), {}
    for form in occasions:
        members.setdefault(joined[form.key], []).append(form)
    named = [(kind, *names_of(forms, kind)) for (_, kind), forms in members.items() if kind]
    return {name: (kind, set(aliases)) for kind, name, aliases in named}


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("My sister Ana lives in Lisbon.", {"Ana": "person", "Lisbon": "place"}),
        ("talked to ana, she wants postgres 16", {"Ana": "person", "Postgres": "tool"}),
        ("dr okafor moved my appointment", {"Dr Okafor": "person"}),
        ("mark said the auth migration can wait", {"Mark": "person", "auth migration": "work"}),
        ("im building an app called birdsong", {"birdsong": "project"}),
        ("Project Atlas is in C# and Node.js", {"Atlas": "project", "C#": "tool", "Node.js": "tool"}),
        ("We rewrote it in Rust", {"Rust": "tool"}),
        ("My manager Paris Okafor wants it", {"Paris Okafor": "person"}),
        ("I joined Brightwell Logistics last year", {"Brightwell Logistics": "other"}),
        ("私はPostgresを使っています", {"Postgres": "tool"}),
        ("Wir haben die Datenbank jetzt auf SQLite umgestellt", {"SQLite": "tool"}),
    ],
)
def test_finds(text, kinds):
    assert {name: kind for name, (kind, _) in found(text).items()} == kinds


@pytest.mark.parametrize(
    "text",
    [
        "Hope you can help. Will this work? May I go on?",
        "Can You Please Write Me A Cover Letter For This Job",
        "WHY IS THIS STILL NOT WORKING AT ALL",
        "the rust on my bike is getting worse, and I phone them daily",
        "thx, thats definately teh wrong config lol",
        "fix the TypeError in src/Auth/Login.py, see `UserStore` and useMemo, https://Example.com/Docs",
        "The API returns JSON on Monday and in March",
        "Click the Save button",
    ],
)
def test_finds_no_junk(text):
    assert found(text) == {}


def test_variants_of_a_tool_are_one():
    assert found("We use PostgreSQL", "postgres 16 is out", "is postgres16 faster?", "Postgres it is") == {
        "Postgres": ("tool", {"PostgreSQL"})
    }


def test_variants_of_a_person_are_one():
    texts = ("my sister ana rang", "Ana Silva signed it", "Ana's flat is small", "ask Dr Silva")
    assert found(*texts) == {"Ana Silva": ("person", {"Ana", "Dr Silva"})}


def test_namesakes_stay_apart():
    assert set(found("Ana Silva signed it", "Ana Costa did not", "I asked Ana")) == {
        "Ana Silva",
        "Ana Costa",
        "Ana",
    }


def test_an_unknown_word_in_lower_case_needs_to_recur_or_be_known():
    assert found("quillby is slow") == {}
    assert list(found("quillby is slow", "restart quillby", "why did quillby crash")) == ["quillby"]
    assert list(found("quillby is slow", "We pay for Quillby")) == ["Quillby"]


@pytest.mark.parametrize(
    ("text", "closed"),
    [
        ("We moved the site from Heroku to Hetzner", ["Heroku"]),
        ("the auth migration is finally done", ["auth migration"]),
        ("I haven't finished the auth migration", []),
        ("Once the auth migration is done we ship", []),
        ("Styling is done with Tailwind", []),
    ],
)
def test_what_is_spoken_of_as_over(text, closed):
    assert [form.text for form in spot(text) if form.closes] == closed


_WORDS = "Ana Silva de the my sister Dr . , ' ’s İ ß ǅ 16 C++ .NET Go called of ` / é 東京 - migration"
_PIECES = [*_WORDS.split(), "\n"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(st.lists(st.sampled_from(_PIECES) | st.text(max_size=5), max_size=12).map(" ".join), max_size=4)
)
def test_any_texts_give_the_same_entities_in_any_order(texts):
    entities = found(*texts)
    assert entities == found(*reversed(texts))
    assert all(name.strip() for name in entities)

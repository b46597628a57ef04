import pytest

from mindgraph.language.rivals import groups, naming_the_rival


@pytest.mark.parametrize(
    ("earlier", "later", "expected"),
    [
        ("The API is in Flask", "my fastapi route hangs", "my fastapi (not Flask) route hangs"),
        ("It is written in Python", "We write it in Go now", "We write it in Go (not Python) now"),
        ("We use C++.", "We use C#.", "We use C# (not C++)."),
    ],
)
def test_the_rival_is_named(earlier, later, expected):
    assert naming_the_rival(earlier, later) == expected


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("We use Postgres", "PostgreSQL is slow today"),
        ("We use Postgres", "We moved from Postgres to SQLite"),
        ("We use Postgres", "We put Redis in front"),
        ("It is written in Python", "Go with the second one, and let's go home"),
        ("We use Postgres", "See docs/sqlite/README"),
        ("", "İstanbul ſQLite"),
    ],
)
def test_anything_else_is_left_as_it_is(earlier, later):
    assert naming_the_rival(earlier, later) == later


def test_every_group_has_rivals_and_none_twice():
    for group in groups():
        spellings = [spelling.lower() for thing in group for spelling in thing]
        assert len(group) > 1
        assert len(spellings) == len(set(spellings))

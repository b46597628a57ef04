from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mindgraph.attention.ledger import group_entries
from mindgraph.attention.ledger_corrections import find_correction
from mindgraph.attention.ledger_stance import are_opposed, differ_in_one_part, stance
from mindgraph.language.embedder import Embedder
from mindgraph.model.ledger import Entry, Result
from mindgraph.model.times import parse_time

PATTERNS = [
    ["Use pnpm.", "Use pnpm, not npm.", "We use pnpm.", "Used npm instead of pnpm"],
    ["Use npm."],
    ["Use yarn."],
    ["Don't use pnpm."],
    [
        "Run the database migrations before deploying",
        "Forgot to run migrations before the deploy",
        "Deployed without running the migrations first",
        "Never deploy without running migrations",
    ],
    ["Run the database migrations after deploying"],
    ["Deploy without running migrations"],
    ["Back up the database before running migrations"],
    ["Run the tests before committing", "Tests should be run before every commit"],
    ["Run the linter before committing"],
    ["Don't run the tests before committing"],
    ["Store timestamps in UTC"],
    ["Store timestamps in local time"],
    ["Set the timeout to 30 seconds"],
    ["Set the timeout to 60 seconds"],
    ["Convert tabs to spaces"],
    ["Convert spaces to tabs"],
    ["Stop adding emojis.", "Don't add emojis.", "No emojis."],
    ["Vor dem Commit die Tests ausführen", "vor dem Commit die Tests ausführen!"],
    ["Vor dem Commit die Tests nicht ausführen"],
]


@pytest.fixture(scope="module")
def vectors():
    lessons = [lesson for pattern in PATTERNS for lesson in pattern]
    return dict(zip(lessons, Embedder.load().embed(lessons), strict=True))


def entries_of(lessons):
    start = parse_time("2026-01-01")
    return [Entry(text, start + timedelta(n), Result.MISTAKE, text) for n, text in enumerate(lessons)]


def groups(patterns):
    return sorted(
        sorted(key for key in patterns if patterns[key] == group) for group in set(patterns.values())
    )


def test_lessons_are_grouped_by_meaning_and_opposites_kept_apart(vectors):
    assert groups(group_entries(entries_of(vectors), vectors)) == sorted(map(sorted, PATTERNS))


@settings(derandomize=True, deadline=None, max_examples=25)
@given(data=st.data())
def test_the_order_of_storing_does_not_matter_and_no_order_of_saying_joins_opposites(vectors, data):
    entries = entries_of(data.draw(st.permutations(list(vectors))))
    patterns = group_entries(entries, vectors)
    assert group_entries(data.draw(st.permutations(entries)), vectors) == patterns
    for a, b in [
        ("Use pnpm.", "Use npm."),
        ("Use pnpm.", "Don't use pnpm."),
        ("Store timestamps in UTC", "Store timestamps in local time"),
        ("Run the tests before committing", "Don't run the tests before committing"),
        ("Run the database migrations before deploying", "Run the database migrations after deploying"),
    ]:
        assert patterns[a] != patterns[b]


def test_without_vectors_the_same_terms_still_meet():
    patterns = group_entries(entries_of(["Use pnpm.", "We use pnpm, not npm", "Use npm."]), {})
    assert groups(patterns) == [["Use npm."], ["Use pnpm.", "We use pnpm, not npm"]]


@pytest.mark.parametrize(
    ("typed", "lesson"),
    [
        ("no, use pnpm", "Use pnpm."),
        ("No! Use pnpm in this repo. Then fix the build.", "Use pnpm."),
        ("no, use Go", "Use Go."),
        ("no, this project uses uv", "Use uv."),
        ("no, it’s pnpm not npm", "pnpm not npm."),
        ("You used npm again. Use pnpm instead.", "Use pnpm."),
        ("I told you not to touch the migrations", "Don't touch the migrations."),
        ("how many times do I have to tell you, never force push", "Never force push."),
        ("Stop adding emojis!", "Stop adding emojis."),
        ("wrong, tests go in tests/unit", "Tests go in tests/unit."),
        ("no, use logging, it's what we have\n```\nprint(1)\n```", "Use logging."),
    ],
)
def test_a_correction_gives_its_lesson(typed, lesson):
    assert find_correction(typed).lesson == lesson


@pytest.mark.parametrize(
    "typed",
    [
        "no, the other file",
        "no, use the second one",
        "no, use option B",
        "no, try again",
        "no, revert that",
        "no, keep going",
        "no, commit",
        "no, make the button bigger",
        "don't commit yet",
        "don't worry about it",
        "never mind",
        "No, I never got the email",
        "no, should I use pnpm?",
        "use pnpm",
        "```\nno, use pnpm\n```",
        "> no, use pnpm",
    ],
)
def test_what_holds_for_the_moment_only_is_no_lesson(typed):
    assert find_correction(typed) is None


_WORDS = ["no", "not", "use", "don't", "never", "prefer", "over", "to", "before", "pnpm", ",", ".", "\n", "é"]
_TEXTS = st.lists(st.sampled_from(_WORDS) | st.text(max_size=4), max_size=10).map(" ".join)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(_TEXTS, _TEXTS)
def test_the_rules_take_any_text_and_are_symmetric(a, b):
    correction = find_correction(a)
    assert correction is None or correction.lesson.strip(". ")
    assert not are_opposed(stance(a), stance(a))
    assert are_opposed(stance(a), stance(b)) == are_opposed(stance(b), stance(a))
    assert not differ_in_one_part(stance(a), stance(a))

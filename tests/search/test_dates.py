from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mindgraph.search.dates import read_periods

NOW = datetime(2026, 3, 18, 15, tzinfo=UTC)  # a Wednesday


@pytest.mark.parametrize(
    ("phrase", "start", "end"),
    [
        ("yesterday", "2026-03-17", "2026-03-18"),
        ("the day before yesterday", "2026-03-16", "2026-03-17"),
        ("this morning", "2026-03-18", "2026-03-19"),
        ("last week", "2026-03-09", "2026-03-16"),
        ("last weekend", "2026-03-14", "2026-03-16"),
        ("last Wednesday", "2026-03-11", "2026-03-12"),
        ("on Monday", "2026-03-16", "2026-03-17"),
        ("last month", "2026-02-01", "2026-03-01"),
        ("last year", "2025-01-01", "2026-01-01"),
        ("last March", "2025-03-01", "2025-04-01"),
        ("in March", "2026-03-01", "2026-04-01"),
        ("in October", "2025-10-01", "2025-11-01"),
        ("in January last year", "2025-01-01", "2025-02-01"),
        ("in May 2023", "2023-05-01", "2023-06-01"),
        ("on the 3rd of June, 2024", "2024-06-03", "2024-06-04"),
        ("on Feb 2", "2026-02-02", "2026-02-03"),
        ("on 2025-12-31", "2025-12-31", "2026-01-01"),
        ("last summer", "2025-06-01", "2025-09-01"),
        ("in 2024", "2024-01-01", "2025-01-01"),
        ("two months ago", "2026-01-01", "2026-02-01"),
        ("a few days ago", "2026-03-14", "2026-03-17"),
        ("in the past 10 days", "2026-03-08", "2026-03-19"),
        ("since January", "2026-01-01", "2026-03-19"),
        ("before June 2025", "0001-01-01", "2025-07-01"),
    ],
)
def test_periods(phrase, start, end):
    (period,), rest = read_periods(f"What broke {phrase}?", NOW)
    assert (str(period.start.date()), str(period.end.date())) == (start, end)
    assert rest.startswith("What broke")


@pytest.mark.parametrize(
    "text", ["may I march on", "listen on port 2024", "CVE-2024-11", "logs/2024-05-01.txt", "2025-13-45"]
)
def test_look_alikes_are_no_dates(text):
    assert read_periods(text, NOW) == ([], text)


WORDS = ["last", "in", "since", "before", "february", "29", "31", "0", "999", "years", "ago", "2024", "ſep"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(WORDS), max_size=6).map(" ".join), st.datetimes(timezones=st.just(UTC)))
def test_any_wording_on_any_day_gives_forward_periods(text, now):
    assert all(period.start < period.end for period in read_periods(text, now)[0])

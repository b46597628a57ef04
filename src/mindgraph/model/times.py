"""Times are aware datetimes in records, ISO 8601 in UTC outside, and microseconds in tables."""

from datetime import UTC, date, datetime, time, timedelta

from mindgraph.model.errors import InvalidInputError

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)
DAY_MICROS = 86_400_000_000


def now() -> datetime:
    return datetime.now(UTC)


def parse_time(text: str, *, end_of_day: bool = False) -> datetime:
    """Read ISO 8601. A time with no zone is UTC; a date alone is that day's start, or its end."""
    text = text.strip().upper()
    try:
        return datetime.combine(date.fromisoformat(text), time.max if end_of_day else time.min, UTC)
    except ValueError:
        pass
    try:
        moment = datetime.fromisoformat(text)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise InvalidInputError(
            f"{text[:40]!r} is not a time: use ISO 8601, such as 2026-03-04 or 2026-03-04T09:30:00Z"
        ) from None


def format_time(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat().replace("+00:00", "Z")


def to_micros(moment: datetime) -> int:
    return (moment - _EPOCH) // _MICROSECOND


def from_micros(micros: int) -> datetime:
    return _EPOCH + timedelta(0, 0, micros)  # a keyword would add half to the time

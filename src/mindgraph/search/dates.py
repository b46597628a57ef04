"""Finds the periods that a question speaks of, such as "last March" or "two weeks ago"."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from dateutil.relativedelta import relativedelta

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}  # northern
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_COUNTS = {"a": 1, "couple of": 2, "few": 3} | {word: n for n, word in enumerate(_NUMBERS, 1)}
_UNITS = {
    "day": relativedelta(days=1),
    "week": relativedelta(weeks=1),
    "month": relativedelta(months=1),
    "year": relativedelta(years=1),
}
_DAY, _MONTH, _YEAR = _UNITS["day"], _UNITS["month"], _UNITS["year"]

_PIECES = {
    "month": r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)",
    "day": r"(?P<day>\d\d?)(?:st|nd|rd|th)?",
    "year": r"(?P<year>(?:19|20)\d\d)",
    "of_year": r"(?:,? ?(?:of )?(?:(?P<year>(?:19|20)\d\d)|(?P<which_year>last|this) year))",
    "count": rf"(?:a )?(?P<count>\d{{1,3}}|{'|'.join(_COUNTS)})",
    "unit": rf"(?P<unit>{'|'.join(_UNITS)})",
    "season": rf"(?P<season>{'|'.join(_SEASONS)})",
    "weekday": rf"(?P<weekday>{'|'.join(_WEEKDAYS)})",
    "lead": r"(?:(?P<which>last|this)|in|during|since|from|before|after|until|of|early|late|mid)"
    r"[ -](?:the )?",
}
_OPEN_ENDED = re.compile(r"\b(since|after|before|until) (?:the )?$")

Parts = dict[str, str]
Span = tuple[datetime, datetime]


@dataclass(frozen=True, slots=True)
class Period:
    start: datetime
    end: datetime  # the first moment after it


def read_periods(text: str, now: datetime) -> tuple[list[Period], str]:
    """The periods named in `text`, and the text without them. A date with no year is the latest such."""
    today = now.replace(hour=0, minute=0, second=0, microsecond=0)
    periods = []
    for pattern, read in _READERS:
        for match in pattern.finditer(text):
            parts = {name: value.lower() for name, value in match.groupdict().items() if value}
            try:
                start, end = read(parts, today)
                lead = text[max(match.start() - 12, 0) : match.start()] + parts.get("lead", "")
                periods.append(_opened(Period(start, end), lead.lower(), today))
            except (ValueError, OverflowError, KeyError):  # no such day
                continue
            text = text[: match.start()] + " " * len(match[0]) + text[match.end() :]
    return periods, " ".join(text.split())


def _opened(period: Period, lead: str, today: datetime) -> Period:
    word = _OPEN_ENDED.search(lead)
    if not word:
        return period
    if word[1] in ("since", "after"):
        return Period(period.start, max(period.end, today + _DAY))
    return Period(datetime.min.replace(tzinfo=today.tzinfo), period.end)


def _yearly(parts: Parts, today: datetime, month: int, day: int, length: relativedelta) -> Span:
    if "year" in parts or "which_year" in parts:
        year = int(parts.get("year") or today.year - (parts["which_year"] == "last"))
        start = today.replace(year=year, month=month, day=day)
    else:
        start = today.replace(month=month, day=day)
        while start > today or (parts.get("which") == "last" and start + length > today):
            start -= _YEAR
    return start, start + length


def _date(parts: Parts, today: datetime) -> Span:
    month = int(parts["month"]) if parts["month"].isdigit() else _MONTHS.index(parts["month"][:3]) + 1
    return _yearly(parts, today, month, int(parts.get("day", 1)), _DAY if "day" in parts else _MONTH)


def _season(parts: Parts, today: datetime) -> Span:
    return _yearly(parts, today, _SEASONS[parts["season"]], 1, _MONTH * 3)


def _year(parts: Parts, today: datetime) -> Span:
    return _yearly(parts, today, 1, 1, _YEAR)


def _start_of(unit: str, day: datetime) -> datetime:
    days = {"day": 0, "week": day.weekday(), "month": day.day - 1, "year": day.timetuple().tm_yday - 1}
    return day - _DAY * days[unit]


def _count(parts: Parts) -> int:
    count = parts.get("count", "1")
    return _COUNTS.get(count) or int(count)


def _ago(parts: Parts, today: datetime) -> Span:
    unit = _UNITS[parts["unit"]]
    slack = int(parts["count"] in ("few", "couple of"))
    start = _start_of(parts["unit"], today - unit * _count(parts))
    return start - unit * slack, start + unit * (1 + slack)


def _past(parts: Parts, today: datetime) -> Span:
    return today - _UNITS[parts["unit"]] * _count(parts), today + _DAY


def _calendar(parts: Parts, today: datetime) -> Span:
    unit = _UNITS[parts["unit"]]
    start = _start_of(parts["unit"], today) - unit * (parts["which"] == "last")
    return start, start + unit


def _weekday(parts: Parts, today: datetime) -> Span:
    back = (today.weekday() - _WEEKDAYS.index(parts.get("weekday", "saturday"))) % 7
    days = 1 if "weekday" in parts else 2
    start = today - _DAY * (back + 7 * (back < days and parts.get("which") == "last"))
    return start, start + _DAY * days


def _near_day(parts: Parts, today: datetime) -> Span:
    start = today - _DAY * ("yesterday" in parts) - _DAY * ("earlier" in parts)
    return start, start + _DAY


_FORMS: list[tuple[str, Callable[[Parts, datetime], Span]]] = [
    (r"{year}-(?P<month>\d\d)(?:-(?P<day>\d\d))?", _date),
    (r"{day} (?:of )?{month}{of_year}?", _date),
    (r"{month}\.? (?:the )?{day}{of_year}?", _date),
    (r"{month}{of_year}", _date),
    (r"(?P<lead>{lead}){month}", _date),  # alone, "may" and "march" are other words
    (r"{season}{of_year}", _season),
    (r"(?:(?P<which>last|this)|(?:in|during|over) the) {season}", _season),
    (r"(?P<lead>{lead}){year}", _year),
    (r"{count} {unit}s? (?:ago|back)", _ago),
    (r"(?:last|past) {count} {unit}s", _past),
    (r"(?:past|the last) {unit}(?! of)", _past),
    (r"(?<!the )(?P<which>last|this) {unit}", _calendar),
    (r"(?:(?P<which>last|this)|on) {weekday}", _weekday),
    (r"(?:(?P<which>last|this)|(?:at|on|over) the) weekend", _weekday),
    (r"(?P<earlier>day before )?(?P<yesterday>yesterday|last night)", _near_day),
    (r"today|this (?:morning|afternoon|evening)", _near_day),
]
_READERS = [
    (re.compile(rf"(?<![\w/.-])(?:{form.format(**_PIECES)})(?![\w/-]|\.\w)", re.IGNORECASE), read)
    for form, read in _FORMS
]

"""Reads dates as Google and Cursor print them for people, in the language and zone of the account."""

import re
import unicodedata
from datetime import UTC, datetime, timedelta

# Each month's openings, without accents. The longest that fits wins: "marras" is not March.
_MONTHS = (
    "jan ene gen sty led oca tammi ian янв січ ιαν ינו يناير जन ม.ค sij",
    "feb fev lut uno sub helmi фев лют φεβ פבר فبراير फ ก.พ velj",
    "mar mrz mrt maa bre maalis мар бер μαρ מרץ مارس मार มี.ค ozu",
    "apr abr avr kwi dub nis huhti апр кві απρ אפר أبريل अप เม.ย tra",
    "may mai mag mei maj kve touko мая май тра μαι מאי مايو मई พ.ค svi",
    "jun juin giu cze cvn cerv haz kesa iun июн чер ιουν יונ يونيو जून มิ.ย",
    "jul juil lug lip cvc cervenc cervenec tem heina iul июл лип ιουλ יול يوليو जुल ก.ค",
    "aug ago aou sie srp agu agt elo авг сер αυγ אוג أغسطس अग ส.ค kol",
    "sep set wrz zar eyl syys szep сен вер σεπ ספט سبتمبر सित ก.ย ruj",
    "oct okt out ott paz rij eki loka окт жов οκτ אוק أكتوبر अक ต.ค",
    "nov lis kas marras noi ноя лис νοε נוב نوفمبر नव พ.ย stu",
    "dec dez dic des gru pro ara joulu дек гру δεκ דצמ ديسمبر दिस ธ.ค",
)
_ZONES = {
    -10: "HST",
    -9: "AKST",
    -8: "PST AKDT",
    -7: "MST PDT",
    -6: "CST MDT",
    -5: "EST CDT COT PET",
    -4: "EDT AST CLT",
    -3: "ADT BRT ART CLST",
    1: "CET MEZ SEČ BST WEST WAT HNEC",
    2: "CEST MESZ SELČ EET OEZ SAST CAT HAEC",
    3: "EEST OESZ MSK TRT EAT IDT",
    4: "GST",
    5: "PKT",
    5.5: "IST",
    7: "WIB ICT",
    8: "SGT HKT AWST PHT MYT WITA",
    9: "JST KST",
    9.5: "ACST",
    10: "AEST",
    10.5: "ACDT",
    11: "AEDT",
    12: "NZST",
    13: "NZDT",
}
_HOURS_BY_ZONE = {name: hours for hours, names in _ZONES.items() for name in names.split()}

_CLOCK = re.compile(r"(?<![\d+−:-])(\d{1,2})(?::(\d\d)(?::(\d\d))?|\.(\d\d)\.(\d\d)(?![\d.]))")
_OFFSET = re.compile(r"(?:GMT|UTC) ?([+−-])(\d{1,2})(?:[:.]?(\d\d))?")
_AFTERNOON = re.compile(r"(?<![a-z])p\.? ?m\b|下午|晚上|午後|오후|μ\.μ|(?<!\w)م(?!\w)", re.IGNORECASE)
_MORNING = re.compile(r"(?<![a-z])a\.? ?m\b|上午|凌晨|午前|오전|π\.μ|(?<!\w)ص(?!\w)", re.IGNORECASE)
_LONGEST = 80
_BUDDHIST_YEARS = 543


def _plain(text: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.lower()))


_MONTH_BY_OPENING = {_plain(name): month for month, names in enumerate(_MONTHS, 1) for name in names.split()}


def looks_like_date(text: str) -> bool:
    """True for a short line with a year and a time to the second, even if its month is unknown."""
    clock = _CLOCK.search(text) if len(text) <= _LONGEST else None
    return bool(clock and (clock[3] or clock[5]) and re.search(r"(?<!\d)\d{4}(?!\d)", text))


def local_date(text: str) -> datetime | None:
    """A zone that is not known is taken as UTC. In 1/2/2026, the month is first only beside AM or PM."""
    text = " ".join(text.split())
    clocks = list(_CLOCK.finditer(_OFFSET.sub(lambda found: " " * len(found[0]), text)))
    if len(text) > _LONGEST or not clocks:
        return None
    clock = clocks[-1]
    hour, minute, second = int(clock[1]), int(clock[2] or clock[4]), int(clock[3] or clock[5] or 0)
    if _AFTERNOON.search(text):
        hour = hour % 12 + 12
    elif _MORNING.search(text):
        hour %= 12
    before, after = text[: clock.start()], text[clock.end() :]
    date = before if re.search(r"\d{4}", before) else _OFFSET.sub("", after)
    try:
        year, month, day = _day(date, month_first=bool(re.search(r"\b[AP]M\b", text)))
        return datetime(year, month, day, hour, minute, second, tzinfo=UTC) - _zone(after)
    except (ValueError, OverflowError):
        return None


def _day(text: str, *, month_first: bool) -> tuple[int, int, int]:
    numbers = [int(number) for number in re.findall(r"\d+", text)]
    (year,) = (number for number in numbers if number > 1900)
    rest = [number for number in numbers if number != year]
    if len(rest) == 1:
        month, day = _month(text), rest[0]
    else:
        day, month = rest
        if numbers[0] == year or month > 12 or (month_first and day <= 12):
            month, day = day, month
    return year - _BUDDHIST_YEARS if year > 2500 else year, month, day


def _month(text: str) -> int:
    for word in re.split(r"[\s\d,/'’-]+", _plain(text)):
        for start in (0, 1) if word.startswith("ב") else (0,):  # Hebrew prefixes "in"
            for end in range(len(word), start, -1):
                if month := _MONTH_BY_OPENING.get(word[start:end]):
                    return month
    raise ValueError


def _zone(text: str) -> timedelta:
    if offset := _OFFSET.search(text):
        span = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return span if offset[1] == "+" else -span
    return timedelta(hours=next((_HOURS_BY_ZONE[word] for word in text.split() if word in _HOURS_BY_ZONE), 0))

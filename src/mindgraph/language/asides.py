"""English cues that a statement does not say how things are now."""

import re

_IMAGINED = (
    r"\bif (?:i|we)\b.*(?:'d|\bwould|\bcould|\bmight)\b"
    r"|(?:'d|\bwould)\b.*\bif (?:i|we) (?:ever|had|were|could|got)\b"
    r"|\b(?:maybe|perhaps|someday|some day|hypothetically|what if|suppose|i wish|wonder(?:ing)? if"
    r"|(?:i|we) might|tempted to|toying with|thinking (?:about|of)|considering|dream(?:ing)? (?:of|about))\b"
)
_BYGONE = (
    r"\b(?:(?:i|we|it) used to|back (?:when|then|in (?:the day|\d{4}|school|college))|years ago"
    r"|as a (?:kid|child|student)|(?:at|in) (?:my|our) (?:old|previous|last|first|former) \w+"
    r"|originally|formerly|growing up)\b"
    r"|^(?:before|when|while) (?:i|we) (?:was|were|had|first|came|ran|\w+ed)\b"
)
_DECLINED = (
    r"\b(?:decided (?:against|not to)|(?:said|told \w+) no|vetoed|rejected|declined|not worth"
    r"|(?:turned|shot|voted) (?:\w+ )?down|ruled (?:\w+ )?out|passed on"
    r"|(?:dropped|scrapped|shelved) th\w+ idea)\b"
    r"|\b(?:considered|evaluat(?:ed|ing)|thought about|looked (?:at|into)|talked about|debated"
    r"|suggested|proposed|pitched|floated|almost|nearly)\b.*\b(?:but|and decided)\b"
)
_UNREAL = re.compile(f"{_IMAGINED}|{_BYGONE}")
_TURNED_DOWN = re.compile(_DECLINED)
_CHANGED = re.compile(r"\b(?:now|nowadays|these days|switched|instead)\b")


def is_imagined_or_bygone(text: str) -> bool:
    return _has(_UNREAL, text)


def is_declined(text: str) -> bool:
    return _has(_TURNED_DOWN, text)


def plain(text: str) -> str:
    return text[:400].lower().replace("’", "'")


def _has(cue: re.Pattern[str], text: str) -> bool:
    return bool(cue.search(plain(text))) and not _CHANGED.search(plain(text))

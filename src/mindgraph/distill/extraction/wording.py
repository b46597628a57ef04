"""Makes a span read sensibly alone, with no words but the message's own."""

import re
from typing import NamedTuple

from mindgraph.language.gate import Place, Span

LONGEST = 160

_LEAD_IN = re.compile(
    r"(?:[^\w\"'“‘$£€#@~./]+|[./]+(?!\w)|(?:and|but|so|also|btw|fyi|oh|ok|okay|well|anyway|plus|because|cos|bc"
    r"|by the way|for context|actually)\b(?![-'’]))*",
    re.IGNORECASE,
)
_LOOSE_END = re.compile(
    r"(?:[\s,;:.!(—–-]|\b(?:and|but|so|or|because|since|which|the|btw|fyi|lol|tho|though)\b)+$", re.IGNORECASE
)
# "…which is what we run it on" names its object before the span.
_DANGLING = re.compile(r"\b(?:(?<!is )(?<!now )(?<!always )on|with|at|for|to|from|of|by|as|an?|my|our)$")
_NEGATION_BEFORE = re.compile(
    r"\b(?:(?:i|we) )?(?:(?:do|does|did|am|are|is) )?(?:not|never|no longer|\w+n['’]t|dont|cant)"
    r"(?: (?:think|believe|sure|true)(?: that)?)? $",
    re.IGNORECASE,
)
_SUPPOSING_BEFORE = re.compile(
    r"\b(?:if|unless|whether|suppose|supposing|imagine|pretend|let['’]?s say|i wish)(?: that)? $",
    re.IGNORECASE,
)
_CLAUSE_BREAK = re.compile(r"[.;] |,? (?:because|since|so|which) |, and | [—–-] | \(")
_QUESTION = re.compile(r"\?(\s|$)")
_OPENING_PRONOUN = re.compile(r"(he|she|they|it)(?:['’]?(s|re|ll|ve)|(?![\w'’-]))(?!\w)", re.IGNORECASE)
_OPENING_POSSESSIVE = re.compile(r"(his|her|their)\b", re.IGNORECASE)
_LEANS = re.compile(r"\b(he|she|they|it|its|him|his|her|them|their|that|those|both|one)\b", re.IGNORECASE)
_OWN_SUBJECT = re.compile(r"(?i:i|im|ive|we|my|our)\b|The ")
_SENTENCE_SUBJECT = re.compile(
    r"(?:^|[.!?] |\n)((?:The|My|Our)(?: [\w'’-]+){1,3}?) (?:is|was|runs)\b[^.!?\n]*\. $"
)
_EMPTY_IT = re.compile(r"\b(to|that|when|if|takes|took|turn(s|ed)|seems|looks|rain\w*|snow\w*|been)\b")
_PERFECT = re.compile(
    r" (?:(?:just|already|never|always|now) )?"
    r"(got|been|had|gone|left|moved|become|decided|switched|started|quit)\b"
)
_CONTRACTED = {"": "", "s": " is", "re": " are", "ll": " will", "ve": " have"}
_RELATIVE = re.compile(
    r"\b(?i:my|our) (?:(?:little|big|older|younger|new|best) )?(?:mum|mom|mother|dad|father|son"
    r"|daughter|wife|husband|partner|sister|brother|\w*friend|boss|manager|dog|cat"
    r"|kids?|parents|grand\w+)\b(?: [A-Z][a-z]+)?"
)


class Worded(NamedTuple):
    text: str
    start: int
    end: int


def standalone(message: str, span: Span, subjects: list[Place]) -> Worded | None:
    """None if the span cannot stand alone, or would claim more than the message does."""
    start = span.start
    if lead_in := _LEAD_IN.match(message, start, span.end):
        start = lead_in.end()
    before = max(0, start - 40)
    if _SUPPOSING_BEFORE.search(message, before, start):
        return None
    if negation := _NEGATION_BEFORE.search(message, before, start):
        start = negation.start()
    if named := next((place for place in subjects if place[0] < start <= place[1] + 1), None):
        start = start if _OPENING_PRONOUN.match(message, start) else named[0]
    text = one_line(message[start : span.end])
    if len(text.split()) < 2 or _QUESTION.search(text):
        return None
    resolved = _with_subject(text, message[:start], subjects)
    if resolved == text and _DANGLING.search(text):
        return None
    fitted = fit(resolved) if resolved else None
    return Worded(_capitalised(fitted), start, span.end) if fitted else None


def one_line(text: str) -> str:
    text = "".join(character for character in " ".join(text.split()) if character.isprintable())
    text = _LOOSE_END.sub("", text.replace("**", ""))
    for opening, closing in ("()", "“”"):
        if text.count(opening) > text.count(closing):
            text += closing
        elif text.count(opening) < text.count(closing):
            text = text.replace(closing, "", 1)
    for quote in '"`':
        if text.count(quote) % 2:
            text = text + quote if f" {quote}" in text else text.replace(quote, "", 1)
    return text


def fit(text: str, room: int = LONGEST) -> str | None:
    """Drops trailing clauses until the text fits. A cut anywhere else could change its meaning."""
    if len(text) <= room:
        return text
    cut = max((found.start() for found in _CLAUSE_BREAK.finditer(text, 20, room)), default=None)
    return one_line(text[:cut]) if cut else None


def _with_subject(text: str, before: str, subjects: list[Place]) -> str | None:
    earlier = [(start, end) for start, end in subjects if end <= len(before)]
    subject = one_line(before[slice(*earlier[-1])]) if earlier else None
    pronoun, possessive = _OPENING_PRONOUN.match(text), _OPENING_POSSESSIVE.match(text)
    opening = pronoun or possessive
    if not subject and opening and opening[1].lower() == "it":
        named = _SENTENCE_SUBJECT.search(before[-300:])
        subject = named[1] if named and not _EMPTY_IT.search(text) else None
    elif not subject and opening:
        subject = next(reversed(_RELATIVE.findall(before[-300:])), None)
        if not subject:
            return None
    if not subject or subject.casefold() in text.casefold() or _QUESTION.search(subject):
        return text
    if possessive:
        return f"{subject}'s{text[possessive.end() :]}"
    if pronoun and pronoun[1].lower() != "they" and pronoun[0].lower() != "its":
        rest, contraction = text[pronoun.end() :], (pronoun[2] or "").lower()
        return (
            subject
            + (" has" if contraction == "s" and _PERFECT.match(rest) else _CONTRACTED[contraction])
            + rest
        )
    is_near = len(before) - earlier[-1][1] < 40 if earlier else False
    return (
        f"{subject}: {text}"
        if opening or _LEANS.search(text) or (is_near and not _OWN_SUBJECT.match(text))
        else text
    )


def _capitalised(text: str) -> str:
    """Leaves names such as iOS and main.py as they were typed."""
    return text[0].upper() + text[1:] if re.match(r"[a-z]+(['’][a-z]+)?[ ,:]", text) else text

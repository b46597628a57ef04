"""Tells what a person typed from what they pasted, as far as its shape shows. The gate does the rest."""

import re
from collections.abc import Iterator

# Nobody types more than this; in a longer text their own words are at the ends.
_LONGEST_TYPED = 4000
_HEAD, _TAIL = 1200, 600
_MOST_PASSAGES = 12
_LINE_SAMPLE = 300

_LINE = re.compile(r"[^\n]*\n?")
_FENCE = re.compile(r'\s*(`{3,}|~{3,}|""")')
_MAIL_START = re.compile(
    r"(From|Sent|Subject): \S|-+ ?(Forwarded|Original) [Mm]essage|Begin forwarded message"
    r"|On .{6,120} wrote:$|Dear [\w .'-]{2,40}[,:]$"
)
# Only below the first line: there it is the person who greets the assistant.
_GREETING = re.compile(r"(Hi|Hello|Hey|Good (morning|afternoon|evening))( [\w.'-]+){0,3},$")
_SIGN_OFF = re.compile(
    r"((best|kind|warm|many) )?(regards|wishes|thanks)[,.!]?$"
    r"|(yours )?(sincerely|faithfully|truly),?$|(best|cheers|regards|thanks),( [\w.'-]+){0,3}$",
    re.IGNORECASE,
)
_MACHINE_LINE = re.compile(
    r"""
      > | \$\  | // | /\* | \#include | \#! | @@\  | diff\ --git | \|.*\|$ | </?[a-zA-Z][^>]*>$
    | \[?\d{4}-\d\d-\d\d[T\ ]\d\d:\d\d | \[?\d\d:\d\d:\d\d
    | \[?(TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL|FAILED)\b[\]:\ ] | npm\ (ERR|WARN)
    | Traceback\ \( | File\ ".*",\ line | at\ \S+\ ?\(.*\)$ | [\w.]+(Error|Exception):
    | (def|class|fn|func|function)\ \w+.*[:{]$ | (from\ [\w.]+\ import|import\ [\w.]+$)
    | [\w.\[\]]+\ [+:]?=\ \S+$ | "[^"]+":\  | [\]})]+[,;]?$ | .*(\{|\);)$
    """,
    re.VERBOSE,
)
_INDENTED = re.compile(r"( {4}|\t)\s*(?![-*•]\s|\d+[.)]\s)\S")
_SENTENCE_BREAK = re.compile(r"[.!?]\s+|\n")


def typed_passages(message: str) -> list[tuple[int, str]]:
    """Each stretch of prose with its offset: a bounded amount, however long the message."""
    places: list[tuple[int, int]] = []
    for start, end in _prose_lines(message):
        joins = bool(places) and places[-1][1] == start
        places.append((places.pop()[0] if joins else start, end))
    places = [(start, end) for start, end in places if any(map(str.isalnum, message[start:end]))]
    if len(places) > _MOST_PASSAGES:
        places = places[: _MOST_PASSAGES - 2] + places[-2:]
    if sum(end - start for start, end in places) > _LONGEST_TYPED:
        places = _ends(message, places)
    return [(start, message[start:end].rstrip()) for start, end in places if start < end]


def _prose_lines(message: str) -> Iterator[tuple[int, int]]:
    fence: str | None = None
    in_mail = signed = False
    for found in _LINE.finditer(message):
        line = found[0][:_LINE_SAMPLE].strip()
        if fence:
            fence = None if fence in found[0] else fence
        elif opening := _FENCE.match(line):
            fence = None if opening[1] in line[opening.end() :] else opening[1]
        elif in_mail:
            in_mail = not (signed and not line)  # the signature ends at a blank line
            signed = in_mail and (signed or bool(_SIGN_OFF.match(line)))
        elif _MAIL_START.match(line) or (found.start() and _GREETING.match(line)):
            in_mail = True
        elif line.endswith("```"):
            fence = "```" if found[0].count("```") % 2 else None
            yield found.start(), found.start() + found[0].index("```")
        elif not _MACHINE_LINE.match(line) and not (found.start() and _INDENTED.match(found[0])):
            yield found.span()


def _ends(message: str, places: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """The whole sentences at the very start and the very end."""
    (first, first_end), (last_start, last) = places[0], places[-1]
    if first_end - first > _HEAD:
        breaks = _SENTENCE_BREAK.finditer(message, first, first + _HEAD)
        first_end = max((found.end() for found in breaks), default=first)
    if last - last_start > _TAIL:
        found = _SENTENCE_BREAK.search(message, last - _TAIL, last)
        last_start = found.end() if found else last
    return [(first, first_end), (last_start, last)]

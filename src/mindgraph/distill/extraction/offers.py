"""Resolves "yes, the second one" from the assistant's turn before."""

import re
from itertools import pairwise

from mindgraph.distill.extraction.wording import LONGEST, Worded, fit, one_line
from mindgraph.language.gate import Gate, Reading

_PREFIX = "Decided: "
_OFFER_CHARACTERS = 4000
_SHORT_OFFER = 400
_ACCEPTS = 0.5
_MAY_ACCEPT = 0.1

_FIRST_SENTENCE = re.compile(r"\s*(?:(?:\w+[.!] +){0,2})[^.!?\n]{0,120}[.!?]?")
_AGREEING = re.compile(
    r"\W*(yes|yeah|yep|yup|sure|agreed|sounds good|do (it|that))\b"
    r"|.*\b(go(ing)? (with|for)|let['’]?s (do|go|use)|it is|(i|we)['’]?ll (take|do|use))\b",
    re.IGNORECASE,
)
_REFUSING = re.compile(
    r"\b(not|no|nah|neither|dont|never|nor|explain|about|more on)\b|n['’]t\b|\?", re.IGNORECASE
)
_ORDINAL = re.compile(
    r"\b(first|1st|former|second|2nd|third|3rd|fourth|4th|last|latter)"
    r"(?= (?:one|option|idea|approach|way|suggestion|choice|variant"
    r"|plan|please|sounds|seems|is|then|it is)\b|\s*(?:[,.!;]|$))"
    r"|(?:\b(?:option|number|plan|approach) ?|#|\()([1-4a-d]|one|two|three|four)\b"
    r"|(?:^|\b(?:with|for|do|take|ok|yes|yeah),? )([1-4a-d])(?=\s*(?:[,.!;)]|$|please|then|it is))",
    re.IGNORECASE,
)
_POSITIONS = {
    word: position
    for position, words in enumerate(
        (
            "last latter",
            "first 1st former 1 a one",
            "second 2nd 2 b two",
            "third 3rd 3 c three",
            "fourth 4th 4 d four",
        ),
        start=-1,
    )
    for word in words.split()
}
_NUMBERED = re.compile(
    r"(?:\b(?:option|approach|plan) ([1-9a-d])\b(?:\*\*)?(?: is| would be|[:.)]| [—–-])?"
    r"|(?<![\w)])\(?([1-9a-d])\)|(?:^[#* ]*|(?<=[:.;,] )|(?<= or ))([1-9])\.(?=[ *]))",
    re.IGNORECASE | re.MULTILINE,
)
_BULLET = re.compile(r"^[-*•] +(.+)", re.MULTILINE)
_SENTENCE_END = re.compile(r"[.!?;](?:\s|$)|\n")
_ALTERNATIVE = re.compile(r",? or\b,? |[.?] (?:Or|Alternatively|Otherwise),? ")
_PROPOSING = re.compile(
    r"^.*?\b(?:(?:you|we|i) (?:could|can|might|may)|options?(?: are|:)|would you (?:rather|prefer|like)"
    r"|(?:shall|should) (?:i|we)|do you want)(?: either| also)?(?: to)? |^(?:either|or) ",
    re.IGNORECASE,
)
_ASIDE = re.compile(r",? (?:which|but|though|although|if you)\b")
_TERM = re.compile(
    r"\b(?!(?:the|and|for|with|you|that|this|yes|lets?|use|one|option|going|then|good|will|can)\b)\w[\w+#-]{2,}"
)


def accepted_option(gate: Gate, previous: str, reply: str, reading: Reading) -> Worded | None:
    """The decision that a reply takes by accepting an offer, placed at the words that accept."""
    marked = max(reading.spans, key=lambda span: span.acceptance, default=None)
    hint = marked.acceptance * marked.confidence if marked else 0.0
    opening = _FIRST_SENTENCE.match(reply)
    if marked and hint > 0.3:
        start, end = marked.start, marked.end
    elif opening and not any(span.start < opening.end() and span.confidence > 0.7 for span in reading.spans):
        start, end = opening.span()
    else:
        return None
    answer = reply[start:end].strip()
    offer = re.sub(r"```.*?(```|$)", "", previous, flags=re.DOTALL)[-_OFFER_CHARACTERS:]
    options = _options(offer)
    chosen = _by_position(answer, options) or _by_name(answer, options)
    if not (chosen or hint > _MAY_ACCEPT or _AGREEING.match(answer)):
        return None

    if len(offer) > _SHORT_OFFER and options:
        offer = " or ".join(option[:100] for option in options) + "?"
    offer = offer[-_SHORT_OFFER:]
    read = gate.read_reply(offer, reply)
    is_plain_choice = chosen and not _REFUSING.search(answer)
    if (max(read.acceptance, hint) if is_plain_choice else read.acceptance) < _ACCEPTS:
        return None
    if not is_plain_choice:
        chosen = offer[slice(*read.option)] if read.option else None
    text = fit(_PREFIX + one_line(chosen), LONGEST) if chosen and "?" not in chosen else None
    return Worded(text, start, end) if text and text != _PREFIX else None


def _options(offer: str) -> list[str]:
    """What the turn offers to choose from, in its order; empty if it shows no choice."""
    for items in (_numbered(offer), _BULLET.findall(offer), _alternatives(offer)):
        options = [_ASIDE.split(_SENTENCE_END.split(item.strip(" \n*:"))[0])[0] for item in items]
        if len(options) > 1:
            return [one_line(option) for option in options]
    return []


def _numbered(offer: str) -> list[str]:
    """The last list that counts up from 1 or A."""
    lists: list[list[re.Match[str]]] = [[]]
    for mark in _NUMBERED.finditer(offer):
        label = (mark[1] or mark[2] or mark[3]).lower()
        position = int(label) - 1 if label.isdigit() else ord(label) - ord("a")
        if position == 0:
            lists.append([mark])
        elif position == len(lists[-1]):
            lists[-1].append(mark)
    marks = next((marks for marks in reversed(lists) if len(marks) > 1), None)
    if not marks:
        return []
    return [offer[one.end() : other.start()] for one, other in pairwise(marks)] + [offer[marks[-1].end() :]]


def _alternatives(offer: str) -> list[str]:
    """The parts of the last "this, that or the other"."""
    joints = list(_ALTERNATIVE.finditer(offer))
    if not joints:
        return []
    joint = next((joint for joint in reversed(joints) if joint[0][0] != " "), joints[-1])
    head = _PROPOSING.sub("", _SENTENCE_END.split(offer[: joint.start()])[-1].strip()).split(": ")[-1]
    firsts = (
        _ALTERNATIVE.split(head) if ", or " in head else re.split(r", (?!which|but|so|and|with|though)", head)
    )
    last = _SENTENCE_END.split(offer[joint.end() :])[0]
    return [*firsts, _PROPOSING.sub("", last)]


def _by_position(answer: str, options: list[str]) -> str | None:
    named = {_POSITIONS[(found[1] or found[2] or found[3]).lower()] for found in _ORDINAL.finditer(answer)}
    return options[named.pop()] if len(named) == 1 and options and max(named) < len(options) else None


def _by_name(answer: str, options: list[str]) -> str | None:
    said = _terms(answer)
    shared = [len(said & _terms(option)) for option in options]
    most = max(shared, default=0)
    return options[shared.index(most)] if most and shared.count(most) == 1 else None


def _terms(text: str) -> set[str]:
    return {term[:5] for term in _TERM.findall(text.lower())}

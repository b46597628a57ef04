"""Resolves "yes, the second one" from the assistant's turn before."""

import re

from mindgraph.distill.extraction.options import alternatives, clauses, listed, worded
from mindgraph.distill.extraction.wording import Worded, fit
from mindgraph.language.gate import Gate, Place, Reading, Reply

_PREFIX = "Decided: "
_OFFER_CHARACTERS = 4000
_READ_CHARACTERS = 400  # of an offer, by the model
_ACCEPTS = 0.5
_MAY_ACCEPT = 0.1
_MAY_BE_OPTION = 0.15

_CODE_OR_TABLE = re.compile(r"```.*?(```|\Z)|^\|[^\n]*", re.DOTALL | re.MULTILINE)
# A decision taken elsewhere and now reported answers no offer.
_REPORTING = re.compile(r"\W*(i|we)(['’]ve| have)? (decided|chose|picked|settled|agreed)\b", re.IGNORECASE)
_FIRST_SENTENCE = re.compile(r"\s*(?:\w+[.!] +){0,2}[^.!?\n]{0,120}[.!?]?")
_AGREEING = re.compile(
    r"\W*(yes|yeah|yep|yup|sure|agreed|sounds good|do (it|that))\b"
    r"|.*\b(go(ing)? (with|for)|let['’]?s (do|go|use)|it is|(i|we)['’]?ll (take|do|use))\b",
    re.IGNORECASE,
)
_ADVISING = re.compile(r"I(['’]d| would| recommend| suggest| lean)\b")
_PARTS = re.compile(r"[,.;!] | but | because ")
_REFUSING = re.compile(r"\b(not|neither|dont|never|nor)\b|n['’]t\b|\?", re.IGNORECASE)
_ORDINAL = re.compile(
    r"""\b(former|latter|middle)\b
    | (?:^|\b(?:the|ok|yes|yeah),?\ )(first|1st|second|2nd|third|3rd|fourth|4th|last|alternative)\b
      (?!\ (?:time|day|week|month|year|thing|step|two|few|of\ all))
    | (?:\b(?:option|number|plan|approach)\ ?|\#|\()([1-4a-d]|one|two|three|four)\b
    | (?:^|\b(?:with|for|do|take|ok|yes|yeah),?\ )([1-4a-d])(?=\s*(?:[,.!;)]|$|please|then|it\ is|sounds))
    """,
    re.IGNORECASE | re.VERBOSE,
)
_POSITIONS = {
    word: position
    for position, words in {
        0: "first 1st former 1 a one",
        1: "second 2nd middle 2 b two",
        2: "third 3rd 3 c three",
        3: "fourth 4th 4 d four",
        -1: "last latter alternative",
    }.items()
    for word in words.split()
}
_TERM = re.compile(
    r"\b(?!(?:the|and|for|with|you|that|this|yes|lets?|use|one|option|going|then|good|will|can)\b)"
    r"(?:\w[\w+#]{2,}|\d+\b)"
)


def accepted_option(gate: Gate, previous: str, reply: str, reading: Reading) -> Worded | None:
    """The decision that a reply takes by accepting an offer, placed at the words that accept."""
    place, hint = _answer(reply, reading)
    answer = reply[slice(*place)].strip()
    if not answer or states_its_own_decision(answer):
        return None
    offer = _CODE_OR_TABLE.sub("", previous)[-_OFFER_CHARACTERS:]
    options = listed(offer) or alternatives(offer)
    chosen = _picked(answer, offer, options)
    agrees = (hint > _MAY_ACCEPT or _AGREEING.match(answer)) and not _REFUSING.search(_PARTS.split(answer)[0])
    if not (chosen or agrees):
        return None

    if chosen and len(offer) > _READ_CHARACTERS:
        gist = " or ".join(worded(offer, option)[:100] for option in options or [chosen])
        read = gate.read_reply(f"You could {gist}."[-_READ_CHARACTERS:], reply)
    else:
        read = gate.read_reply(offer, reply, since=len(offer) - _READ_CHARACTERS)
    if (max(read.acceptance, (read.acceptance + hint) / 2) if chosen else read.acceptance) < _ACCEPTS:
        return None
    chosen = chosen or _implied(read, offer, options)
    if chosen and chosen not in options and _ORDINAL.search(advice := offer[slice(*chosen)]):
        chosen = _picked(advice, offer, options) or chosen  # "I'd pick the latter"
    option = worded(offer, chosen) if chosen else ""
    text = fit(_PREFIX + option) if option and "?" not in option else None
    return Worded(text, *place) if text else None


def states_its_own_decision(words: str) -> bool:
    return bool(_REPORTING.match(words)) and not _ORDINAL.search(words)


def _answer(reply: str, reading: Reading) -> tuple[Place, float]:
    """The words that may accept, and how much they look like it with no offer in view."""
    marked = max(reading.spans, key=lambda span: span.acceptance, default=None)
    hint = marked.acceptance * marked.confidence if marked else 0.0
    if marked and hint > 0.3:
        return (marked.start, marked.end), hint
    opening = _FIRST_SENTENCE.match(reply)
    stated = [span.start for span in reading.spans if span.confidence > 0.7]
    return (0, min([opening.end() if opening else 0, *stated])), hint


def _picked(answer: str, offer: str, options: list[Place]) -> Place | None:
    """The option that the first telling part of an answer points to, by position or by name."""
    for part in _PARTS.split(answer):
        if _REFUSING.search(part):
            continue
        ordinal = _ORDINAL.search(part)
        position = _POSITIONS[ordinal[ordinal.lastindex or 0].lower()] if ordinal else len(options)
        if options and position < len(options):
            return options[position]
        if named := _by_name(part, offer, options) or _by_name(part, offer, clauses(offer)):
            return named
    return None


def _by_name(answer: str, offer: str, options: list[Place]) -> Place | None:
    said = _terms(answer)
    shared = [len(said & _terms(offer[start:end])) for start, end in options]
    most = max(shared, default=0)
    return options[shared.index(most)] if most and shared.count(most) == 1 else None


def _terms(text: str) -> set[str]:
    return {term.rstrip("s")[:5] for term in _TERM.findall(text.lower())}


def _implied(read: Reply, offer: str, options: list[Place]) -> Place | None:
    """What a plain yes accepts: the one thing proposed, or among several the one advised."""
    advised = [clause for clause in clauses(offer) if _ADVISING.match(offer, *clause)]
    if options and advised and advised[-1][0] >= options[-1][1]:
        return advised[-1]
    return _likeliest(read, options if listed(offer) else clauses(offer))


def _likeliest(read: Reply, options: list[Place]) -> Place | None:
    def odds(option: Place) -> list[float]:
        return [chosen for start, chosen in read.option_odds if option[0] <= start < option[1]]

    best = max(options, key=lambda option: sum(chosen**2 for chosen in odds(option)), default=None)
    return best if best and max(odds(best), default=0) > _MAY_BE_OPTION else None

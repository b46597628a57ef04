"""The options that an assistant's turn lays out, by their places in it."""

import re
from itertools import pairwise

from mindgraph.distill.extraction.wording import one_line
from mindgraph.language.gate import Place

_NUMBERED = re.compile(
    r"(?:\b(?:option|approach|plan) ([1-9a-d])\b(?:\*\*)?(?: is| would be|[:.)]| [—–-])?"
    r"|(?<![\w)])\(?([1-9a-d])\)|(?:^[#* ]*|(?<=[:.;,] )|(?<= or ))([1-9])\.(?=[ *]))",
    re.IGNORECASE | re.MULTILINE,
)
_BULLET = re.compile(r"^[-*•] +(.+)", re.MULTILINE)
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)[.!?]+\**(?:\s+|$)|\n+")
_CONTRAST = re.compile(r"[,;] or,? |; |,? whereas |, (?:but|while) ")
_OR = re.compile(r",? or,? ")
_LIST_COMMA = re.compile(
    r", (?!(?:which|but|so|with|though|since|because|as|where|if|when|then)\b|[^()]*\))(?:and |or )?"
)
_FIRST_WAY = re.compile(r"(?:one|first|the (?:first|simplest|easiest|quickest)|option one)\b", re.IGNORECASE)
_FURTHER_WAY = re.compile(
    r"(?:or|another|alternatively|otherwise|second,|third,|option (?:two|three)|the (?:other|alternative)"
    r"|(?:a|the) (?:second|third|better) (?:way|option|approach|route) (?:is|would be|might be)"
    r"|(?:you|we) (?:could|can) (?:also|instead))(?!\w)",
    re.IGNORECASE,
)
_PROPOSING = re.compile(
    r"""^(?:(?:or|and|either|alternatively|otherwise|first|second|third),?\ )*
    (?: (?:you|we|i)\ (?:could|can|might|may|should)(?:\ (?:either|also|instead))?
      | (?:i(?:['’]d|\ would)?\ )(?:suggest|recommend|propose)(?:\ that)?(?:\ (?:you|we)\b)?
      | i['’]d(?:\ go\ with)?
      | (?:shall|should)\ (?:i|we) | (?:do\ you\ want|would\ you\ like|want)(?:\ me)?\ to
      | would\ you\ (?:rather|prefer|like) | do\ you\ want | it\ might\ help\ to
      | (?:one|another|the\ other|the\ alternative|option\ \w+
          | (?:\w+\ ){1,2}(?:options?|approach|way|route|suggestion|recommendation))
        \ (?:is|are|would\ be|might\ be)
    )?\ ?(?:\b(?:to|either)\ )?""",
    re.IGNORECASE | re.VERBOSE,
)
_TITLE_LENGTH = 30


def listed(offer: str) -> list[Place]:
    """The items of the last numbered or bulleted list."""
    bullets = [found.span(1) for found in _BULLET.finditer(offer)]
    return _numbered(offer) or (bullets if len(bullets) > 1 else [])


def alternatives(offer: str) -> list[Place]:
    """Options in prose and in order: "this, that or the other", or "One way is… Another is…"."""
    sentences = _split(offer, (0, len(offer)), _SENTENCE_END)
    further = [place for place in sentences[1:] if _FURTHER_WAY.match(offer, *place)]
    if further:
        before = sentences[: sentences.index(further[0])]
        first = next((place for place in reversed(before) if _FIRST_WAY.match(offer, *place)), before[-1])
        return [*(_either_or(offer, first) or [first]), *further]
    choices = [parts for place in sentences if (parts := _either_or(offer, place))]
    return max(reversed(choices), key=lambda parts: parts[-1][1] - parts[0][0], default=[])


def clauses(offer: str) -> list[Place]:
    """Every stretch that could be a proposal of its own."""
    sentences = _split(offer, (0, len(offer)), _SENTENCE_END)
    parts = [part for sentence in sentences for part in _split(offer, sentence, _CONTRAST)]
    return [
        item
        for part in parts
        for item in (_split(offer, part, _LIST_COMMA) if _is_enumeration(offer[slice(*part)]) else [part])
    ]


def worded(offer: str, option: Place) -> str:
    """The option without the words that propose it. A bare title keeps the sentence that explains it."""
    first, *rest = [offer[slice(*place)] for place in _split(offer, option, _SENTENCE_END)] or [""]
    text = one_line(_PROPOSING.sub("", first.strip(" *:"), count=1))
    if rest and len(text) < _TITLE_LENGTH and first.lstrip().startswith("**"):
        return f"{text}: {one_line(rest[0])}"
    return text


def _is_enumeration(text: str) -> bool:
    return text.count(", ") > 1 and ", and " in text


def _split(offer: str, place: Place, joint: re.Pattern[str]) -> list[Place]:
    edges = [place[0], *(edge for found in joint.finditer(offer, *place) for edge in found.span()), place[1]]
    parts = zip(edges[::2], edges[1::2], strict=True)
    return [(start, end) for start, end in parts if any(map(str.isalnum, offer[start:end]))]


def _either_or(offer: str, sentence: Place) -> list[Place]:
    start, end = sentence
    joints = list(_OR.finditer(offer, start, end))
    joints = [joint for joint in joints if joint[0][0] == ","] or joints[-1:]
    if not joints:
        return []
    if (colon := offer.rfind(": ", start, joints[0].start())) >= 0:
        start = colon + 2
    firsts = _split(offer, (start, joints[0].start()), _LIST_COMMA)
    if len(firsts) > 1 and re.match(r"(for|to|if|given|since|with)\b", offer[start:end], re.IGNORECASE):
        del firsts[0]  # "For the hall, you could…"
    ends = [*(joint.start() for joint in joints[1:]), end]
    return [*firsts, *((joint.end(), stop) for joint, stop in zip(joints, ends, strict=True))]


def _numbered(offer: str) -> list[Place]:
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
    last = _split(offer, (marks[-1].end(), len(offer)), re.compile("\n"))[:1]
    return [(one.end(), other.start()) for one, other in pairwise(marks)] + last

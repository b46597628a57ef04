"""One epoch's examples: those written out in the data, and those that follow from its labels."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random

from corpus import (
    DENSE,
    GATE_ONLY,
    HISTORIES,
    LABEL_MARKS,
    RELATION_MARKS,
    Mark,
    Marked,
    Message,
    Person,
    Thread,
)
from nearness import nearest
from rivals import with_rivals

from mindgraph.language.backbone import MOST_PIECES, frame
from mindgraph.language.gate import Role, reply_input
from mindgraph.language.judge import pair_input
from mindgraph.language.pieces import Piece, Vocabulary

IGNORED = -100
SIGNALS = {1: 0.25, 2: 0.6, 3: 0.9}
_ACROSS_THREADS = {"R": 0.9, "=": 0.4, "S": 0.15, "E": 0.15}
_SAID_ALONE_SHARE = 0.16
_ONE_CLAUSE = re.compile(r"(?!.*\b(?:and|but|so|it|he|she|they)\b)(?:[^\s,;:.?]+ ){1,8}[^\s,;:?]+", re.I)

Pair = tuple[str, str, str]  # earlier, later, and the marks of which any is right
Tag = tuple[int, int, float]  # role, label, signal
UNTAGGED: Tag = (IGNORED, IGNORED, 0.0)


@dataclass(frozen=True)
class Example:
    ids: list[int]
    key: tuple[str, ...]  # the same in every epoch, however the text is varied
    relations: list[bool] | None = None
    tags: list[Tag] | None = None

    @property
    def is_implied(self) -> bool:
        """A pair that nobody labelled allows several relations."""
        return sum(self.relations or ()) > 1


def epoch(
    people: list[Person], vocabulary: Vocabulary, random: Random, rival_share: float
) -> Iterator[Example]:
    for person in people:
        for earlier, later, marks in pairs(person, random):
            # Other marks often rest on a nickname or a feature of the very thing named.
            if rival_share and marks in ("R", "U") and random.random() < rival_share:
                earlier, later = with_rivals(earlier, later, random)
            ids = frame(*pair_input(vocabulary, _restyled(earlier, random), _restyled(later, random)))
            yield Example(ids, (earlier, later), relations=[mark in marks for mark in RELATION_MARKS])
        for message in person.messages:
            yield from _tagged(message, person, vocabulary, random)


def gate_epoch(people: list[Person], vocabulary: Vocabulary, random: Random) -> Iterator[Example]:
    """The messages, and facts said alone: most short messages are chatter, and brevity must not decide."""
    for person in people:
        for message in person.messages * (2 if person.set_name == GATE_ONLY else 1):
            yield from _tagged(message, person, vocabulary, random)
        for text in said_alone(person):
            if random.random() < _SAID_ALONE_SHARE:
                yield _as_one_span(_restyled(text, random), vocabulary)


def said_alone(person: Person) -> Iterator[str]:
    """The statements that are short enough to be a whole message with one fact."""
    for thread in person.threads:
        lines = [thread.earlier, *(text for mark, text in thread.later if mark == "R")]
        yield from filter(_ONE_CLAUSE.fullmatch, lines)


def _as_one_span(text: str, vocabulary: Vocabulary) -> Example:
    """Its kind and signal are not known."""
    pieces = vocabulary.pieces(text)
    tags = _tags(Marked(text, [Mark("f", 2, 0, len(text.rstrip(".!")))]), pieces)
    roles = [(role, IGNORED, 0.0) for role, _, _ in tags]
    return Example(frame(pieces), (text,), tags=[UNTAGGED, *roles, UNTAGGED])


def pairs(person: Person, random: Random) -> Iterator[Pair]:
    for thread in person.threads:
        wordings = [thread.earlier, *(text for mark, text in thread.later if mark == "S")]
        for mark, text in thread.later:
            if mark == "S":
                yield (*random.sample([thread.earlier, text], 2), mark)
            else:
                yield random.choice([thread.earlier, *wordings]), text, mark
        yield from (pair for pair in _implied(thread) if random.random() < 0.12)
        # At run time most candidates are near statements on another subject.
        others = [text for other in person.threads if other is not thread for text in _asserted(other)]
        if person.set_name in HISTORIES:
            for text in _asserted(thread):
                near = nearest(text, others, 8)
                yield from ((other, text, "UEP") for other in near[:2] + random.sample(near[2:], 2))
        elif others:
            yield from _across(thread, others, person.set_name in DENSE, random)


def _across(thread: Thread, others: list[str], is_dense: bool, random: Random) -> Iterator[Pair]:
    """Showing a change against other subjects too keeps its wording alone from giving the verdict away."""
    for mark, text in [("=", thread.earlier), *thread.later]:
        if random.random() < _ACROSS_THREADS.get(mark, 0):
            yield random.choice(nearest(text, others, 5)), text, "UEP" if is_dense else "U"
    if is_dense:  # there the very nearest are other attributes of the same thing
        yield from ((other, thread.earlier, "UEP") for other in nearest(thread.earlier, others, 2))


def _asserted(thread: Thread) -> list[str]:
    return [thread.earlier, *(text for mark, text in thread.later if mark in "RSE")]


def _implied(thread: Thread) -> Iterator[Pair]:
    """Pairs whose earlier side is one of the later lines."""
    for mark, text in thread.later:
        if mark == "R":
            yield text, thread.earlier, "RC"  # a return to the old state
        elif mark in "UEP":
            yield text, thread.earlier, "UEPS"


def _restyled(text: str, random: Random) -> str:
    """Distilled statements have no closing stop and often no capital, so neither may carry meaning."""
    if random.random() < 0.4:
        text = text.rstrip(".!")
    elif text[-1].isalnum() and random.random() < 0.4:
        text += "."
    if random.random() < 0.12:
        return text.lower()
    return text[0].upper() + text[1:] if random.random() < 0.5 else text


def _tagged(message: Message, person: Person, vocabulary: Vocabulary, random: Random) -> Iterator[Example]:
    typed = message.typed
    key = (typed.text,)
    if random.random() < 0.15 and len(typed.text.lower()) == len(typed.text):
        typed = replace(typed, text=typed.text.lower())
    if offer := message.previous:
        asked, answer = reply_input(vocabulary, offer.text, typed.text)
        tags = [UNTAGGED, *_tags(offer, asked), UNTAGGED, *_tags(typed, answer), UNTAGGED]
        yield Example(frame(asked, answer), (*key, offer.text), tags=tags)
    elif random.random() < 0.25:
        typed = _joined(typed, random.choice(person.messages), random)
    pieces = vocabulary.pieces(typed.text)[: MOST_PIECES - 2]
    yield Example(frame(pieces), key, tags=[UNTAGGED, *_tags(typed, pieces), UNTAGGED])


def _joined(first: Marked, second: Message, random: Random) -> Marked:
    """Two messages as one longer one."""
    if second.previous or "\n" in first.text or second.typed.text.lower() == first.text.lower():
        return first
    head = first.text + ("." if first.text[-1].isalnum() else "") + random.choice([" ", " ", "\n"])
    moved = [replace(m, start=m.start + len(head), end=m.end + len(head)) for m in second.typed.marks]
    return Marked(head + second.typed.text, first.marks + moved)


def _tags(marked: Marked, pieces: list[Piece]) -> list[Tag]:
    tags: list[Tag] = [(Role.OUTSIDE, IGNORED, 0.0)] * len(pieces)
    for mark in marked.marks:
        covered = [n for n, piece in enumerate(pieces) if mark.start < piece.end and piece.start < mark.end]
        for n in covered:
            if mark.letter in "so":
                tags[n] = (Role.SUBJECT if mark.letter == "s" else Role.OPTION, IGNORED, 0.0)
            else:
                role = Role.BEGIN if n == covered[0] else Role.INSIDE
                tags[n] = (role, LABEL_MARKS.index(mark.letter), SIGNALS[mark.signal])
    return tags

"""Which words of a message are worth remembering, as what, and how much they matter."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from mindgraph.language.backbone import MOST_PIECES, Backbone, Floats, Outputs
from mindgraph.language.hub import DownloadProgress
from mindgraph.language.pieces import Piece, Vocabulary
from mindgraph.language.spans import best_spans
from mindgraph.model.memories import Kind


class Role(IntEnum):
    """What the model takes a piece for."""

    OUTSIDE = 0
    BEGIN = 1
    INSIDE = 2
    SUBJECT = 3  # names what a later span calls "it" or "she"
    OPTION = 4  # in the assistant's turn: what the person accepts


KINDS = (Kind.FACT, Kind.PREFERENCE, Kind.DECISION, Kind.INSIGHT, Kind.PRINCIPLE, Kind.TASK)
MOMENTARY, ACCEPTANCE = len(KINDS), len(KINDS) + 1  # the two labels after the kinds

_REPLY_PIECES = 40
_WINDOW_PIECES = MOST_PIECES - 2
_READ_CHARACTERS = 1200  # more than one input can hold
_SENTENCE_END = re.compile(r"[.!?]\s|\n")
# Names, paths and numbers such as Node.js, src/app and 10:30 are one word, so that no span splits them.
_WORD = re.compile(r"[$£€#@~./]?\w+(?:(?:[-'’./@_]+|[:,](?=\d)|://)\w+)*[%+#]*|\S|\n")

Place = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Span:
    start: int
    end: int
    confidence: float  # that it is worth keeping
    kind: Kind
    signal: float
    momentary: float  # probability
    acceptance: float  # probability that it accepts an offer and states nothing itself


@dataclass(frozen=True, slots=True)
class Reading:
    spans: list[Span]
    subjects: list[Place]


@dataclass(frozen=True, slots=True)
class Reply:
    acceptance: float
    option_odds: list[tuple[int, float]]  # where each word of the offer starts, and that it was accepted


def reply_input(vocabulary: Vocabulary, offer: str, reply: str) -> list[list[Piece]]:
    """The end of the assistant's turn and the start of the answer."""
    answer = vocabulary.pieces(reply)[:_REPLY_PIECES]
    return [vocabulary.pieces(offer)[len(answer) + 3 - MOST_PIECES :], answer]


class Gate:
    """Thread-safe, and for English only. Its work grows with the text, so callers bound that."""

    def __init__(self, backbone: Backbone) -> None:
        self._backbone = backbone

    @classmethod
    def load(cls, progress: DownloadProgress | None = None) -> "Gate":
        """Raises ModelUnavailableError."""
        return cls(Backbone.shared(progress))

    def read(self, message: str) -> Reading:
        spans: list[Span] = []
        subjects: list[Place] = []
        for window in _windows(message, self._backbone.vocabulary.pieces(message)):
            words = _Words(message, window, self._backbone.run(window))
            spans += [words.span(run) for run in words.kept_runs()]
            subjects += [words.place(run) for run in _runs(words.role[:, Role.SUBJECT] > 0.25)]
        return Reading(spans, subjects)

    def describe(self, statement: str) -> Span:
        """Reads the whole of a statement as one span."""
        pieces = self._backbone.vocabulary.pieces(statement[:_READ_CHARACTERS])[:_WINDOW_PIECES]
        if not pieces:
            return Span(0, len(statement), 0.0, Kind.FACT, 0.0, 0.0, 0.0)
        words = _Words(statement, pieces, self._backbone.run(pieces))
        return words.span(slice(0, len(words.places)))

    def read_reply(self, offer: str, reply: str, since: int = 0) -> Reply:
        """Whether a reply accepts something worth keeping, and which of the offer's words from `since` on."""
        since = max(since, 0)
        asked, answer = reply_input(self._backbone.vocabulary, offer[since:], reply)
        if not asked or not answer:
            return Reply(0.0, [])
        outputs = self._backbone.run(asked, answer)
        answered = _Words(reply, answer, outputs, first_row=len(asked) + 2)
        offered = _Words(offer[since:], asked, outputs)
        starts = (since + start for start, _ in offered.places)
        return Reply(
            acceptance=float((answered.kept * answered.label[:, ACCEPTANCE]).max()),
            option_odds=list(zip(starts, offered.role[:, Role.OPTION].tolist(), strict=True)),
        )


class _Words:
    """The model's outputs for the first piece of each word."""

    def __init__(self, text: str, pieces: list[Piece], outputs: Outputs, first_row: int = 1) -> None:
        start, end = pieces[0].start, pieces[-1].end
        self.places = [word.span() for word in _WORD.finditer(text, start, end)] or [(start, end)]
        self._words = [text[start:end].replace("\n", ".") for start, end in self.places]
        ends = [piece.end for piece in pieces]
        rows = np.searchsorted(ends, [start for start, _ in self.places], "right").clip(max=len(ends) - 1)
        self.role, self.label, self.signal = (output[rows + first_row] for output in outputs[1:])
        self.kept: Floats = self.role[:, Role.BEGIN] + self.role[:, Role.INSIDE]

    def kept_runs(self) -> list[slice]:
        odds = self.role[:, : Role.SUBJECT].copy()
        # A subject stands outside its span, unless the span follows at once.
        odds += self.role[:, Role.SUBJECT, None] * np.array([1, 0.3, 0.3], np.float32)
        return best_spans(self._words, odds)

    def place(self, run: slice) -> Place:
        return self.places[run.start][0], self.places[run.stop - 1][1]

    def span(self, run: slice) -> Span:
        weights = self.kept[run] + 0.01
        label = np.average(self.label[run], axis=0, weights=weights)
        as_kind = label[: len(KINDS)].copy()
        as_kind[KINDS.index(Kind.FACT)] += label[MOMENTARY]
        return Span(
            *self.place(run),
            confidence=float(self.kept[run].mean()),
            kind=KINDS[int(as_kind.argmax())],
            signal=float(np.average(self.signal[run], weights=weights)),
            momentary=float(label[MOMENTARY]),
            acceptance=float(label[ACCEPTANCE]),
        )


def _runs(flags: NDArray[np.bool_]) -> list[slice]:
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return [slice(start, stop) for start, stop in zip(edges[::2], edges[1::2], strict=True)]


def _windows(text: str, pieces: list[Piece]) -> Iterator[list[Piece]]:
    """Stretches that fit the model, cut after a sentence where there is one."""
    while len(pieces) > _WINDOW_PIECES:
        cuts = range(_WINDOW_PIECES * 2 // 3, _WINDOW_PIECES // 4, -1)
        cut = next((n for n in cuts if _SENTENCE_END.match(text, pieces[n - 1].end - 1)), _WINDOW_PIECES)
        yield pieces[:cut]
        pieces = pieces[cut:]
    if pieces:
        yield pieces

"""From a typed message to short statements that stand alone. Thread-safe."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mindgraph.distill.extraction.offers import accepted_option, states_its_own_decision
from mindgraph.distill.extraction.pasted import typed_passages
from mindgraph.distill.extraction.wording import standalone
from mindgraph.language.backbone import in_parallel
from mindgraph.language.english import is_english
from mindgraph.language.gate import Gate, Reading
from mindgraph.model.memories import Kind

__all__ = ["Extract", "Turn", "classify", "extract"]

_WORTH_KEEPING = 0.65
_MIDDLING_SIGNAL = 0.6
_MOMENTARY = 0.4


@dataclass(frozen=True, slots=True)
class Turn:
    text: str
    previous: str | None = None  # the assistant's turn before


@dataclass(frozen=True, slots=True)
class Extract:
    text: str
    start: int  # with `end`, the span in the message
    end: int
    kind: Kind
    signal: float
    momentary: bool  # in the model's view, which lapsing checks against the wording


def extract(gate: Gate, turns: Sequence[Turn]) -> list[list[Extract]]:
    """For each turn, what is worth keeping, in the order said. Other languages than English give nothing."""
    return in_parallel(lambda turn: _distinct(_extracts(gate, turn)), turns)


def classify(gate: Gate, texts: Sequence[str]) -> list[Extract]:
    """Kind, signal and momentariness of statements that are stored whole."""

    def whole(text: str) -> Extract:
        if not is_english(text):
            return Extract(text, 0, len(text), Kind.FACT, _MIDDLING_SIGNAL, momentary=False)
        span = gate.describe(text)
        return Extract(text, 0, len(text), span.kind, span.signal, span.momentary > _MOMENTARY)

    return in_parallel(whole, texts)


def _extracts(gate: Gate, turn: Turn) -> Iterator[Extract]:
    for number, (offset, passage) in enumerate(typed_passages(turn.text)):
        if not is_english(passage):
            continue
        reading = gate.read(passage)
        accepted = None
        if number == 0 and turn.previous:
            accepted = accepted_option(gate, turn.previous, passage, reading)
        if accepted:
            start, end = offset + accepted.start, offset + accepted.end
            yield Extract(accepted.text, start, end, Kind.DECISION, _MIDDLING_SIGNAL, momentary=False)
        yield from _stated(passage, offset, reading, after=accepted.end if accepted else 0)


def _stated(passage: str, offset: int, reading: Reading, *, after: int) -> Iterator[Extract]:
    for span in reading.spans:
        only_accepts = span.acceptance > 0.5 and not states_its_own_decision(passage[span.start : span.end])
        if span.start < after or span.confidence < _WORTH_KEEPING or only_accepts:
            continue
        worded = standalone(passage, span, reading.subjects)
        if worded and is_english(worded.text):
            start, end = offset + worded.start, offset + worded.end
            yield Extract(worded.text, start, end, span.kind, span.signal, span.momentary > _MOMENTARY)


def _distinct(extracts: Iterator[Extract]) -> list[Extract]:
    first: dict[str, Extract] = {}
    for found in extracts:
        first.setdefault(found.text.casefold(), found)
    return list(first.values())

"""Making statements: from typed messages, from saved lines, and from text stored on purpose."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from mindgraph.distill.extraction import Extract, Turn, classify, extract
from mindgraph.distill.lapsing import is_still_to_do, lapse_time
from mindgraph.language.english import is_english
from mindgraph.language.gate import Gate
from mindgraph.model.conversations import Message
from mindgraph.model.ids import content_id
from mindgraph.model.memories import Kind, Origin, Statement
from mindgraph.model.times import to_micros

SIGNAL_ON_PURPOSE = 0.6  # the least that something saved on purpose is worth


def turns_of(messages: Sequence[Message], prompts: Mapping[str, str]) -> list[Turn]:
    return [Turn(message.text, prompts.get(message.id)) for message in messages]


def distill(gate: Gate, messages: Sequence[Message], prompts: Mapping[str, str]) -> list[Statement]:
    """`prompts` holds the assistant's turn before each message that has one."""
    extracts = extract(gate, turns_of(messages, prompts))
    return [from_extract(m, found) for m, each in zip(messages, extracts, strict=True) for found in each]


def from_extract(message: Message, found: Extract) -> Statement:
    kind = _kind(found)
    return Statement(
        id=content_id("memory", message.id, found.start, found.end),
        text=found.text,
        kind=kind,
        signal=round(found.signal, 2),
        said_at=message.at,
        origin=Origin.DISTILLED,
        sources=(message.id,),
        lapses_at=lapse_time(
            found.text, message.at, kind=kind, origin=Origin.DISTILLED, momentary=found.momentary
        ),
        lineage=message.id,
        speaker=message.speaker,
        conversation=message.conversation,
    )


def from_saved(message: Message) -> Statement:
    return Statement(
        id=content_id("memory", message.id, 0, len(message.text)),
        text=message.text,
        kind=message.kind or Kind.FACT,
        signal=SIGNAL_ON_PURPOSE,
        said_at=message.at,
        origin=Origin.SAVED,
        sources=(message.id,),
        lineage=content_id(message.conversation, to_micros(message.at)),
        conversation=message.conversation,
    )


def on_purpose(
    gate: Gate | None, text: str, *, project: str | None, kind: Kind | None, at: datetime, origin: Origin
) -> Statement:
    """The text is kept as given. Without the gate it is a lasting fact unless `kind` says otherwise."""
    reading = classify(gate, [text])[0] if gate and is_english(text) else None
    kind = kind or (_kind(reading) if reading else Kind.FACT)
    return Statement(
        id=content_id("memory", text, project, to_micros(at)),
        text=text,
        kind=kind,
        signal=round(max(reading.signal if reading else 0, SIGNAL_ON_PURPOSE), 2),
        said_at=at,
        origin=origin,
        project=project,
        lapses_at=lapse_time(
            text, at, kind=kind, origin=origin, momentary=bool(reading and reading.momentary)
        ),
    )


def _kind(found: Extract) -> Kind:
    """Work that is done is a fact: it is no loose end and must not lapse."""
    return Kind.FACT if found.kind is Kind.TASK and not is_still_to_do(found.text) else found.kind

"""Has a local LLM word a message's statements better.

The gate still decides what is kept and where it stands in the message. So a memory has the same id with
any model or none, and the model can add no memory of its own.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from mindgraph.distill.extraction import Extract, Turn
from mindgraph.distill.extraction.pasted import typed_passages
from mindgraph.distill.faithfulness import is_faithful
from mindgraph.language.local_llm import BadAnswerError, LocalLlm

_STATEMENTS_AT_ONCE = 6
_CHARACTERS_BEFORE, _CHARACTERS_AFTER = 800, 300  # of the message, around the statements
_PREVIOUS_CHARACTERS = 1000

# Given a longer list of rules, a small model only copies the drafts.
_INSTRUCTIONS = (
    'Rewrite each draft so that it is clear without the message: replace "it", "her", "that" or "there" '
    'with what it stands for. Change nothing else. Answer in JSON as {"statements": ["..."]}.'
)
_EXAMPLES = (  # a message, its draft and the answer
    (
        "Got a kiln in May. I only fire it on Sundays.",
        "I only fire it on Sundays",
        "I only fire the kiln on Sundays",
    ),
    ("Omar is my tutor. I pay him monthly.", "I pay him monthly", "I pay Omar monthly"),
    ("We love Hove. My studio is there.", "My studio is there", "My studio is in Hove"),
)


@dataclass(frozen=True, slots=True)
class Wording:
    text: str  # the draft, where the model's wording was refused
    is_refused: bool


def reword(llm: LocalLlm, turn: Turn, extracts: Sequence[Extract]) -> list[Wording]:
    """One for each extract. Raises LocalLlmError."""
    reworded: list[Wording] = []
    for first in range(0, len(extracts), _STATEMENTS_AT_ONCE):
        some = extracts[first : first + _STATEMENTS_AT_ONCE]
        message, previous = _typed_around(turn.text, some), (turn.previous or "")[-_PREVIOUS_CHARACTERS:]
        drafts = [extract.text for extract in some]
        for draft, text in zip(drafts, _ask(llm, previous, message, drafts), strict=True):
            text = text.strip().removesuffix(".")
            others = {*drafts, *(done.text for done in reworded)} - {draft}
            is_sound = text == draft or (text not in others and is_faithful(text, draft, (message, previous)))
            reworded.append(Wording(text if is_sound else draft, is_refused=not is_sound))
    return reworded


def _typed_around(message: str, extracts: Sequence[Extract]) -> str:
    """Pasted text is neither shown to the model nor accepted as a source."""
    start, end = extracts[0].start - _CHARACTERS_BEFORE, extracts[-1].end + _CHARACTERS_AFTER
    near = (text[max(start - at, 0) : max(end - at, 0)] for at, text in typed_passages(message))
    return "\n".join(filter(None, near))


def _ask(llm: LocalLlm, previous: str, message: str, drafts: Sequence[str]) -> list[str]:
    messages = [{"role": "system", "content": _INSTRUCTIONS}]
    for typed, draft, wording in _EXAMPLES:
        answer = json.dumps({"statements": [wording]})
        messages += [_question("", typed, [draft]), {"role": "assistant", "content": answer}]
    reply = llm.answer([*messages, _question(previous, message, drafts)], _schema(len(drafts)))
    texts = reply.get("statements") if isinstance(reply, dict) else None
    if not (isinstance(texts, list) and len(texts) == len(drafts) and all(isinstance(t, str) for t in texts)):
        raise BadAnswerError("the local LLM did not answer in the form asked for: try a larger model")
    return texts


def _question(previous: str, message: str, drafts: Sequence[str]) -> dict[str, str]:
    asked = {"previous_turn": previous, "message": message, "drafts": drafts}
    return {"role": "user", "content": json.dumps(asked, ensure_ascii=False)}


def _schema(count: int) -> dict[str, Any]:
    statements = {"type": "array", "items": {"type": "string"}, "minItems": count, "maxItems": count}
    return {
        "type": "object",
        "properties": {"statements": statements},
        "required": ["statements"],
        "additionalProperties": False,
    }

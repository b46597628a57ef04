"""Draws statements from the messages that are waiting for it."""

import time
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from mindgraph.distill.extraction import extract
from mindgraph.distill.statements import distill, from_extract, turns_of
from mindgraph.distill.wording import overlap
from mindgraph.engine.change import Change
from mindgraph.engine.models import Models
from mindgraph.engine.rewording import Rewording
from mindgraph.engine.writer import Writer
from mindgraph.language.gate import Gate
from mindgraph.model.conversations import Message
from mindgraph.model.memories import Statement
from mindgraph.store import Store

_MESSAGES_AT_ONCE = 64
_MESSAGES_WITH_LLM = 8
_LLM_SECONDS = 3  # then what is done is kept, and the stages before this one get their turn
_SAME_WORDS = 0.5


class Distilling:
    def __init__(self, store: Store, writer: Writer, models: Models) -> None:
        self._store = store
        self._writer = writer
        self._models = models

    def some_messages(self) -> bool:
        rewording = self._models.rewording
        count = _MESSAGES_WITH_LLM if rewording.is_ready else _MESSAGES_AT_ONCE
        messages = [stored.message for stored in self._store.messages.undistilled(count)]
        gate = self._models.gate.get() if messages else None
        if gate is None:
            return False
        ids = [message.id for message in messages]
        prompts = self._store.messages.prompts(ids)
        if rewording.llm:
            done = _with_llm(gate, rewording, messages, prompts)
            ids, statements = list(done), [statement for each in done.values() for statement in each]
        else:
            statements = distill(gate, messages, prompts)
        self._writer.write(lambda change: _keep(change, ids, statements))
        return True


def _with_llm(
    gate: Gate, rewording: Rewording, messages: Sequence[Message], prompts: Mapping[str, str]
) -> dict[str, list[Statement]]:
    """The statements of as many of the messages as there is time for."""
    turns, done = turns_of(messages, prompts), {}
    extracts = extract(gate, turns)
    deadline = time.monotonic() + _LLM_SECONDS
    for message, turn, drafts in zip(messages, turns, extracts, strict=True):
        # Id, kind and lapse come from the built-in wording, so that no model can change them.
        texts = zip(drafts, rewording.improve(turn, drafts), strict=True)
        done[message.id] = [replace(from_extract(message, draft), text=text) for draft, text in texts]
        if time.monotonic() > deadline:
            break
    return done


def _keep(change: Change, messages: Collection[str], statements: Sequence[Statement]) -> None:
    """On a second distilling, what the person has touched stays, and is not drawn again in other words."""
    claimed = change.store.messages.claim_for_distilling(messages)
    fresh = {statement.id: statement for statement in statements if statement.sources[0] in claimed}
    unclaimed = change.store.statements.unclaimed(claimed)
    outdated, kept = [], defaultdict(list)
    for key, standing in change.store.statements.get(unclaimed).items() if unclaimed else ():
        if not unclaimed[key]:
            for source in standing.statement.sources:
                kept[source].append(standing.statement.text)
        elif fresh.get(key) != standing.statement:
            outdated.append(key)
    change.erase_statements(outdated)
    change.add_statements(
        [
            s
            for s in fresh.values()
            if all(overlap(s.text, text) <= _SAME_WORDS for text in kept[s.sources[0]])
        ]
    )

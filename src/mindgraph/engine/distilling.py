"""Draws statements from the messages that are waiting for it."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from mindgraph.distill.statements import distill
from mindgraph.distill.wording import overlap
from mindgraph.engine.change import Change
from mindgraph.engine.models import Models
from mindgraph.engine.writer import Writer
from mindgraph.model.memories import Statement
from mindgraph.store import Store

_MESSAGES_AT_ONCE = 64
_SAME_WORDS = 0.5


class Distilling:
    def __init__(self, store: Store, writer: Writer, models: Models) -> None:
        self._store = store
        self._writer = writer
        self._models = models

    def some_messages(self) -> bool:
        messages = [stored.message for stored in self._store.messages.undistilled(_MESSAGES_AT_ONCE)]
        gate = self._models.gate.get() if messages else None
        if gate is None:
            return False
        ids = [message.id for message in messages]
        statements = distill(gate, messages, self._store.messages.prompts(ids))
        self._writer.write(lambda change: _keep(change, ids, statements))
        return True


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

"""A typed correction stops counting when the memory drawn from the same words has ended."""

from collections.abc import Sequence
from datetime import datetime

from mindgraph.attention.ledger_stance import are_opposed, stance, stems
from mindgraph.model.ledger import Entry
from mindgraph.model.memories import Ending, Memory
from mindgraph.store import Store
from mindgraph.store.ledger import Ledger


def follow_memories(store: Store, memories: Sequence[Memory]) -> None:
    """`memories` are those of one fold, which has each one's successor too."""
    ledger = store.table(Ledger)
    sources = {source for memory in memories for source in memory.sources}
    messages = sources and sources & ledger.messages()
    if not messages:
        return
    typed = {entry.message: entry for entry in ledger.typed_in(messages)}
    corrections = {memory.id: [typed[s] for s in memory.sources if s in typed] for memory in memories}
    ends = {
        entry.id: _end(entry, memory, corrections.get(memory.superseded_by or "", []))
        for memory in memories
        for entry in corrections[memory.id]
        if 2 * len(stance(entry.lesson).terms & stems(memory.text)) >= len(stance(entry.lesson).terms)
    }
    ledger.outdate(ends)


def _end(entry: Entry, memory: Memory, successors: Sequence[Entry]) -> datetime | None:
    if memory.ending is Ending.FORGOTTEN:
        return entry.at
    own = stance(entry.lesson)
    is_repeated = any(
        own.terms & (new := stance(successor.lesson)).terms and not are_opposed(own, new)
        for successor in successors
    )
    return (
        memory.valid_to if memory.ending in (Ending.REPLACED, Ending.OUTDATED) and not is_repeated else None
    )

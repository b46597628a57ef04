"""Finds the corrections that the person keeps typing, and keeps the ledger grouped into patterns."""

import threading
from collections.abc import Collection, Sequence

from mindgraph.attention.ledger import group_entries
from mindgraph.attention.ledger_corrections import find_correction
from mindgraph.engine.change import Change
from mindgraph.engine.models import Models
from mindgraph.engine.writer import Writer
from mindgraph.model.ids import content_id
from mindgraph.model.ledger import Entry, Result
from mindgraph.store import Store
from mindgraph.store.ledger import Ledger

_MESSAGES_AT_ONCE = 2_000


class Learning:
    def __init__(self, store: Store, writer: Writer, models: Models) -> None:
        self._store = store
        self._ledger = store.table(Ledger)
        self._writer = writer
        self._models = models
        self._grouping = threading.Lock()

    def some_messages(self) -> bool:
        ids = self._ledger.unsearched(_MESSAGES_AT_ONCE)
        if not ids:
            return self.regroup()
        entries = self._corrections(ids)
        self._writer.write(lambda change: self._keep(change, ids, entries))
        return True

    def regroup(self) -> bool:
        """Give every entry its pattern, and say whether any needed it."""
        with self._grouping:
            is_grouped, has_vectors = self._ledger.readiness(self._models.embedder_name)
            embedder = None if has_vectors else self._models.embedder.get()
            if is_grouped and embedder is None:
                return False
            name = embedder.name if embedder else self._models.embedder_name
            entries, known = self._ledger.all(), self._ledger.vectors(name)
            lessons = {entry.id: entry.lesson for entry in entries if entry.id not in known}
            fresh = dict(zip(lessons, embedder.embed([*lessons.values()]), strict=True)) if embedder else {}
            patterns = group_entries(entries, known | fresh)

            def keep(change: Change) -> None:
                self._ledger.put_vectors(name, fresh)
                if not self._ledger.absent(patterns):  # or else some were erased meanwhile: group again
                    self._ledger.assign({e.id: patterns[e.id] for e in entries if e.group != patterns[e.id]})
                change.lessons_changed = True

            self._writer.write(keep)
            return True

    def _corrections(self, ids: Collection[str]) -> list[Entry]:
        messages = [stored.message for stored in self._store.messages.get(ids).values()]
        found = [
            (message, correction) for message in messages if (correction := find_correction(message.text))
        ]
        answers = self._store.messages.prompts([message.id for message, _ in found]) if found else {}
        return [
            Entry(
                content_id("correction", message.id),
                message.at,
                Result.MISTAKE,
                correction.lesson,
                message=message.id,
                conversation=message.conversation,
            )
            for message, correction in found
            # Named speakers with no assistant between them are correcting each other.
            if message.id in answers or (correction.is_explicit and not message.speaker)
        ]

    def _keep(self, change: Change, searched: Collection[str], entries: Sequence[Entry]) -> None:
        remaining = self._ledger.claim_searched(searched)
        change.add_entries([entry for entry in entries if entry.message in remaining])

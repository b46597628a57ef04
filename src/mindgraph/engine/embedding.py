"""Gives vectors to the messages and statements that lack them."""

from collections.abc import Collection, Mapping

import numpy as np
from numpy.typing import NDArray

from mindgraph.engine.change import Change
from mindgraph.engine.models import Models
from mindgraph.engine.writer import Writer
from mindgraph.language.embedder import Embedder
from mindgraph.search.entries import passages
from mindgraph.store import Store

_STATEMENTS_AT_ONCE = 512
_MESSAGES_AT_ONCE = 512
_CHARACTERS_AT_ONCE = 120_000  # a few seconds' work: the most that a crash or a stop throws away


def wordings(store: Store, statements: Collection[str]) -> dict[str, str]:
    """The text of each statement, as the person last edited it."""
    texts = {key: standing.statement.text for key, standing in store.statements.get(statements).items()}
    return texts | store.decisions.edits(texts)


def embed_texts(embedder: Embedder, texts: Mapping[str, str]) -> dict[str, NDArray[np.int8]]:
    pieces = [passages(text) or [text] for text in texts.values()]
    rows = embedder.embed([piece for each in pieces for piece in each])
    return dict(zip(texts, np.split(rows, np.cumsum([len(each) for each in pieces])), strict=False))


class Embedding:
    def __init__(self, store: Store, writer: Writer, models: Models) -> None:
        self._store = store
        self._writer = writer
        self._models = models

    def some_statements(self) -> bool:
        return self.statements(self._store.statement_vectors.pending(_STATEMENTS_AT_ONCE))

    def statements(self, ids: Collection[str]) -> bool:
        embedder = self._models.embedder.get() if ids else None
        if embedder is None:
            return False
        texts = wordings(self._store, ids)
        vectors = embed_texts(embedder, texts)

        def keep(change: Change) -> None:
            edits = change.store.decisions.edits(ids)  # one may have come while the model ran
            if self._is_chosen(embedder):
                fresh = {
                    key: rows for key, rows in vectors.items() if edits.get(key, texts[key]) == texts[key]
                }
                change.embedded_statements = change.store.statement_vectors.put(fresh)

        self._writer.write(keep)
        return True

    def some_messages(self) -> bool:
        ids = self._store.message_vectors.pending(_MESSAGES_AT_ONCE)
        embedder = self._models.embedder.get() if ids else None
        if embedder is None:
            return False
        messages = self._store.messages.get(ids)
        texts, characters = {}, 0
        for key in filter(messages.__contains__, ids):
            texts[key] = messages[key].message.text
            characters += len(texts[key])
            if characters > _CHARACTERS_AT_ONCE:
                break
        vectors = embed_texts(embedder, texts)

        def keep(change: Change) -> None:
            if self._is_chosen(embedder):
                change.embedded_messages = change.store.message_vectors.put(vectors)

        self._writer.write(keep)
        return True

    def _is_chosen(self, embedder: Embedder) -> bool:
        return embedder.name == self._models.embedder_name

from datetime import UTC, datetime, timedelta

import pytest

from mindgraph.language.embedder import Embedder
from mindgraph.language.reranker import Reranker
from mindgraph.search.entries import Entry, passages
from mindgraph.search.index import Context, Index, Query


class Library:
    """An index with the store that the engine would put behind it."""

    start = datetime(2026, 1, 1, tzinfo=UTC)

    def __init__(self, embedder=None, reranker=None):
        self.index = Index()
        self.texts = {}
        self.links = {}
        self.context = Context(
            embedder,
            reranker,
            texts=lambda _, ids: {name: self.texts[name] for name in ids},
            linked=lambda ids: {name: self.links[name] for name in ids if name in self.links},
        )

    def day(self, number):
        return self.start + timedelta(days=number)

    def put(self, *entries):
        self.texts |= {entry.id: entry.text for entry in entries}
        self.index.put(entries)
        if embedder := self.context.embedder:
            for entry in entries:
                self.index.put_vectors(entry.type, {entry.id: embedder.embed(passages(entry.text)).tobytes()})

    def remember(self, name, text, day=0, **fields):
        self.put(Entry(name, "memory", text, self.day(day), **fields))

    def chat(self, name, *texts, day=0, speakers=(None,), **fields):
        """Messages with the ids name0, name1 and so on."""
        for n, text in enumerate(texts):
            place = {"conversation": name, "position": n, "speaker": speakers[n % len(speakers)]}
            self.put(Entry(f"{name}{n}", "message", text, self.day(day), **place, **fields))

    def hits(self, text, day=350, **options):
        return self.index.search(Query(text, self.day(day), **options), self.context)

    def find(self, text, **options):
        return [hit.id for hit in self.hits(text, **options)]


@pytest.fixture(scope="session")
def embedder():
    return Embedder.load("english")


@pytest.fixture(scope="session")
def reranker():
    return Reranker.load()


@pytest.fixture
def keywords():
    """A library with no models."""
    return Library()


@pytest.fixture
def library(embedder, reranker):
    return Library(embedder, reranker)

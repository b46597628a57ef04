import json

import pytest

from exports import write
from mindgraph.model.conversations import Conversation
from mindgraph.sources.findings import Bookmark, Problem, Tally
from mindgraph.sources.reading import read


class Found:
    """The findings of one or more readings, merged as the store merges them."""

    def __init__(self):
        self.findings = []
        self.bookmarks = {}

    def add(self, path, **options):
        """Read on from the bookmarks so far, and return the new findings."""
        new = list(read(path, bookmarks=self.bookmarks.get, **options))
        self.findings += new
        self.bookmarks |= {mark.path: json.loads(json.dumps(mark.state)) for mark in self.of(Bookmark)}
        return new

    def of(self, kind):
        return [finding for finding in self.findings if isinstance(finding, kind)]

    @property
    def conversations(self):
        return self.of(Conversation)

    @property
    def problems(self):
        return self.of(Problem)

    @property
    def tallies(self):
        return [tally.what for tally in self.of(Tally)]

    @property
    def messages(self):
        messages = {}
        for conversation in self.conversations:
            for message in conversation.messages:
                messages.setdefault(message.id, message)
        return list(messages.values())

    def texts(self, role=None):
        return [message.text for message in self.messages if role in (None, message.role)]


@pytest.fixture(scope="session")
def found():
    def found(*paths, **options):
        result = Found()
        for path in paths:
            result.add(path, **options)
        return result

    return found


@pytest.fixture
def load(found, tmp_path):
    """Write some content to a file and read that."""
    return lambda content, name="file", **options: found(write(tmp_path / name, content), **options)

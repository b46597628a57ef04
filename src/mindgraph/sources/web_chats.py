"""What the readers of ChatGPT's and Claude's chats share."""

from collections.abc import Callable
from datetime import datetime

from mindgraph.model.conversations import Conversation
from mindgraph.sources.fields import Json
from mindgraph.sources.files import Findings, SourceFile
from mindgraph.sources.findings import Problem, Tally
from mindgraph.sources.json_records import json_records


def read_chats(
    file: SourceFile, field: str, shape: type, lacking: str, parse: Callable[[Json, datetime], Conversation]
) -> Findings:
    """A record holds its messages in `field`, as a `shape`. `lacking` is its name in a problem."""
    for number, record in enumerate(json_records(file, field), 1):
        if isinstance(record, Problem):
            yield record
        elif not isinstance(record.get(field), shape):
            yield file.problem(f"conversation {number} has no {lacking}")
        else:
            conversation = parse(record, file.modified)
            yield conversation if conversation.messages else Tally("empty conversations")

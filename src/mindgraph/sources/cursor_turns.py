"""What Cursor's formats share.

One chat can be in the database, a transcript and a Markdown export, and only the first has message ids.
So all take their ids from the chat's opening words and the message's own, and the copies merge.
"""

import re
from datetime import datetime
from pathlib import PurePath

from mindgraph.model.conversations import Message, ProjectHint, Role
from mindgraph.model.ids import content_id, conversation_id, unnamed_message_id
from mindgraph.sources.fields import UUID, Json
from mindgraph.sources.slugs import folder_of
from mindgraph.sources.text import opening_tags, tidy, without_elements

SOURCE = "cursor"

_UNTYPED_ELEMENTS = opening_tags(r"[a-z]+_[a-z_]+|timestamp|rules")


def typed_text(text: str) -> str:
    """In a transcript, the person's words are wrapped, among the context that the editor added."""
    _, *queries = text.split("<user_query>")
    if queries:
        return "\n\n".join(query.partition("</user_query>")[0].strip() for query in queries)
    return without_elements(text, _UNTYPED_ELEMENTS)


def reply_text(text: str) -> str:
    return re.sub(r" ?\[REDACTED\]", "", text)


def chat_id(path: PurePath) -> str:
    """A transcript's name is the only place that has the id by which the database knows the chat."""
    return path.stem if UUID.fullmatch(path.stem) else ""


def transcript_project(path: PurePath) -> ProjectHint | None:
    transcripts = next((folder for folder in path.parents if folder.name == "agent-transcripts"), None)
    folder = folder_of(transcripts.parent.name) if transcripts else None
    return ProjectHint(folder=folder) if folder else None


def next_message(context: Json, chat: str, role: Role, text: str, at: datetime) -> Message | None:
    """`context` starts empty for each chat, and stays JSON."""
    if not (text := tidy(text)):
        return None
    words = content_id(role, "".join(text.split()))
    opening = context.setdefault("opening", words)
    counts = context.setdefault("counts", {})
    counts[words] = counts.get(words, 0) + 1
    id_ = unnamed_message_id(f"{SOURCE}/{opening}", counts[words], words)
    return Message(id_, conversation_id(SOURCE, chat or opening), role, text, at)

"""Conversations and their messages, as the readers yield them and the store keeps them."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from mindgraph.model.memories import Kind


class Role(StrEnum):
    """The roles that the readers give. MindGraph's own format may bring other words."""

    USER = "user"  # only what a person typed
    ASSISTANT = "assistant"
    NOTE = "note"  # a passage of the person's own notes: distilled like typed text
    SAVED = "saved"  # one statement kept on purpose (memory file, custom instruction): a memory as it is
    SUMMARY = "summary"
    AGENT = "agent"  # an agent's prompt to another agent
    UNKNOWN = "unknown"  # its source named a role that no reader knows: kept, and never distilled


@dataclass(frozen=True, slots=True)
class Message:
    id: str
    conversation: str
    role: str
    text: str
    at: datetime
    speaker: str | None = None
    distilled: bool = False  # true if no memories are to be drawn from it
    kind: Kind | None = None  # of a saved statement, where its source says


@dataclass(frozen=True, slots=True)
class ProjectHint:
    """All that a source knows about a conversation's project."""

    name: str | None = None
    vendor_id: str | None = None
    folder: str | None = None  # the working directory, which need not exist on this machine
    is_guess: bool = False  # MindGraph grouped it there by likeness, in the profile that exported it


@dataclass(frozen=True, slots=True)
class Conversation:
    """Some or all of a conversation. Pieces with one id merge, and messages keep the order met."""

    id: str
    source: str
    title: str | None = None
    project: ProjectHint | None = None
    messages: list[Message] = field(default_factory=list)
    # Set for a document, such as a note: these are all its messages as of then, and any others are gone.
    complete_at: datetime | None = None

"""Claude.ai's conversations.json: each chat is a flat list that also holds its edits and retries."""

import re
from datetime import datetime

from mindgraph.model.conversations import Conversation, Message, ProjectHint, Role
from mindgraph.model.ids import content_id, conversation_id
from mindgraph.sources.fields import (
    Json,
    as_id,
    as_object,
    as_objects,
    as_role,
    as_text,
    as_time,
    block_texts,
    chat_message_id,
)
from mindgraph.sources.files import Findings, Format, SourceFile
from mindgraph.sources.text import opening_tags, tidy, without_elements
from mindgraph.sources.trees import visible_branch
from mindgraph.sources.web_chats import read_chats

SOURCE = "claude"
ROOT = "00000000-0000-4000-8000-"  # how the parent of a first message begins

_ROLES = {"human": Role.USER, "user": Role.USER, "assistant": Role.ASSISTANT, "system": None}
_THINKING = opening_tags("antThinking")
_ARTIFACT_TAG = re.compile(r"</?antArtifact(?:\s[^<>]*)?>")
_NOTICE = re.compile(
    r"(?:```\n)?(?:This block is not supported on your current device yet"
    r"|Viewing artifacts created via the Analysis Tool web feature preview isn['’]t yet supported on mobile)"
    r"\.?(?:\n```)?\n*"
)


def _read(file: SourceFile) -> Findings:
    return read_chats(file, "chat_messages", list, "list of messages", parse_conversation)


def parse_conversation(record: Json, fallback_time: datetime) -> Conversation:
    """The visible messages of one chat, as the export and the web app both hold it."""
    listed = as_objects(record.get("chat_messages"))
    nodes = {as_id(node.get("uuid")) or f"#{index}": node for index, node in enumerate(listed)}
    times = {key: as_time(node.get("created_at")) for key, node in nodes.items()}
    branch = visible_branch(_parents(nodes), times, as_id(record.get("current_leaf_message_uuid")))
    roles = {key: role for key in branch if (role := _role(nodes[key]))}
    shown = [(key, text) for key in roles if (text := _text(nodes[key]))]

    started = as_time(record.get("created_at"))
    native = as_id(record.get("uuid")) or content_id(str(started), *(shown[0] if shown else ()))
    id_ = conversation_id(SOURCE, native)
    at = started or as_time(record.get("updated_at")) or fallback_time
    messages = []
    for position, (key, text) in enumerate(shown):
        at = times[key] or at
        message = chat_message_id(SOURCE, id_, as_id(nodes[key].get("uuid")), position, text)
        messages.append(Message(message, id_, roles[key], text, at))
    return Conversation(id_, SOURCE, tidy(as_text(record.get("name"))) or None, _project(record), messages)


def _parents(nodes: dict[str, Json]) -> dict[str, str]:
    """A message whose parent is unnamed, or missing from the export, follows the one listed before it."""
    parents = {}
    previous = ""
    for key, node in nodes.items():
        parent = as_id(node.get("parent_message_uuid"))
        is_root = parent.startswith(ROOT) and parent not in nodes
        # A reply cannot open a chat: some exports give the root as every message's parent.
        if is_root and previous and _role(node) == Role.ASSISTANT:
            return dict.fromkeys(nodes, "")
        parents[key] = parent if is_root or parent in nodes else previous
        previous = key
    return parents


def _role(message: Json) -> Role | None:
    return as_role(message.get("sender"), _ROLES)


def _text(message: Json) -> str:
    content = message.get("content")
    # Beside blocks, the top-level text may be mixed with thinking and tool output.
    text = "\n\n".join(block_texts(content or message.get("text"), ("text", "voice_note")))
    if _role(message) == Role.ASSISTANT:
        text = _NOTICE.sub("", _ARTIFACT_TAG.sub("", without_elements(text, _THINKING)))
    return tidy(text)


def _project(record: Json) -> ProjectHint | None:
    """Only the web app says."""
    project = as_object(record.get("project"))
    uuid = as_id(record.get("project_uuid")) or as_id(project.get("uuid"))
    return ProjectHint(as_text(project.get("name")) or None, uuid) if uuid else None


FORMAT = Format(SOURCE, lambda file: file.has_keys("chat_messages"), _read)

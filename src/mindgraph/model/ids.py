"""Ids come from content, so that the same thing met twice, or on two machines, is stored once."""

import hashlib
import json

SHORT_ID_LENGTH = 8


def content_id(*parts: str | int | None) -> str:
    # JSON keeps ("ab", "c") apart from ("a", "bc").
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]


def conversation_id(source: str, native_id: str) -> str:
    return content_id("conversation", source, native_id)


def message_id(source: str, native_id: str) -> str:
    return content_id("message", source, native_id)


def topic_id(entity_key: str) -> str:
    """Names an entity in any profile, without its words."""
    return content_id("topic", entity_key)


def unnamed_message_id(conversation: str, position: int, text: str) -> str:
    """For a message to which its source gave no id."""
    return content_id("message", conversation, position, text)

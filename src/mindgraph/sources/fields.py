"""Lenient access to other tools' JSON, where any field may be absent, null or of another type."""

import re
from collections.abc import Collection, Mapping
from datetime import UTC, datetime
from typing import Any

from mindgraph.model.conversations import Role
from mindgraph.model.ids import message_id, unnamed_message_id
from mindgraph.sources.text import valid_unicode

Json = dict[str, Any]

UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_LATEST_SECONDS = 1e11  # a larger number counts thousandths of a second, or less


def as_object(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def as_objects(value: object) -> list[Json]:
    return [item for item in as_list(value) if isinstance(item, dict)]


def as_text(value: object) -> str:
    return valid_unicode(value) if isinstance(value, str) else ""


def as_id(value: object) -> str:
    return str(value) if type(value) is int else as_text(value)


def as_time(value: object) -> datetime | None:
    """Read ISO 8601 or a Unix time. A time with no zone is UTC."""
    try:
        if isinstance(value, str):
            if not re.fullmatch(r"\d{9,}(\.\d+)?", value):
                moment = datetime.fromisoformat(value.strip().upper())
                moment = moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
                return moment if moment.year > 1 else None  # year 1 is some languages' "no time"
            value = float(value)
        if isinstance(value, int | float) and not isinstance(value, bool) and 0 < value < 1e20:
            while value > _LATEST_SECONDS:
                value /= 1000
            return datetime.fromtimestamp(value, UTC)
    except (ValueError, OverflowError, OSError):
        pass
    return None


def as_role(value: object, roles: Mapping[str, Role | None]) -> Role | None:
    """None for the roles that are known to be no part of a chat. A new word never costs a message."""
    return roles.get(as_id(value).strip().lower(), Role.UNKNOWN)


def block_texts(content: object, types: Collection[str] = ("text",)) -> list[str]:
    """The words in a string, a block or a list of either. A block with no type counts as text."""
    texts = []
    for block in content if isinstance(content, list) else [content]:
        if isinstance(block, str):
            texts.append(as_text(block))
        elif isinstance(block, dict) and (as_text(block.get("type")) or "text") in types:
            texts.append(as_text(block.get("text")))
    return [text for text in texts if text.strip()]


def chat_message_id(source: str, conversation: str, native: str, position: int, text: str) -> str:
    """Only a UUID can be trusted to be unique beyond its own conversation."""
    if not native:
        return unnamed_message_id(conversation, position, text)
    return message_id(source, native if UUID.fullmatch(native) else f"{conversation}/{native}")

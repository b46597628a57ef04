"""ChatGPT's conversations.json and its shards: each chat is a tree of messages."""

import re
from collections.abc import Iterator
from datetime import datetime

from mindgraph.model.conversations import Conversation, Message, ProjectHint, Role
from mindgraph.model.ids import content_id, conversation_id
from mindgraph.model.memories import Kind
from mindgraph.sources.documents import Part, message_of, statements
from mindgraph.sources.fields import (
    Json,
    as_id,
    as_list,
    as_object,
    as_role,
    as_text,
    as_time,
    block_texts,
    chat_message_id,
)
from mindgraph.sources.files import Findings, Format, SourceFile
from mindgraph.sources.text import tidy
from mindgraph.sources.trees import visible_branch
from mindgraph.sources.web_chats import read_chats

SOURCE = "chatgpt"
_INSTRUCTIONS = "ChatGPT custom instructions"
_MEMORIES = "ChatGPT saved memories"

_ROLES = {"user": Role.USER, "assistant": Role.ASSISTANT} | dict.fromkeys(("system", "developer", "tool"))
_ENTITY = re.compile('\ue200entity\ue202\\["[^"]*", ?"([^"]*)"[^\ue200\ue201]*\ue201')
_MARKS = re.compile(" ?\ue200[^\ue200\ue201]*\ue201|[\ue200-\ue206]| ?【[^【】†]{0,40}†[^【】]{0,200}】")
_MARK_SIGNS = "†\ue200\ue201\ue202\ue203\ue204\ue205\ue206"
_WRITING = re.compile(r"^:::writing(?:\{.*\})?[ \t]*\n?|^:::[ \t]*$\n?", re.MULTILINE)
_SNAPSHOT_ENTRY = re.compile(r"^\d+\. (?:\[(\d{4}-\d\d-\d\d)\]\.? )?", re.MULTILINE)
_FORGET = re.compile(r"(please )?(forget|delete|remove)\b|\{", re.IGNORECASE)


def _recognises(file: SourceFile) -> bool:
    return file.has_keys("mapping") and (
        file.has_keys("current_node") or '"create_time"' in file.head or '"author"' in file.head
    )


class Saved:
    """Every chat repeats instructions and memories, so they are gathered apart, each with its first time."""

    def __init__(self) -> None:
        self._times: dict[str, dict[Part, datetime]] = {_INSTRUCTIONS: {}, _MEMORIES: {}}

    def gather(self, record: Json, fallback_time: datetime) -> None:
        for title, part, at in _saved(record, _started(record) or fallback_time):
            self._times[title][part] = min(at, self._times[title].get(part, at))

    def conversations(self) -> Iterator[Conversation]:
        for title, times in self._times.items():
            id_ = conversation_id(SOURCE, title)
            messages: dict[str, Message] = {}
            for part in sorted(times, key=times.__getitem__):
                message = message_of(id_, part, times[part])
                messages.setdefault(message.id, message)
            if messages:
                yield Conversation(id_, SOURCE, title, messages=list(messages.values()))


def _read(file: SourceFile) -> Findings:
    saved = Saved()

    def parse(record: Json, fallback_time: datetime) -> Conversation:
        saved.gather(record, fallback_time)
        return parse_conversation(record, fallback_time)

    yield from read_chats(file, "mapping", dict, "message tree", parse)
    yield from saved.conversations()


def parse_conversation(record: Json, fallback_time: datetime) -> Conversation:
    """The visible messages of one chat, as the export and the web app both hold it."""
    nodes = {key: as_object(node) for key, node in as_object(record.get("mapping")).items()}
    bodies = {key: as_object(node.get("message")) for key, node in nodes.items()}
    times = {key: as_time(body.get("create_time")) for key, body in bodies.items()}
    branch = visible_branch(_parents(nodes), times, as_id(record.get("current_node")))
    roles = {key: role for key in branch if (role := _role(bodies[key]))}
    shown = [(key, text) for key in roles if (text := _visible_text(bodies[key]))]

    native = as_id(record.get("conversation_id")) or as_id(record.get("id"))
    id_ = conversation_id(SOURCE, native or content_id(str(_started(record)), *(shown[0] if shown else ())))
    at = _started(record) or next(filter(None, times.values()), fallback_time)
    unremembered = record.get("is_do_not_remember") is True
    messages = []
    for position, (key, text) in enumerate(shown):
        at = times[key] or at
        message = chat_message_id(SOURCE, id_, as_id(bodies[key].get("id")) or key, position, text)
        messages.append(Message(message, id_, roles[key], text, at, distilled=unremembered))
    gizmo = as_text(record.get("gizmo_id")) or as_text(record.get("conversation_template_id"))
    project = ProjectHint(vendor_id=gizmo) if gizmo.startswith("g-p-") else None
    return Conversation(id_, SOURCE, tidy(as_text(record.get("title"))) or None, project, messages)


def _started(record: Json) -> datetime | None:
    return as_time(record.get("create_time")) or as_time(record.get("update_time"))


def _parents(nodes: dict[str, Json]) -> dict[str, str]:
    listed = {as_id(child): key for key, node in nodes.items() for child in as_list(node.get("children"))}
    return {key: as_id(node.get("parent")) or listed.get(key, "") for key, node in nodes.items()}


def _role(message: Json) -> Role | None:
    return as_role(as_object(message.get("author")).get("role"), _ROLES)


def _words(message: Json) -> str:
    content = as_object(message.get("content"))
    if content.get("content_type") not in (None, "text", "multimodal_text"):
        return ""
    parts = [
        part
        for part in as_list(content.get("parts"))
        if not isinstance(part, dict) or part.get("content_type") in (None, "text", "audio_transcription")
    ]
    return "\n".join(block_texts(parts))


def _visible_text(message: Json) -> str:
    metadata = as_object(message.get("metadata"))
    if (
        message.get("recipient") not in (None, "", "all")
        or metadata.get("is_visually_hidden_from_conversation")
        or metadata.get("is_user_system_message")
    ):
        return ""
    text = _words(message)
    if any(sign in text for sign in _MARK_SIGNS):  # far quicker than the patterns
        text = _MARKS.sub("", _ENTITY.sub(r"\1", text))
    return tidy(_WRITING.sub("", text) if ":::writing" in text else text)


def _saved(record: Json, started: datetime) -> Iterator[tuple[str, Part, datetime]]:
    """From every node, since instructions can lie off the visible branch."""
    if record.get("is_do_not_remember") is True:
        return
    for node in record["mapping"].values():
        message = as_object(as_object(node).get("message"))
        content = as_object(message.get("content"))
        at = as_time(message.get("create_time")) or started
        given = as_object(as_object(message.get("metadata")).get("user_context_message_data"))
        for clean, wrapped, kind in (
            ("about_user_message", "user_profile", Kind.FACT),
            ("about_model_message", "user_instructions", Kind.PREFERENCE),
        ):
            if text := as_text(given.get(clean)) or _unwrapped(as_text(content.get(wrapped))):
                yield from ((_INSTRUCTIONS, part, at) for part in statements(text, kind))
        if snapshot := as_text(content.get("model_set_context")):
            opening, *entries = _SNAPSHOT_ENTRY.split(snapshot)
            if not entries:
                yield from ((_MEMORIES, part, at) for part in statements(opening))
            for day, entry in zip(entries[::2], entries[1::2], strict=True):
                if text := tidy(entry):
                    yield _MEMORIES, Part(text, Role.SAVED), as_time(day) or at
        if message.get("recipient") == "bio" and _role(message) == Role.ASSISTANT:
            text = tidy(_words(message) or as_text(content.get("text")))
            if text and not _FORGET.match(text):
                yield _MEMORIES, Part(text, Role.SAVED), at


def _unwrapped(text: str) -> str:
    """The person's words stand in a fence, after ChatGPT's own."""
    return text.partition("```")[2].rpartition("```")[0] if "```" in text else text


FORMAT = Format(SOURCE, _recognises, _read)

"""Gemini CLI's sessions: one JSON object in older versions, and a log to replay in newer ones."""

import hashlib
import re

from mindgraph.model.conversations import Conversation, Message, ProjectHint, Role
from mindgraph.model.ids import conversation_id
from mindgraph.sources.fields import (
    UUID,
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
from mindgraph.sources.findings import Problem, Tally
from mindgraph.sources.json_lines import LineReader
from mindgraph.sources.json_records import json_records
from mindgraph.sources.text import opening_tags, tidy, title_from, without_elements
from mindgraph.sources.tool_folders import small_json, small_text

SOURCE = "gemini-cli"

_ROLES = {"user": Role.USER, "gemini": Role.ASSISTANT} | dict.fromkeys(("info", "error", "warning"))
_UNTYPED_ELEMENTS = opening_tags("session_context|hook_context|state_snapshot|loaded_context")
_UNTYPED = re.compile(
    r"System: |This is the Gemini CLI\. We are setting up|Here is the user's editor context|/\w+$"
)
_EXPANDED_FILES = "--- Content from referenced files ---"


class _Session(LineReader):
    def __init__(self, file: SourceFile) -> None:
        super().__init__(file)
        # A message with no text keeps its place, since a rewind may name it.
        self._messages: dict[str, Message | None] = {}
        self._title: str | None = None

    def take(self, line: Json) -> None:
        context = self.context
        if "conversation" not in context:
            if not (session := as_id(line.get("sessionId"))):
                return
            context["conversation"] = conversation_id(SOURCE, session)
            context["folder"] = _folder(self.file, as_text(line.get("projectHash")))
            context["subagent"] = line.get("kind") == "subagent" or (
                self.file.path.parent.parent.name == "chats"
                and bool(UUID.fullmatch(self.file.path.parent.name))
            )
            self._note_time(line.get("startTime"))
        fields = as_object(line.get("$set")) or line
        if title := tidy(as_text(fields.get("summary"))):
            self._title, context["titled"] = title, True
        if isinstance(fields.get("messages"), list):
            self._messages.clear()
            context["position"] = 0
            for message in as_objects(fields["messages"]):
                self._put(message)
        elif (target := as_id(line.get("$rewindTo"))) and (target in self._messages or self.file.offset):
            # A target from before the offset is older than all that is held here.
            while self._messages and self._messages.popitem()[0] != target:
                pass
        elif "type" in line:
            self._put(line)

    def _note_time(self, value: object) -> None:
        if at := as_time(value):
            self.context["at"] = at.isoformat()

    def _put(self, record: Json) -> None:
        context = self.context
        self._note_time(record.get("timestamp"))
        context["position"] = context.get("position", 0) + 1
        native = as_id(record.get("id"))
        role = as_role(record.get("type"), _ROLES)
        message = None
        if role and (text := _text(record, role)):
            id_ = chat_message_id(SOURCE, context["conversation"], native, context["position"], text)
            role = Role.AGENT if role == Role.USER and context["subagent"] else role
            at = as_time(context.get("at")) or self.file.modified
            message = Message(id_, context["conversation"], role, text, at)
        self._messages[native or f"#{context['position']}"] = message

    def waiting(self) -> int:
        return len(self._messages)

    def can_resume(self) -> bool:
        return self._title is None

    def flush(self) -> Findings:
        context = self.context
        messages = [message for message in self._messages.values() if message]
        self._messages = {}
        if messages and not context.get("titled"):
            self._title, context["titled"] = title_from(messages[0].text), True
        if messages or (self._title and context.get("begun")):
            project = ProjectHint(folder=context["folder"]) if context["folder"] else None
            yield Conversation(context["conversation"], SOURCE, self._title, project, messages)
            self._title, context["begun"] = None, True


def _text(record: Json, role: Role) -> str:
    content = record.get("displayContent") or record.get("content")
    parts = content if isinstance(content, list) else [content]
    text = "".join(block_texts([part for part in parts if not as_object(part).get("thought")]))
    if role == Role.USER:
        text = tidy(without_elements(text.partition(_EXPANDED_FILES)[0], _UNTYPED_ELEMENTS))
        return "" if _UNTYPED.match(text) else text
    return tidy(text)


def _folder(file: SourceFile, project_hash: str) -> str:
    """The working directory, from the side files above tmp/<project>/chats/."""
    chats = (
        next((folder for folder in file.on_disk.parents if folder.name == "chats"), None)
        if file.on_disk
        else None
    )
    if not chats:
        return ""
    project = chats.parent
    if root := small_text(project / ".project_root").strip():
        return root
    for path, name in as_object(small_json(project.parent.parent / "projects.json").get("projects")).items():
        if name == project.name or hashlib.sha256(as_text(path).encode()).hexdigest() == project_hash:
            return as_text(path)
    return ""


def _is_session(file: SourceFile) -> bool:
    return file.has_keys("sessionId", "projectHash") or file.has_keys("sessionId", "startTime", "lastUpdated")


def _is_snapshot(file: SourceFile) -> bool:
    is_log = re.match(r"\s*\{[^\n]*\}[ \t]*\n\s*\{", file.head)
    return not is_log and (
        file.has_keys("sessionId", "messages") and (_is_session(file) or '"gemini"' in file.head)
    )


def _read_snapshot(file: SourceFile) -> Findings:
    if file.path.suffix == ".json" and file.has(file.path.with_suffix(".jsonl")):
        yield Tally("older copies of resumed sessions")
        return
    for record in json_records(file, "sessionId"):
        if isinstance(record, Problem):
            yield record
        else:
            file.context.clear()
            session = _Session(file)
            session.take(record)
            yield from list(session.flush()) or [Tally("empty conversations")]


SNAPSHOT_FORMAT = Format("gemini-cli-snapshot", _is_snapshot, _read_snapshot)
LOG_FORMAT = Format(
    SOURCE, lambda file: bool(file.lines) and _is_session(file), lambda file: _Session(file).read()
)

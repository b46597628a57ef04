"""Claude Code's transcripts. Most lines of type "user" were typed by nobody.

Lines are taken in file order, since parent links break at each compaction. A reply that spans lines
gives a message for each line with text: a growing file never shows whether more of a reply is to come.
"""

import re

from mindgraph.model.conversations import Conversation, Message, ProjectHint, Role
from mindgraph.model.ids import content_id, conversation_id, message_id, unnamed_message_id
from mindgraph.sources.fields import UUID, Json, as_id, as_object, as_text, as_time, block_texts
from mindgraph.sources.files import Findings, Format, SourceFile
from mindgraph.sources.findings import Tally
from mindgraph.sources.json_lines import LineReader
from mindgraph.sources.text import opening_tags, tidy, title_from, without_elements

SOURCE = "claude-code"

_BOOKKEEPING = {"file-history-snapshot", "queue-operation", "custom-title", "ai-title", "last-prompt"}
_UNTYPED_ELEMENTS = opening_tags(
    r"system-reminder|ide_[a-z_]+|command-[a-z]+|local-command-[a-z]+|bash-[a-z]+|task-notification"
    r"|user-prompt-submit-hook|session-start-hook|post-tool-use-hook|persisted-output|teammate-message"
    r"|cross-session-message|agent-notification|scheduled-task|skill-format|tick"
)
_UNTYPED_OPENINGS = (
    "[Request interrupted by user",
    "Caveat: The messages below",
    "Base directory for this skill:",
    "Stop hook feedback:",
    "Unknown slash command:",
    "Unknown skill:",
    "[Image: source:",
    "[Image source:",
)
_SUMMARY_OPENING = "This session is being continued from"
_MEMORY_INPUT = re.compile(r"</?user-memory-input>")
# Other memory tools run an agent that watches the person's own.
_OBSERVER_PROMPT = re.compile(r"You are a Claude-Mem|Hello memory agent|<observed_from_primary_session>")
_OBSERVER_FOLDER = "observer-sessions"
# A title gives way only to one of the same rank or higher. The opening words have rank 0.
_TITLES = {"ai-title": ("aiTitle", 1), "custom-title": ("customTitle", 2)}


def _recognises(file: SourceFile) -> bool:
    return any(
        (line.get("type") in ("user", "assistant") and "message" in line)
        or line.get("type") in _BOOKKEEPING
        or {"type", "sessionId"} <= line.keys()
        or {"type", "leafUuid"} <= line.keys()
        or {"parentUuid", "isSidechain"} <= line.keys()
        for line in file.lines
    )


class _Transcript(LineReader):
    def __init__(self, file: SourceFile) -> None:
        super().__init__(file)
        self._messages: dict[str, Message] = {}
        self._titles: dict[str, str | None] = {}  # by conversation; "" is the main one

    def take(self, line: Json) -> Findings:
        context = self.context
        if folder := as_text(line.get("cwd")):
            context.setdefault("folder", folder)  # later lines follow the agent's `cd`
        if "conversation" not in context and (session := as_id(line.get("sessionId"))):
            context["session"] = session
        if at := as_time(line.get("timestamp")):
            context["at"] = at.isoformat()
        if title := _TITLES.get(as_text(line.get("type"))):
            self._entitle(tidy(as_text(line.get(title[0]))), rank=title[1])
        role, text = _utterance(line)
        if not text:
            return
        if "conversation" not in context:
            native = context.get("session") or content_id(as_id(line.get("uuid")), context.get("at"), text)
            context["conversation"] = conversation_id(SOURCE, native)
            context["observer"] = bool(_OBSERVER_PROMPT.match(text)) or _OBSERVER_FOLDER in context.get(
                "folder", ""
            )
        if self._is_scripted(line) and not self.file.options.scripted:
            if not context.get("scripted"):
                context["scripted"] = True
                yield Tally("scripted transcripts")
            return
        self._keep(line, role, text)

    def _is_scripted(self, line: Json) -> bool:
        """Judged line by line: a person can resume a run that a script began."""
        if entrypoint := as_text(line.get("entrypoint")):
            self.context["sdk"] = entrypoint.startswith("sdk") or entrypoint.endswith("github-action")
        return bool(self.context.get("sdk") or self.context["observer"])

    def _keep(self, line: Json, role: Role, text: str) -> None:
        context = self.context
        conversation = context["conversation"]
        if line.get("isSidechain"):
            # Apart from its parent, whose session id it carries, so that the person's turns stay in order.
            conversation = conversation_id(SOURCE, f"{conversation}/{as_id(line.get('agentId'))}")
            if role == Role.USER:
                role = Role.AGENT
                context["warming_up"] = text == "Warmup"
            if context.get("warming_up"):
                return
            self._titles[conversation] = "Subagent"
        elif role == Role.USER and "title_rank" not in context:
            self._entitle(title_from(text), rank=0)
        context["position"] = context.get("position", 0) + 1
        # Not scoped by the session: a fork copies history under a new session id.
        native = as_id(line.get("uuid"))
        if UUID.fullmatch(native):
            id_ = message_id(SOURCE, native)
        elif native:
            id_ = message_id(SOURCE, content_id(native, str(as_time(line.get("timestamp"))), text))
        else:
            id_ = unnamed_message_id(conversation, context["position"], text)
        if not self._is_echo(line, role, text):
            at = as_time(context.get("at")) or self.file.modified
            self._messages.setdefault(id_, Message(id_, conversation, role, text, at))

    def _is_echo(self, line: Json, role: Role, text: str) -> bool:
        """Some versions write a reply's text again on its next line."""
        reply = as_id(as_object(line.get("message")).get("id")) if role == Role.ASSISTANT else ""
        previous, self.context["reply"] = self.context.get("reply"), reply and content_id(reply, text)
        return bool(reply) and previous == self.context["reply"]

    def _entitle(self, title: str | None, *, rank: int) -> None:
        if title and rank >= self.context.get("title_rank", 0):
            self._titles[""], self.context["title_rank"] = title, rank

    def waiting(self) -> int:
        return len(self._messages)

    def can_resume(self) -> bool:
        return "" not in self._titles

    def flush(self) -> Findings:
        pieces: dict[str, list[Message]] = {}
        if "position" in self.context and "" in self._titles:
            self._titles[self.context["conversation"]] = self._titles.pop("")
            pieces[self.context["conversation"]] = []
        elif self.context.get("scripted"):
            self._titles.clear()
        for message in self._messages.values():
            pieces.setdefault(message.conversation, []).append(message)
        self._messages = {}
        project = ProjectHint(folder=self.context["folder"]) if "folder" in self.context else None
        for id_, messages in pieces.items():
            yield Conversation(id_, SOURCE, self._titles.pop(id_, None), project, messages)


def _utterance(line: Json) -> tuple[Role, str]:
    """The text is empty if nobody said anything."""
    message = as_object(line.get("message"))
    content = message.get("content", line.get("message"))
    attachment = as_object(line.get("attachment"))
    if line.get("type") == "assistant":
        is_notice = line.get("isApiErrorMessage") or message.get("model") == "<synthetic>"
        return Role.ASSISTANT, "" if is_notice else tidy("\n\n".join(block_texts(content)))
    if line.get("type") == "attachment" and attachment.get("type") == "queued_command":
        is_prompt = attachment.get("commandMode") in (None, "prompt") and _is_from_person(attachment)
        return Role.USER, _typed(attachment.get("prompt")) if is_prompt else ""
    if line.get("type") != "user":
        return Role.USER, ""
    text = _typed(content)
    if line.get("isCompactSummary") or text.startswith(_SUMMARY_OPENING):
        return Role.SUMMARY, text
    return Role.USER, text if _is_from_person(line) else ""


def _is_from_person(line: Json) -> bool:
    return not (
        line.get("isMeta")
        or line.get("promptSource") == "system"
        or line.get("sourceToolUseID")
        or as_object(line.get("origin")).get("kind") not in (None, "human")
    )


def _typed(content: object) -> str:
    texts = [tidy(without_elements(text, _UNTYPED_ELEMENTS)) for text in block_texts(content)]
    typed = [text for text in texts if text and not text.startswith(_UNTYPED_OPENINGS)]
    return _MEMORY_INPUT.sub("", "\n\n".join(typed)).strip()


FORMAT = Format(SOURCE, _recognises, lambda file: _Transcript(file).read())

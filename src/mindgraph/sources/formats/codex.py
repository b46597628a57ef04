"""Codex's rollouts, in which up to three streams tell the same messages and any may be missing.

A message's id comes from its text and from how often its stream has had that text. So mirrors of a
message share one id, and so does the copy that a fork replays with new times.
"""

import re

from mindgraph.model.conversations import Conversation, Message, ProjectHint, Role
from mindgraph.model.ids import content_id, conversation_id, unnamed_message_id
from mindgraph.sources.fields import Json, as_id, as_object, as_role, as_text, as_time, block_texts
from mindgraph.sources.files import Findings, Format, SourceFile
from mindgraph.sources.findings import Tally
from mindgraph.sources.json_lines import LineReader
from mindgraph.sources.text import tidy, title_from

SOURCE = "codex"

_ITEMS = "items"  # what the model was sent, injected context included; the events are cleaner
_ROLES = {"user": Role.USER, "assistant": Role.ASSISTANT} | dict.fromkeys(("system", "developer", "tool"))
# Events of any other type are no messages.
_EVENT_ROLES = {
    **dict.fromkeys(("user_message", "UserMessage"), Role.USER),
    **dict.fromkeys(("agent_message", "AgentMessage"), Role.ASSISTANT),
}
_TEXT_BLOCKS = ("text", "Text", "input_text", "output_text")
_INJECTED = re.compile(
    r"# AGENTS\.md|<(?:environment_context|INSTRUCTIONS|skill|recommended_plugins|user_instructions"
    r"|turn_aborted|user_shell_command|user_action|subagent_notification|hook_prompt"
    r"|permissions instructions)\b|</?image(?: name=[^>]*)?>$"
    r"|Warning: apply_patch was requested|Another language model started to solve"
)
_ONE_ELEMENT = re.compile(r"<([a-z]+_[a-z_]+)\b.*</\1>", re.DOTALL)
_REQUEST = re.compile(r"^## My request(?: for Codex)?:", re.MULTILINE)


def _recognises(file: SourceFile) -> bool:
    return any(
        (line.get("type") in ("session_meta", "response_item", "event_msg") and "payload" in line)
        or line.get("record_type") == "state"
        or (
            line.get("type") == "message"
            and {"role", "content"} <= line.keys()
            and '"input_text"' in file.head
        )
        for line in file.lines
    )


class _Rollout(LineReader):
    def __init__(self, file: SourceFile) -> None:
        super().__init__(file)
        self._messages: dict[str, Message] = {}
        self._unconfirmed: list[str] = []  # this turn's user items, which an event would overrule

    def take(self, line: Json) -> Findings:
        context = self.context
        if at := as_time(line.get("timestamp")):
            context["at"] = at.isoformat()
        payload = as_object(line.get("payload")) or line  # the oldest files have bare items
        if line.get("type") == "session_meta" or ("type" not in line and "id" in line):
            yield from self._take_session(payload)
        if folder := as_text(payload.get("cwd")):
            context.setdefault("folder", folder)
        if context.get("skipped"):
            return
        type_ = as_text(payload.get("type"))
        if type_ == "message":
            self._say(_ITEMS, payload.get("role"), payload.get("content"))
        elif type_ == "item_completed":
            item = as_object(payload.get("item"))
            self._say("completed", item.get("type"), item.get("content") or item.get("text"))
        elif type_ == "thread_rolled_back":
            self._roll_back(payload.get("num_turns"))
        elif line.get("type") == "event_msg":
            self._say("events", type_, payload.get("message"))

    def _take_session(self, session: Json) -> Findings:
        context = self.context
        native, parent = as_id(session.get("id")), as_id(session.get("forked_from_id"))
        if native and "counts" not in context:  # a fork goes on with its ancestors' own first lines
            context["family"] = parent or native
        if "conversation" in context or not native:
            return
        context["conversation"] = conversation_id(SOURCE, native)
        source = session.get("source")
        context["subagent"] = "subagent" in as_object(source) or source == "subagent"
        is_scripted = source in ("exec", "mcp") or re.match(
            "codex_(exec|sdk)", as_text(session.get("originator"))
        )
        if context["subagent"] and parent:  # nothing marks where the replay of its parent ends
            context["skipped"] = True
            yield Tally("subagent transcripts")
        elif is_scripted and not self.file.options.scripted:
            context["skipped"] = True
            yield Tally("scripted transcripts")

    def _say(self, stream: str, speaker: object, content: object) -> None:
        context = self.context
        role = as_role(speaker, _ROLES) if stream == _ITEMS else _EVENT_ROLES.get(as_text(speaker))
        if not role:
            return
        texts = block_texts(content, _TEXT_BLOCKS)
        text = _typed(texts) if role == Role.USER else tidy("\n".join(texts))
        if not text or (stream == _ITEMS and context.get(f"{role}_events")):
            return
        if stream != _ITEMS:
            context[f"{role}_events"] = True
        conversation = context.setdefault("conversation", conversation_id(SOURCE, content_id(text)))
        words = f"{role} {''.join(text.split())}"  # the streams join blocks differently
        counts = context.setdefault("counts", {})
        key = content_id(stream, words)[:10]
        counts[key] = counts.get(key, 0) + 1
        id_ = unnamed_message_id(context.get("family", conversation), counts[key], words)

        if role == Role.USER and stream == _ITEMS:
            self._unconfirmed.append(id_)
        else:
            for other in self._unconfirmed if role == Role.USER else ():
                if other != id_:
                    self._messages.pop(other, None)
            self._unconfirmed = []
        role = Role.AGENT if role == Role.USER and context.get("subagent") else role
        at = as_time(context.get("at")) or self.file.modified
        self._messages.setdefault(id_, Message(id_, conversation, role, text, at))

    def _roll_back(self, turns: object) -> None:
        remaining = turns if isinstance(turns, int) else 0
        while remaining > 0 and self._messages:
            remaining -= self._messages.popitem()[1].role != Role.ASSISTANT

    def waiting(self) -> int:
        return 0 if 0 < len(self._unconfirmed) < 100 else len(self._messages)

    def flush(self) -> Findings:
        context = self.context
        messages, self._messages, self._unconfirmed = list(self._messages.values()), {}, []
        if messages:
            title = None if context.get("titled") else title_from(messages[0].text)
            context["titled"] = True
            project = ProjectHint(folder=context["folder"]) if "folder" in context else None
            yield Conversation(context["conversation"], SOURCE, title, project, messages)


def _typed(blocks: list[str]) -> str:
    typed = []
    for block in map(tidy, blocks):
        if request := _REQUEST.search(block):  # after what an editor says about its open files
            typed.append(block[request.end() :].strip())
        elif not _INJECTED.match(block) and not _ONE_ELEMENT.fullmatch(block):
            typed.append(block)
    return "\n".join(typed).strip()


FORMAT = Format(SOURCE, _recognises, lambda file: _Rollout(file).read())

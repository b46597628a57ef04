"""Cursor's agent transcripts in JSON Lines, which have no ids or times."""

from mindgraph.model.conversations import Conversation, Message, Role
from mindgraph.sources.cursor_turns import (
    SOURCE,
    chat_id,
    next_message,
    reply_text,
    transcript_project,
    typed_text,
)
from mindgraph.sources.fields import Json, as_object, as_role, block_texts
from mindgraph.sources.files import Findings, Format, SourceFile
from mindgraph.sources.json_lines import LineReader
from mindgraph.sources.text import title_from

_ROLES = {"user": Role.USER, "assistant": Role.ASSISTANT} | dict.fromkeys(("system", "tool"))


def _recognises(file: SourceFile) -> bool:
    return '"content"' in file.head and any(
        line.get("role") in ("user", "assistant") and line.get("message") == "" for line in file.lines
    )


class _Transcript(LineReader):
    def __init__(self, file: SourceFile) -> None:
        super().__init__(file)
        self._messages: list[Message] = []

    def take(self, line: Json) -> None:
        text = "\n\n".join(block_texts(as_object(line.get("message")).get("content")))
        role = as_role(line["role"], _ROLES) if line.get("role") else None
        if role == Role.USER:
            role = Role.AGENT if self.file.path.parent.name == "subagents" else Role.USER
            text = typed_text(text)
        elif role:
            text = reply_text(text)
        else:
            return
        if message := next_message(self.context, chat_id(self.file.path), role, text, self.file.modified):
            self._messages.append(message)

    def waiting(self) -> int:
        return len(self._messages)

    def flush(self) -> Findings:
        messages, self._messages = self._messages, []
        if messages:
            title = None if self.context.get("titled") else title_from(messages[0].text)
            self.context["titled"] = True
            yield Conversation(
                messages[0].conversation, SOURCE, title, transcript_project(self.file.path), messages
            )


FORMAT = Format("cursor-transcript", _recognises, lambda file: _Transcript(file).read())

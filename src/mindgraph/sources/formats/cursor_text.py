"""Cursor's chats as text: its Markdown export, and its older .txt transcripts."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime

from mindgraph.model.conversations import Conversation, Role
from mindgraph.sources.cursor_turns import (
    SOURCE,
    chat_id,
    next_message,
    reply_text,
    transcript_project,
    typed_text,
)
from mindgraph.sources.fields import Json
from mindgraph.sources.files import Findings, Format, SourceFile
from mindgraph.sources.findings import Tally
from mindgraph.sources.local_dates import local_date
from mindgraph.sources.markdown import fenced_lines
from mindgraph.sources.text import title_from

_EXPORT_HEAD = re.compile(
    r"\s*+(?:#(?P<title>[^\n]*+)\s++)?[_*]Exported\son\s(?P<date>.{1,80})\sfrom\sCursor\b"
)
_SPEAKERS = {"**User**": Role.USER, "**Cursor**": Role.ASSISTANT}
_TRANSCRIPT_HEAD = re.compile(r"\s*user:[ \t]*\n")
_TRANSCRIPT_TURN = re.compile(r"^(user|assistant):[ \t]*$", re.MULTILINE)
# A tool's section goes on while its lines are indented, and thinking until a blank line.
_SECTION = re.compile(
    r"^\[Tool (?:call|result)\].*+(?:\n++[ \t].*+)*+|^\[Thinking\].*+(?:\n(?!\[Tool).++)*+", re.MULTILINE
)


def _chat(
    file: SourceFile, turns: Iterable[tuple[Role, str]], title: str, at: datetime
) -> Conversation | Tally:
    context: Json = {}
    chat = chat_id(file.path)
    messages = [message for role, text in turns if (message := next_message(context, chat, role, text, at))]
    if not messages:
        return Tally("empty conversations")
    heading = title or title_from(messages[0].text)
    return Conversation(messages[0].conversation, SOURCE, heading, transcript_project(file.path), messages)


def _read_export(file: SourceFile) -> Findings:
    text = file.text()
    head = _EXPORT_HEAD.match(text)
    title, at = ((head["title"] or "").strip(), local_date(head["date"])) if head else ("", None)
    yield _chat(file, _export_turns(text), title, at or file.modified)


def _export_turns(text: str) -> Iterator[tuple[Role, str]]:
    marked = list(fenced_lines(text))
    lines = [line for line, _ in marked]
    if marked[-1][1] and not lines[-1].strip():  # a fence left open would hide every later turn
        marked = [(line, False) for line in lines]
    starts = [
        index
        for index, (line, fenced) in enumerate(marked)
        if not fenced
        and line.rstrip() in _SPEAKERS
        and [above.strip() for above in lines[max(0, index - 2) : index]] == ["---", ""]
    ]
    for start, following in zip(starts, [*starts[1:], len(lines) + 2], strict=False):
        body = "\n".join(lines[start + 1 : following - 2])
        yield _SPEAKERS[lines[start].rstrip()], body.rstrip().removesuffix("\n---")


def _is_transcript(file: SourceFile) -> bool:
    return bool(_TRANSCRIPT_HEAD.match(file.head)) and (
        "<user_query>" in file.head or "agent-transcripts" in file.path.parts
    )


def _read_transcript(file: SourceFile) -> Findings:
    _, *pieces = _TRANSCRIPT_TURN.split(file.text())
    prompter = Role.AGENT if file.path.parent.name == "subagents" else Role.USER
    turns: list[tuple[Role, str]] = []
    for speaker, text in zip(pieces[::2], pieces[1::2], strict=True):
        if speaker == "user":
            turns.append((prompter, typed_text(text)))
        else:
            turns += ((Role.ASSISTANT, reply_text(said)) for said in _SECTION.split(text))
    yield _chat(file, turns, "", file.modified)


MARKDOWN_FORMAT = Format("cursor-markdown", lambda file: bool(_EXPORT_HEAD.match(file.head)), _read_export)
TRANSCRIPT_FORMAT = Format("cursor-text", _is_transcript, _read_transcript)

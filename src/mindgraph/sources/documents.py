"""Makes a conversation of a document: one message for each statement or passage."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime

from mindgraph.model.conversations import Conversation, Message, ProjectHint, Role
from mindgraph.model.ids import content_id, conversation_id
from mindgraph.model.memories import Kind
from mindgraph.sources.files import SourceFile
from mindgraph.sources.markdown import Block, blocks, holds_key
from mindgraph.sources.text import tidy, valid_unicode

STATEMENT_LENGTH = 400
_SAVED_BLOCK_LENGTH = 1200  # a longer one is prose, from which statements are still to be drawn
_PASSAGE_LENGTH = 2000
_FRAGMENT_WORDS = 3
_SENTENCE_END = re.compile(r"(?<=[.!?] )(?<!\b\w\.\w\. )(?=[^a-z])|(?<=[。！？])")
_LINE_END = re.compile(r"(?<=\n)")
_FORBIDDING = re.compile(r"\b(don['’]?ts?|do not|never|avoid|not to|forbidden|anti-?patterns?)\b", re.I)
_MIXED = re.compile(r"\b(dos?|do['’]s|always|prefer) ?(and|&|/|vs)", re.I)
_COMMENT = re.compile(r"<!--(?:(?!<!--|-->).)*+-->", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Part:
    text: str
    role: Role
    kind: Kind | None = None
    distilled: bool = False  # searchable, but no memories are drawn from it


def statements(markdown: str, kind: Kind | None = None) -> Iterator[Part]:
    """For text that was written to be remembered as it is."""
    for block in _blocks(markdown):
        if block.verbatim or len(block.text) > _SAVED_BLOCK_LENGTH or block.text.rstrip("*").endswith(":"):
            yield from _passages(block, distilled=block.text.rstrip("*").endswith(":"))
        else:
            for group in _groups(_in_context(block), _SENTENCE_END, STATEMENT_LENGTH):
                yield Part(group, Role.SAVED, kind)


def passages(markdown: str, *, distilled: bool = False) -> Iterator[Part]:
    for block in _blocks(markdown):
        yield from _passages(block, distilled=distilled)


def whole_passages(text: str) -> Iterator[Part]:
    """For an uploaded file of any kind: searchable, but not the person's own statements."""
    return _passages(Block(tidy(text), verbatim=True), distilled=True)


def _blocks(markdown: str) -> list[Block]:
    return blocks(_COMMENT.sub("", tidy(markdown)))


def _passages(block: Block, *, distilled: bool) -> Iterator[Part]:
    boundary = _LINE_END if block.verbatim else _SENTENCE_END
    for group in _groups(_in_context(block), boundary, _PASSAGE_LENGTH):
        yield Part(group, Role.NOTE, distilled=distilled or block.verbatim)


def _in_context(block: Block) -> str:
    """Alone, a bullet under "Never:" would say the opposite, and a bare "pnpm" nothing."""
    if block.lead_in:
        return f"{block.lead_in} {block.text}"
    if block.verbatim or not block.heading:
        return block.text
    forbids = _FORBIDDING.search(block.heading) and not _MIXED.search(block.heading)
    is_fragment = (
        block.text.isascii() and len(block.text.split()) <= _FRAGMENT_WORDS and block.text[-1] != "."
    )
    if is_fragment or (forbids and not _FORBIDDING.search(block.text)):
        return f"{block.heading}: {block.text}"
    return block.text


def _groups(text: str, boundary: re.Pattern[str], length: int) -> list[str]:
    if len(text) <= length or holds_key(text):
        return [text] if text else []
    groups = [""]
    for piece in boundary.split(text):
        if len(groups[-1]) + len(piece) > length:
            groups.append("")
        groups[-1] += piece
    return [group.strip() for group in groups if group.strip()]


def message_of(conversation: str, part: Part, at: datetime) -> Message:
    id_ = content_id("message", conversation, part.text)
    return Message(id_, conversation, part.role, part.text, at, distilled=part.distilled, kind=part.kind)


def document(
    source: str,
    key: str,
    parts: Iterable[Part],
    *,
    title: str | None,
    modified: datetime,
    written: datetime | None = None,
    project: ProjectHint | None = None,
) -> Conversation:
    id_ = conversation_id(source, key)
    distinct: dict[str, Part] = {}
    for part in parts:
        distinct.setdefault(part.text, part)
    messages = [message_of(id_, part, written or modified) for part in distinct.values()]
    return Conversation(id_, source, title and valid_unicode(title), project, messages, complete_at=modified)


def place_of(file: SourceFile) -> str:
    """A note has no id but its place: on disk, or within a zip whatever that is called."""
    return (file.on_disk.resolve() if file.on_disk else file.path).as_posix()

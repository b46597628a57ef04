"""A file as the readers see it, whether it lies on disk, in a zip or compressed."""

import codecs
import io
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from pathlib import Path, PurePath
from typing import IO, Any

from mindgraph.model.errors import MindGraphError
from mindgraph.sources import limits
from mindgraph.sources.findings import Finding, Problem, Progress
from mindgraph.sources.outline import Outline, outline_of
from mindgraph.sources.text import LENIENT, valid_unicode

_MAGIC_BYTES = 4096
_STRAY_NULS = 2
_HEAD_BYTES = 256 * 1024
_JSON_LINES = re.compile(r'\s*+(?:[^\n{\[][^\n]*+\n)?\{ ?"')
_FOREIGN_WORD = re.compile("(?:[\udc80-\udcff][@-~]?){3}[\udc80-\udcff]{2}")


class UnreadableError(MindGraphError):
    """The rest of this file cannot be read."""


class UnrecognisedError(MindGraphError):
    """This file is not for MindGraph. The message, if any, tells a person who named it what to do."""


@dataclass(frozen=True, slots=True)
class Options:
    scripted: bool
    notes: bool
    excluded: Callable[[Path], bool]


@dataclass(frozen=True, slots=True)
class Checkpoint:
    """From a reader: all before this offset has been yielded, and `SourceFile.context` is as of there."""

    offset: int


Findings = Iterator[Finding | Checkpoint]

# From a reader that has nothing to yield yet, so that progress shows and the import can be cancelled.
STILL_READING = Progress(0, 0)


@dataclass
class SourceFile:
    """Read once and forwards only, since going back in a nested zip means unpacking it again."""

    label: str  # for people: the path, continued inside any zip
    path: PurePath  # on disk, or within the innermost zip
    stream: IO[bytes]
    modified: datetime
    options: Options
    has: Callable[[PurePath], bool]  # whether another file exists, on the same disk or in the same zip
    on_disk: Path | None = None  # set if `stream` is that very file
    most_bytes: int = limits.FILE_BYTES
    # What the reader kept at the last checkpoint, as JSON, and where that was.
    context: dict[str, Any] = field(default_factory=dict)
    offset: int = 0
    # Other files that went into the findings: a change to one is a change to this file.
    companions: dict[str, list[int]] = field(default_factory=dict)

    @cached_property
    def magic(self) -> bytes:
        return self.stream.read(_MAGIC_BYTES)

    @cached_property
    def encoding(self) -> str:
        return json.detect_encoding(self.magic)

    @cached_property
    def is_text(self) -> bool:
        start = self.magic.decode(self.encoding, "replace")
        return start.rstrip("\0").count("\0") <= _STRAY_NULS and not start.startswith(("%PDF", "\x1f"))

    @cached_property
    def _head_bytes(self) -> bytes:
        return self.magic + self.stream.read(_HEAD_BYTES)

    @cached_property
    def head(self) -> str:
        """The first part, to tell the format by. Empty for a binary file."""
        if not self.is_text:
            return ""
        return (
            self._head_bytes.decode(self.encoding, "replace")
            .lstrip("\ufeff")
            .replace("\r\n", "\n")
            .replace("\r", "\n")
        )

    @cached_property
    def ends_lines_with_cr(self) -> bool:
        return b"}\r{" in self._head_bytes and b"\n" not in self._head_bytes

    @cached_property
    def outline(self) -> Outline:
        return outline_of(self.head)

    @cached_property
    def lines(self) -> Outline:
        """The outline, if the file has one record a line."""
        return self.outline if _JSON_LINES.match(self.head) else []

    def has_keys(self, *keys: str) -> bool:
        """Whether one of the first JSON records has all these keys."""
        return any(all(key in record for key in keys) for record in self.outline)

    def chunks(self) -> Iterator[bytes]:
        """The bytes from `offset` on."""
        if self.offset:
            self.stream.seek(self.offset)
        chunk = self.stream.read(limits.MB) if self.offset else self._head_bytes
        total = 0
        while chunk:
            total += len(chunk)
            if total > self.most_bytes:
                raise UnreadableError(f"it holds more than the limit of {self.most_bytes // limits.MB:,} MB")
            yield chunk
            chunk = self.stream.read(limits.MB)

    def text_chunks(self) -> Iterator[str]:
        """The text, in which surrogates are still to be joined."""
        return codecs.iterdecode(self.chunks(), self.encoding, LENIENT)

    def whole(self, most_bytes: int) -> bytes:
        self.most_bytes = min(self.most_bytes, most_bytes)
        content = io.BytesIO()
        content.writelines(self.chunks())
        return content.getvalue()

    def text(self) -> str:
        return decode_document(self.whole(limits.TEXT_BYTES))

    def depends_on(self, path: Path) -> None:
        """Call before reading the other file, which need not exist."""
        self.companions[str(path)] = stamp(path)

    def problem(self, reason: str, *, fatal: bool = False) -> Problem:
        return Problem(self.label, reason, fatal)


def stamp(path: Path) -> list[int]:
    try:
        status = path.stat()
    except OSError:
        return []
    return [status.st_size, status.st_mtime_ns]


def decode_document(content: bytes) -> str:
    encoding = json.detect_encoding(content)
    if encoding == "utf-8":
        # Western text has a stray byte here and there. Whole words of them are some other code page.
        escaped = content.decode(encoding, "surrogateescape")
        if _FOREIGN_WORD.search(re.sub("\udced[\udca0-\udcbf][\udc80-\udcbf]", "", escaped)):
            raise UnreadableError("its text encoding is unknown: save it as UTF-8")
    text = valid_unicode(content.decode(encoding, LENIENT))
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


@dataclass(frozen=True, slots=True)
class Format:
    """`recognises` looks at the head only. `read` may still raise UnrecognisedError before it finds much."""

    name: str
    recognises: Callable[[SourceFile], bool]
    read: Callable[[SourceFile], Findings]

"""Reads JSON Lines from the last offset, in pieces of bounded size."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterator

from mindgraph.sources import limits
from mindgraph.sources.fields import Json
from mindgraph.sources.files import STILL_READING, Checkpoint, Findings, SourceFile
from mindgraph.sources.findings import Problem, Tally
from mindgraph.sources.text import LENIENT

_PIECE_MESSAGES = 1000
_PIECE_BYTES = 16 * limits.MB
_DECODER = json.JSONDecoder(strict=False)


class LineReader(ABC):
    """A format of one JSON object a line. All that later lines depend on belongs in `context`."""

    def __init__(self, file: SourceFile) -> None:
        self.file = file
        self.context = file.context
        self.line_number = 0

    @abstractmethod
    def take(self, line: Json) -> Findings | None:
        """Note one line."""

    @abstractmethod
    def waiting(self) -> int:
        """How many messages the next `flush` would yield."""

    @abstractmethod
    def flush(self) -> Findings:
        """Yield all that has been noted."""

    def can_resume(self) -> bool:
        """False while something noted could be neither yielded nor kept in the context."""
        return True

    def unfinished_line(self) -> Findings:
        """The file ends within a line, which its tool may still be writing."""
        yield Tally("unfinished lines") if self.file.on_disk else self.cut_short()

    def cut_short(self) -> Problem:
        reason = f"line {self.line_number} is not a JSON object: the file may have been cut short"
        return self.file.problem(reason, fatal=True)

    def read(self) -> Findings:
        offset = flushed = shown = self.file.offset
        lines = self.context.get("lines", 0)
        for raw, size, ended in _lines(self.file):
            self.line_number = lines + 1
            line = _parse(raw)
            if line is None and not ended:
                yield from self.unfinished_line()
                break
            if line is None:
                fault = "is not a JSON object" if raw else f"is over {limits.RECORD_BYTES // limits.MB} MB"
                yield self.file.problem(f"line {self.line_number} {fault}")
            elif line:
                yield from self.take(line) or ()
            offset += size
            lines += ended
            if self.waiting() >= _PIECE_MESSAGES or offset - flushed >= _PIECE_BYTES:
                yield from self._piece(offset, lines)
                flushed = offset
            elif offset - shown >= limits.MB:
                yield STILL_READING
                shown = offset
        yield from self._piece(offset, lines)

    def _piece(self, offset: int, lines: int) -> Findings:
        yield from self.flush()
        self.context["lines"] = lines
        # In UTF-16, the offset counts recoded bytes. Such a file is a copy, which does not grow.
        if self.can_resume() and self.file.encoding.startswith("utf-8"):
            yield Checkpoint(offset)


def _lines(file: SourceFile) -> Iterator[tuple[bytes, int, bool]]:
    """Each line (empty if too long), its size, and whether a line feed ended it."""
    chunks = file.chunks()
    if not file.encoding.startswith("utf-8"):
        chunks = (text.encode("utf-8", "surrogatepass") for text in file.text_chunks())
    elif not file.offset and file.ends_lines_with_cr:
        chunks = (chunk.replace(b"\r", b"\n") for chunk in chunks)
    parts: list[bytes] = []
    size = 0
    for chunk in chunks:
        *whole, rest = chunk.split(b"\n")
        for part in whole:
            size += len(part) + 1
            yield b"".join([*parts, part, b"\n"]) if size <= limits.RECORD_BYTES else b"", size, True
            parts, size = [], 0
        size += len(rest)
        parts.append(rest)
        if size > limits.RECORD_BYTES:
            parts.clear()
    if size:
        yield b"".join(parts), size, False


def _parse(raw: bytes) -> Json | None:
    """An empty object for a blank line, and None for a bad one."""
    text = raw.decode("utf-8", LENIENT).strip("\ufeff\0\x1a \t\r\n")
    if raw and not text:
        return {}
    try:
        line = _DECODER.decode(text)
    except (ValueError, RecursionError):
        return None
    return line if isinstance(line, dict) else None

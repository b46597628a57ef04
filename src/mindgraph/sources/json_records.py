"""Streams the records of a JSON export, one in memory at a time.

The standard decoder runs over a sliding window. Unlike an event parser, it keeps emoji halves, lets a
record's size be bounded, and can start again after a damaged record.
"""

import json
import re
from collections.abc import Iterator
from typing import Any

from mindgraph.sources import limits
from mindgraph.sources.fields import Json
from mindgraph.sources.files import SourceFile, UnreadableError
from mindgraph.sources.findings import Problem
from mindgraph.sources.outline import WRAPPER

_DECODER = json.JSONDecoder(strict=False)
_SIGNIFICANT = re.compile(r"[^\s,\ufeff\0\x1a]")
_FIRST_KEY = re.compile(r'\{\s*("\w{1,40}")')
_LONGEST_TOKEN = 64  # an error this near the window's end may be a token cut in two
_MOST_FAILURES = 1000
_CUT_SHORT = "it ends too early, so its last part is missing: download or copy it again"


class _DamageError(Exception):
    pass


class _Window:
    def __init__(self, chunks: Iterator[str]) -> None:
        self._chunks = chunks
        self._failures = 0
        self.text = ""
        self.at = 0

    def _extend(self) -> bool:
        """Double what lies ahead, so that a long record is decoded only a few times."""
        parts = [self.text[self.at :]]
        if len(parts[0]) > limits.RECORD_BYTES:
            raise UnreadableError(f"one record is over the limit of {limits.RECORD_BYTES // limits.MB} MB")
        wanted = min(len(parts[0]), limits.RECORD_BYTES - len(parts[0]))
        for chunk in self._chunks:
            parts.append(chunk)
            wanted -= len(chunk)
            if wanted <= 0:
                break
        self.text, self.at = "".join(parts), 0
        return len(parts) > 1

    def peek(self) -> str:
        """The next character that is no space or comma, or "" at the end."""
        while not (found := _SIGNIFICANT.search(self.text, self.at)):
            self.at = len(self.text)
            if not self._extend():
                return ""
        self.at = found.start()
        return found[0]

    def take(self, character: str) -> bool:
        found = self.peek() == character
        self.at += found
        return found

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self.text, self.at)
            except json.JSONDecodeError as error:
                if error.msg.startswith("Unterminated") or error.pos > len(self.text) - _LONGEST_TOKEN:
                    if self._extend():
                        continue
                    if error.msg.startswith("Unterminated") or not self.text.rstrip().endswith("]"):
                        raise UnreadableError(_CUT_SHORT) from None
                raise self._damage() from None
            except (ValueError, RecursionError):
                raise self._damage() from None
            if end < len(self.text) or not isinstance(value, int | float):
                self.at = end
                return value
            if not self._extend():  # the number may go on
                raise UnreadableError(_CUT_SHORT)

    def _damage(self) -> Exception:
        self._failures += 1
        if self._failures > _MOST_FAILURES:
            return UnreadableError("it is damaged in too many places: download it again")
        return _DamageError()

    def next_like_this(self, marker: str) -> Json | None:
        """Pass a damaged record: find the next object that opens the same way and has the marker key."""
        key = _FIRST_KEY.match(self.text, self.at)
        opening = re.compile(r"\{\s*" + (key[1] if key else '"'))
        self.at += 1
        while True:
            if found := opening.search(self.text, self.at):
                self.at = found.start()
                try:
                    if marker in (record := self.value()):
                        return dict(record)
                except _DamageError:
                    self.at += 1
            else:
                self.at = max(self.at, len(self.text) - _LONGEST_TOKEN)
                if not self._extend():
                    return None


def json_records(file: SourceFile, marker: str) -> Iterator[Json | Problem]:
    """The objects in an array, a wrapped array, or on their own. `marker` is a key that they all have.

    Damage is yielded and not raised, so that a reader can finish with what it has gathered.
    """
    window = _Window(file.text_chunks())
    try:
        while opening := window.peek():
            if opening not in "[{":
                raise _DamageError
            window.at += 1
            yield from (_array if opening == "[" else _object)(window, file, marker)
    except _DamageError:
        yield file.problem("it is not valid JSON throughout: download it again", fatal=True)
    except UnreadableError as error:
        yield file.problem(str(error), fatal=True)


def _array(window: _Window, file: SourceFile, marker: str) -> Iterator[Json | Problem]:
    number = 0
    while not window.take("]"):
        number += 1
        try:
            record = window.value()
        except _DamageError:
            if (record := window.next_like_this(marker)) is None:
                raise
            yield file.problem(f"record {number} is not valid JSON")
            number += 1
        yield record if isinstance(record, dict) else file.problem(f"record {number} is not an object")


def _object(window: _Window, file: SourceFile, marker: str) -> Iterator[Json | Problem]:
    record: Json = {}
    wraps = False
    while not window.take("}"):
        key = window.value()
        if not isinstance(key, str) or not window.take(":"):
            raise _DamageError
        if key == WRAPPER and marker not in record and window.take("["):
            wraps = True
            yield from _array(window, file, marker)
        else:
            record[key] = window.value()
    if marker in record or not wraps:
        yield record

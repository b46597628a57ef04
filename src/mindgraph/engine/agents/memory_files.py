"""The folder `/memories` that Anthropic's memory tool works in. No path in it ever reaches the disk.

Each file is kept word for word, and again as a note, redacted like any other, through which it is recalled.
"""

import re
from collections import Counter
from dataclasses import replace
from datetime import datetime
from urllib.parse import unquote

from mindgraph.engine.caller import Caller
from mindgraph.engine.change import Change
from mindgraph.engine.intake import Arrival, take_in
from mindgraph.engine.visibility import sight_of
from mindgraph.model.conversations import Conversation
from mindgraph.model.errors import InvalidInputError, NotFoundError
from mindgraph.model.ids import conversation_id
from mindgraph.sources.documents import document, passages
from mindgraph.sources.markdown import front_matter
from mindgraph.sources.redaction import redact
from mindgraph.store import Store
from mindgraph.store.memory_files import MemoryFiles

ROOT = "/memories"
SOURCE = "memory-tool"

_LONGEST_PATH = 1_000
_LARGEST_FILE = 1_000_000
_LONGEST_VIEW = 16_000
_SNIPPET_LINES = 2
_UNSAFE = re.compile(r"[\x00-\x1f\x7f\\]|(?:^|/)\.\.(?:/|$)")


def checked_path(given: str) -> str:
    decoded = given
    for _ in range(3):
        decoded = unquote(decoded)
    path = "/" + "/".join(part for part in given.split("/") if part not in ("", "."))
    is_inside = given.startswith("/") and (path == ROOT or path.startswith(f"{ROOT}/"))
    if not is_inside or _UNSAFE.search(decoded) or len(path) > _LONGEST_PATH:
        raise InvalidInputError(
            f"Error: The path {given[:200]!r} is not allowed. Use a plain path in {ROOT}."
        )
    return path


def note_of(key: str, path: str, text: str | None, at: datetime) -> Conversation:
    return document(SOURCE, key, passages(front_matter(redact(text or ""))[1]), title=path, modified=at)


class Folder:
    """Made for one command. Paths have been through `checked_path`."""

    def __init__(self, store: Store, caller: Caller) -> None:
        self._table = store.table(MemoryFiles)
        self._caller = caller
        self._every = self._table.all()
        sight = sight_of(store, caller)
        chats = {path: conversation_id(SOURCE, file.note) for path, file in self._every.items()}
        notes = store.conversations.get(list(chats.values()))
        # A file holds all its passages, so one that is hidden hides the file.
        hidden = {
            key
            for key, note in notes.items()
            if not sight.allows(
                note.project, key, *(store.messages.ids_in([key]) if sight.hidden_ids else ())
            )
        }
        self._files = {path: file for path, file in self._every.items() if chats[path] not in hidden}

    def view(self, path: str, view_range: tuple[int, int] | None) -> str:
        if path in self._files:
            return _numbered_view(path, self._table.text(path), view_range)
        if path != ROOT and not self._under(path):
            raise NotFoundError(f"The path {path} does not exist. Please provide a valid path.")
        sizes = Counter({path: 0})
        for inner in self._under(path):
            parts = inner[len(path) + 1 :].split("/")
            for depth in range(min(len(parts), 2) + 1):
                if not any(part.startswith(".") or part == "node_modules" for part in parts[:depth]):
                    sizes["/".join([path, *parts[:depth]])] += self._files[inner].size
        rows = "\n".join(f"{_size(size)}\t{name}" for name, size in sorted(sizes.items()))
        return (
            f"Here're the files and directories up to 2 levels deep in {path}, "
            f"excluding hidden items and node_modules:\n{rows[:_LONGEST_VIEW]}"
        )

    def create(self, change: Change, path: str, text: str) -> None:
        if path not in self._files:
            self._require_free(path)
        self._write(change, path, text)

    def replace(self, change: Change, path: str, old: str, new: str) -> str:
        """Returns the lines around the change."""
        if path not in self._files:
            raise NotFoundError(f"Error: The path {path} does not exist. Please provide a valid path.")
        text = self._table.text(path)
        places = [found.start() for found in re.finditer(f"(?={re.escape(old)})", text)] if old else []
        lines = [text.count("\n", 0, place) + 1 for place in places[:50]]
        if not lines:
            raise InvalidInputError(
                f"No replacement was performed, old_str `{old}` did not appear verbatim in {path}."
            )
        if len(lines) > 1:
            raise InvalidInputError(
                f"No replacement was performed. Multiple occurrences of old_str `{old}` in lines: "
                f"{', '.join(map(str, dict.fromkeys(lines)))}. Please ensure it is unique"
            )
        text = text.replace(old, new, 1)
        self._write(change, path, text)
        return _numbered(text, max(lines[0] - _SNIPPET_LINES, 1), lines[0] + new.count("\n") + _SNIPPET_LINES)

    def insert(self, change: Change, path: str, after: int, added: str) -> None:
        if path not in self._files:
            raise NotFoundError(f"Error: The path {path} does not exist")
        lines = _lines(self._table.text(path))
        if not 0 <= after <= len(lines):
            raise InvalidInputError(
                f"Error: Invalid `insert_line` parameter: {after}. "
                f"It should be within the range of lines of the file: [0, {len(lines)}]"
            )
        head, tail = "".join(lines[:after]), "".join(lines[after:])
        self._write(change, path, _ended(head) + (_ended(added) or "\n") + tail)

    def delete(self, change: Change, path: str) -> None:
        for inner in self._movable(path):
            self._write(change, inner, None)

    def rename(self, change: Change, old: str, new: str) -> None:
        moving = self._movable(old)
        self._require_free(new)
        if new.startswith(f"{old}/"):
            raise InvalidInputError(f"Error: {old} cannot be moved into itself")
        for inner in moving:
            # The note stays the same one, with its memories and the person's decisions on them.
            note, text = self._files[inner].note, self._table.text(inner)
            self._table.put(inner, None, note, self._caller.request_id)
            self._write(change, new + inner[len(old) :], text, note)

    def _under(self, path: str) -> list[str]:
        return [inner for inner in self._files if inner.startswith(f"{path}/")]

    def _movable(self, path: str) -> list[str]:
        if path == ROOT:
            raise InvalidInputError(f"Error: {ROOT} itself cannot be deleted or renamed")
        if found := [path] if path in self._files else self._under(path):
            return found
        raise NotFoundError(f"Error: The path {path} does not exist")

    def _require_free(self, path: str) -> None:
        if path == ROOT or any(f"{other}/".startswith(f"{path}/") for other in self._every):
            raise InvalidInputError(f"Error: The destination {path} already exists")
        if file := next((other for other in self._every if path.startswith(f"{other}/")), None):
            raise InvalidInputError(f"Error: {file} is a file, and nothing can be put inside it")

    def _write(self, change: Change, path: str, text: str | None, note: str | None = None) -> None:
        if text and len(text) > _LARGEST_FILE:
            raise InvalidInputError(f"Error: {path} would exceed {_LARGEST_FILE:,} characters. Split it up.")
        known = self._every.get(path)
        note = note or (known.note if known else self._caller.request_id)
        self._table.put(path, text, note, self._caller.request_id)
        whole = note_of(note, path, text, self._caller.at)
        take_in(change, [Arrival.redacted(whole)], None)
        take_in(change, [Arrival.redacted(replace(whole, messages=[], complete_at=None))], None)  # the title


def _lines(text: str) -> list[str]:
    """With their ends. Only a line feed ends one, as in the numbered view."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def _ended(text: str) -> str:
    return text if not text or text.endswith("\n") else text + "\n"


def _numbered(text: str, first: int, last: int) -> str:
    shown = enumerate(_lines(text)[first - 1 : last], first)
    return "\n".join(f"{number:>6}\t" + line.removesuffix("\n") for number, line in shown)


def _numbered_view(path: str, text: str, view_range: tuple[int, int] | None) -> str:
    count = len(_lines(text))
    first, last = view_range or (1, -1)
    if not 1 <= first <= max(count, 1) or (last != -1 and last < first):
        raise InvalidInputError(
            f"Error: Invalid `view_range`. The file has lines 1 to {count}; -1 is the end."
        )
    body = _numbered(text, first, count if last == -1 else last)
    if len(body) > _LONGEST_VIEW:
        body = body[:_LONGEST_VIEW]
        cut = first + body.count("\n")
        body += f"\n[Cut in line {cut} of {count}. Use view_range for the rest.]"
    return f"Here's the content of {path} with line numbers:\n{body}"


def _size(size: int) -> str:
    return f"{size}B" if size < 1024 else f"{size / 1024:.1f}K" if size < 2**20 else f"{size / 2**20:.1f}M"

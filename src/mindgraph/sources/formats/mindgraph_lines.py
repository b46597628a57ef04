"""MindGraph's own JSON Lines, as `mindgraph export` writes them. Ids are kept."""

from dataclasses import replace
from datetime import datetime
from typing import Any

from mindgraph.model.conversations import Conversation, Message, ProjectHint, Role
from mindgraph.model.errors import InvalidInputError
from mindgraph.model.memories import Kind
from mindgraph.sources.fields import Json, as_id, as_text, as_time
from mindgraph.sources.files import Findings, Format, SourceFile, UnreadableError
from mindgraph.sources.findings import Record
from mindgraph.sources.json_lines import LineReader
from mindgraph.sources.text import valid_unicode, without_injected

SOURCE = "mindgraph"
VERSION = 1

_TELLING_KEYS = {
    "conversation": {"id"},
    "message": {"conversation"},
    "memory": {"text"},
    "edge": {"from", "to"},
}


def _recognises(file: SourceFile) -> bool:
    return any(
        (line.get("type") == "header" and line.get("format") == SOURCE)
        or (line.get("type") in _TELLING_KEYS and _TELLING_KEYS[line["type"]] <= line.keys())
        for line in file.lines
    )


class _Export(LineReader):
    def __init__(self, file: SourceFile) -> None:
        super().__init__(file)
        self._heads: dict[str, Conversation] = {}  # every conversation line so far, but the exact ones
        self._exact: set[str] = set()
        self._pieces: dict[str, list[Message]] = {}
        self._count = 0

    def take(self, line: Json) -> Findings:
        type_ = as_text(line.get("type"))
        self._note_projects(type_, line)
        try:
            if type_ == "header":
                _check_version(line)
            elif type_ == "conversation" and "home" not in line:
                self._take_conversation(line)
            elif type_ == "message" and not self._is_exact(line):
                self._take_message(line)
            elif type_:
                fields = _valid(line)
                if type_ == "conversation":
                    self._exact.add(as_id(line.get("id")))
                yield from self.flush()
                yield Record(type_, fields, f"{self.file.label}:{self.line_number}")
            else:
                raise InvalidInputError('has no "type"')
        except InvalidInputError as error:
            yield self.file.problem(f"line {self.line_number} {error}")
        except RecursionError:
            yield self.file.problem(f"line {self.line_number} is nested too deeply")

    def _note_projects(self, type_: str, line: Json) -> None:
        """A `home` is a project's id. In a file that has lost its projects' lines, the name has to do."""
        if type_ == "project":
            self.context["projects"] = True
        elif line.get("project") and not self.context.get("projects"):
            line.pop("home", None)

    def _is_exact(self, message: Json) -> bool:
        return "position" in message and as_id(message.get("conversation")) in self._exact

    def _take_conversation(self, line: Json) -> None:
        id_ = _required(line, "id")
        project = as_id(line.get("project")).strip()
        self._heads[id_] = Conversation(
            id_,
            as_text(line.get("source")) or SOURCE,
            as_id(line.get("title")) or None,
            ProjectHint(name=project, is_guess=line.get("grouped_by_likeness") is True) if project else None,
        )
        self._pieces.setdefault(id_, [])
        self._count += 1

    def _take_message(self, line: Json) -> None:
        id_, conversation, role = (_required(line, key) for key in ("id", "conversation", "role"))
        if not isinstance(line.get("text"), str):
            raise InvalidInputError('has no "text"')
        at = self._time(line)
        text = without_injected(as_text(line["text"]))
        if text.strip():
            message = Message(
                id_,
                conversation,
                role.lower() if role.lower() in tuple(Role) else role,
                text,
                at,
                speaker=as_text(line.get("speaker")) or None,
                distilled=line.get("distilled") is True,
                kind=Kind(line["kind"]) if line.get("kind") in tuple(Kind) else None,
            )
            self._pieces.setdefault(conversation, []).append(message)
            self._count += 1

    def _time(self, line: Json) -> datetime:
        if line.get("at") in (None, ""):
            return as_time(self.context.get("at")) or self.file.modified
        if not (at := as_time(line["at"])):
            raise InvalidInputError('has an "at" that is no time: use ISO 8601, such as 2026-03-04T09:30:00Z')
        self.context["at"] = at.isoformat()
        return at

    def waiting(self) -> int:
        return self._count

    def flush(self) -> Findings:
        pieces, self._pieces, self._count = self._pieces, {}, 0
        for id_, messages in pieces.items():
            yield replace(self._heads.get(id_) or Conversation(id_, SOURCE), messages=messages)

    def unfinished_line(self) -> Findings:
        yield self.cut_short()


def _check_version(header: Json) -> None:
    version = header.get("version", VERSION)
    if version not in range(VERSION + 1) and version != str(VERSION):
        raise UnreadableError("a newer MindGraph wrote this file: update MindGraph to import it")


def _required(line: Json, key: str) -> str:
    if not (value := as_id(line.get(key))):
        raise InvalidInputError(f'has no "{key}"')
    return value


def _valid(value: Any) -> Any:
    if isinstance(value, dict):
        return {valid_unicode(key): _valid(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_valid(item) for item in value]
    return without_injected(valid_unicode(value)) if isinstance(value, str) else value


FORMAT = Format(SOURCE, _recognises, lambda file: _Export(file).read())

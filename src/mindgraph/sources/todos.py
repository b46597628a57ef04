"""Follows an agent's to-do list through its Claude Code transcript, where it appears only as tool calls."""

import json
import re
from pathlib import Path
from typing import Any

from mindgraph.sources import limits
from mindgraph.sources.fields import Json, as_object, as_text

State = dict[str, Any]  # `offset`, and `open`: each to-do's text under its key

_OF_INTEREST = re.compile(rb"TodoWrite|TaskCreate|TaskUpdate|created successfully")
_CREATED = re.compile(r"Task #(\w+) created successfully")
_CLOSED = ("completed", "deleted", "cancelled")
_MOST_WORDS = 50


def follow_todos(path: Path, state: State) -> State:
    """Read on from where `state` left off."""
    offset, todos = state.get("offset", 0), dict(state.get("open", {}))
    try:
        with path.open("rb") as file:
            if offset > path.stat().st_size:
                offset, todos = 0, {}
            file.seek(offset)
            while raw := file.readline(limits.RECORD_BYTES):
                # Taking a line twice does no harm, and the last may be unfinished.
                if raw.endswith(b"\n"):
                    offset = file.tell()
                if _OF_INTEREST.search(raw):
                    _take(raw, todos)
    except OSError:
        return state
    return {"offset": offset, "open": todos}


def _take(raw: bytes, todos: dict[str, str]) -> None:
    try:
        line = as_object(json.loads(raw))
    except (ValueError, RecursionError):
        return
    content = as_object(line.get("message")).get("content")
    for block in map(as_object, content if isinstance(content, list) and not line.get("isSidechain") else []):
        call = as_text(block.get("tool_use_id"))
        if block.get("type") == "tool_use":
            _take_call(block, todos)
        elif call in todos and (number := _CREATED.search(str(block.get("content")))):
            todos[number[1]] = todos.pop(call)  # only the result tells the number that later calls use


def _take_call(block: Json, todos: dict[str, str]) -> None:
    name, given = block.get("name"), as_object(block.get("input"))
    subject = _short(given.get("subject"))
    if name == "TodoWrite" and isinstance(given.get("todos"), list):
        items = [item for item in map(as_object, given["todos"]) if item.get("status") not in _CLOSED]
        items.sort(key=lambda item: item.get("status") != "in_progress")
        todos.clear()
        todos.update(
            {f"todo-{n}": text for n, item in enumerate(items) if (text := _short(item.get("content")))}
        )
    elif name == "TaskCreate" and subject:
        todos[as_text(block.get("id"))] = subject
    elif name == "TaskUpdate" and (key := str(given.get("taskId"))) in todos:
        if given.get("status") in _CLOSED:
            del todos[key]
        elif subject:
            todos[key] = subject


def _short(value: object) -> str:
    return " ".join(as_text(value).split()[:_MOST_WORDS])

"""Changes one member of a JSON file that may have comments and trailing commas, and no other byte."""

import json
import re
from dataclasses import dataclass
from typing import Any

_TOKEN = re.compile(
    r'(?P<idle>[\s\ufeff]+|//[^\r\n]*|/\*.*?\*/)|"(?:[^"\\]|\\.)*"|[{}\[\]:,]|[^\s{}\[\]:,"/]+|.', re.DOTALL
)


@dataclass(frozen=True, slots=True)
class _Member:
    name: str
    start: int  # of its name
    value: int
    end: int
    comma: int | None  # the one after it


def parse(text: str) -> dict[str, Any]:
    """Raises ValueError unless the text is one object, or holds nothing."""
    tokens = [token[0] for token in _tokens(text)]
    kept = [
        token
        for token, following in zip(tokens, [*tokens[1:], ""], strict=False)
        if not (token == "," and following in ("}", "]"))
    ]
    value = json.loads(" ".join(kept) or "{}")
    if not isinstance(value, dict):
        raise ValueError("it is not a JSON object")
    return value


def with_member(text: str, section: str, name: str, value: Any) -> str:
    newline = "\r\n" if "\r\n" in text else "\n"
    if not _tokens(text):
        text += (newline if text.strip() and not text.endswith("\n") else "") + "{}" + newline
    step = indented[1] if (indented := re.search(r'^([ \t]+)"', text, re.MULTILINE)) else "  "

    def written(item: Any, depth: int) -> str:
        return json.dumps(item, indent=step, ensure_ascii=False).replace("\n", newline + step * depth)

    def put(opening: int, key: str, item: Any, depth: int) -> str:
        members = _members(text, opening)
        if old := _named(members, key):
            return text[: old.value] + written(item, depth) + text[old.end :]
        # First in its object, where no neighbour needs a comma added.
        after = "," if members else newline + step * (depth - 1)
        added = f"{newline}{step * depth}{json.dumps(key)}: {written(item, depth)}{after}"
        return text[: opening + 1] + added + text[opening + 1 :]

    top = _tokens(text)[0].start()
    holder = _named(_members(text, top), section)
    if holder and text[holder.value] == "{":
        return put(holder.value, name, value, 2)
    return put(top, section, {name: value}, 1)


def without_member(text: str, section: str, name: str) -> str:
    """A section that is left with nothing in it goes too."""
    top = _tokens(text)[0].start()
    while (holder := _named(_members(text, top), section)) and text[holder.value] == "{":
        if _named(_members(text, holder.value), name):
            text = _cut(text, holder.value, name)
        elif not text[holder.value + 1 : holder.end - 1].strip():
            return _cut(text, top, section)
        else:
            break
    return text


def _cut(text: str, opening: int, name: str) -> str:
    members = _members(text, opening)
    member = _named(members, name)
    assert member is not None
    before = text[: member.start]
    if member.comma is not None:
        after = text[member.end : member.comma] + text[member.comma + 1 :]
    else:
        after = text[member.end :]
        if len(members) > 1 and (comma := members[-2].comma):
            before = before[:comma] + before[comma + 1 :]
    # The line break that ends a comment has to stay.
    ends_in_comment = "//" in before.rstrip().rpartition("\n")[2] and not after.startswith(("\n", "\r"))
    return (before if ends_in_comment else before.rstrip()) + after


def _tokens(text: str, start: int = 0) -> list[re.Match[str]]:
    return [token for token in _TOKEN.finditer(text, start) if not token["idle"]]


def _named(members: list[_Member], name: str) -> _Member | None:
    """The last, as for any JSON reader."""
    return next((member for member in reversed(members) if member.name == name), None)


def _members(text: str, opening: int) -> list[_Member]:
    """Those of the object that opens there, in a text that `parse` accepts."""
    members, depth = [], 0
    parts: list[re.Match[str]] = []
    for token in _tokens(text, opening + 1):
        if depth == 0 and token[0] in (",", "}"):
            if parts:
                comma = token.start() if token[0] == "," else None
                name = json.loads(parts[0][0])
                members.append(_Member(name, parts[0].start(), parts[2].start(), parts[-1].end(), comma))
            if token[0] == "}":
                break
            parts = []
        else:
            depth += (token[0] in ("{", "[")) - (token[0] in ("}", "]"))
            parts.append(token)
    return members

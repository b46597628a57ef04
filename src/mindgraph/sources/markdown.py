"""Cuts Markdown into blocks that stand alone, so that editing one line changes one block."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_FENCE = re.compile(r"\s*(`{3,}(?=[^`]*$)|~{3,})")
_HEADING = re.compile(r" {0,3}#{1,6}(?:\s+(.*)|$)|\*\*([^*.!]{1,60})\*\*:?$")
_BULLET = re.compile(r"(\s*)(?:[-*+•]|\d{1,3}[.)])(?:\s+|$)")
_RULE = re.compile(r"\s*([-*_=])(?: ?\1){2,}+$")
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n((?=\w[\w -]*:).*?\n|)(?:---|\.\.\.)[ \t]*(?:\n|$)", re.DOTALL)
_FIELD = re.compile(r"(\s*)([\w-]+):(?:\s+(.*)|$)")
_KEY_START = re.compile(r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY")
_KEY_LINE = re.compile(r"[\s>]*+(?:[A-Za-z0-9+/=]*+|[\w-]++: .*)\s*+$")
_WRAPPED_LENGTH = 60  # a line this long with no full stop was probably wrapped by an editor
_LEAD_IN_LENGTH = 120


@dataclass(slots=True)
class Block:
    text: str
    heading: str = ""  # the nearest above
    lead_in: str = ""  # the line ending in a colon under which this bullet stands
    verbatim: bool = False  # code, a table, a quotation or a key


def front_matter(text: str) -> tuple[dict[str, str], str]:
    """The fields, nested ones flattened, and the body. Agents often write YAML that no parser accepts."""
    found = _FRONT_MATTER.match(text)
    if not found:
        return {}, text
    fields: dict[str, str] = {}
    key, indent = "", 0
    for line in found[1].split("\n"):
        field = _FIELD.match(line)
        if field and not (fields.get(key) and len(field[1]) > indent):
            key, indent = field[2], len(field[1])
            if not fields.get(key) or not indent:
                fields[key] = field[3] or ""
        elif key:
            fields[key] += f" {line.strip()}"
    return {key: _scalar(value) for key, value in fields.items()}, text[found.end() :]


def _scalar(value: str) -> str:
    value = re.sub(r"^[|>][+-]?(?: |$)", "", value.strip()).strip()
    if len(value) > 1 and value[0] == value[-1] and value[0] in "\"'":
        return value[1:-1].replace('\\"', '"') if value[0] == '"' else value[1:-1].replace("''", "'")
    return value


def fenced_lines(text: str) -> Iterator[tuple[str, bool]]:
    """Each line, and whether it belongs to a code block."""
    fence = ""
    for line in text.split("\n"):
        mark = _FENCE.match(line)
        yield line, bool(fence or mark)
        if mark and not fence:
            fence = mark[1]
        elif mark and mark[1].startswith(fence) and line.strip() == mark[1]:
            fence = ""


def holds_key(text: str) -> bool:
    return bool(_KEY_START.search(text))


def _marked_lines(text: str) -> Iterator[tuple[str, bool]]:
    """Each line, and whether it is verbatim. A private key stays whole, or redaction would miss its rest."""
    in_key = False
    for line, fenced in fenced_lines(text):
        ends_key = in_key and "-----END" in line
        in_key = holds_key(line) or (in_key and bool(_KEY_LINE.match(line)))
        yield line.rstrip(), fenced or in_key or ends_key or line.lstrip().startswith(("|", ">"))


def blocks(text: str) -> list[Block]:
    found: list[tuple[Block, list[str]]] = []
    lines: list[str] = []  # of the block that is still open
    heading = ""
    lead_ins: list[tuple[int, Block, list[str]]] = []  # with their indents; a paragraph's is -1
    for line, verbatim in _marked_lines(text):
        bullet = _BULLET.match(line)
        if verbatim:
            if not (lines and found[-1][0].verbatim):
                found.append((Block("", heading, verbatim=True), lines := []))
            lines.append(line)
        elif not line or _RULE.match(line):
            lines = []
        elif title := _HEADING.match(line):
            heading, lines, lead_ins = (title[1] or title[2] or "").strip(" #*:"), [], []
        elif lines and not bullet and not found[-1][0].verbatim and _continues(lines[-1], line):
            lines.append(line.strip())
        else:
            indent = len(bullet[1]) if bullet else -1
            lead_ins = [above for above in lead_ins if above[0] < indent]
            block = Block("", heading)
            if lead_ins and len(lead_ins[-1][2]) == 1:
                above = lead_ins[-1][2][0]
                if above.rstrip("*").endswith(":") and len(above) <= _LEAD_IN_LENGTH:
                    block.lead_in = above
            found.append((block, lines := [line[bullet.end() if bullet else 0 :].strip()]))
            lead_ins.append((indent, block, lines))
    for block, lines in found:
        block.text = ("\n" if block.verbatim else " ").join(lines).strip()
    return [block for block, _ in found if any(character.isalnum() for character in block.text)]


def _continues(previous: str, line: str) -> bool:
    if previous.endswith((",", ":")) or line[0].isspace():
        return True
    if previous.endswith((".", "!", "?", "。", "！", "？")):
        return False
    return line[0].islower() or len(previous) >= _WRAPPED_LENGTH

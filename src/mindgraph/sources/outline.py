"""Tells the shape of a JSON file from its first part alone, even where that is damaged."""

import re

Outline = list[dict[str, str]]

WRAPPER = "conversations"  # the key under which some tools put the array

_RECORDS = 40
_STRING = r'"[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"?'
_TOKEN = re.compile(rf'(?P<line>\n\{{(?="))|(?P<string>{_STRING})(?P<colon>\s*:)?|[][{{}}]')
# A transcript may have lost the start of its first line.
_START = re.compile(r'\s*(?=[{\[])|[^\n]*(?=\n\{")')


def outline_of(head: str) -> Outline:
    """The first records' own keys, each with its value if that is a string and "" if not.

    A record is the top object, an item of the top array or of the wrapped one, or a line.
    """
    start = _START.match(head)
    if not start:
        return []
    records: Outline = []
    depth = 0  # of brackets, within the current record
    key = None
    for token in _TOKEN.finditer(head, start.end()):
        if token["string"]:
            if depth == 1 and token["colon"]:
                key = token["string"][1:-1]
                records[-1][key] = ""
            elif depth == 1 and key is not None:
                records[-1][key] = token["string"][1:-1]
        elif token["line"] or (token[0] == "{" and depth == 0):
            if len(records) == _RECORDS:
                break
            records.append({})
            depth, key = 1, None
        elif token[0] == "[" and depth == 1 and key == WRAPPER:
            depth = 0
        elif depth:
            depth += 1 if token[0] in "[{" else -1
    return records

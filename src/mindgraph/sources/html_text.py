"""Turns a reply's HTML into plain text, with its lists and code as in Markdown."""

import re
from html.parser import HTMLParser

_PARAGRAPHS = {"p", "div", "ul", "ol", "table", "blockquote", "hr", "h1", "h2", "h3", "h4", "h5", "h6"}
_HIDDEN = {"script", "style"}
_SPACE = re.compile(r"[ \t\r\n]+")


class _Converter(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._gap = ""  # owed before the next words
        self._marker = ""  # likewise, a list item's
        self._lists: list[int | None] = []  # the count so far, for a numbered list
        self._hidden = False
        self._in_code = False

    def _break(self, gap: str) -> None:
        self._gap = max(self._gap, gap, key=lambda text: (text.count("\n"), len(text)))

    def _write(self, text: str) -> None:
        self.parts.append(f"{self._gap}{self._marker}{text}")
        self._gap = self._marker = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._hidden = tag in _HIDDEN
        if tag in _PARAGRAPHS:
            self._break("\n" if self._lists else "\n\n")
        if tag in ("ul", "ol"):
            self._lists.append(0 if tag == "ol" else None)
        elif tag == "li":
            self._break("\n")
            self._marker = "- "
            if self._lists and (count := self._lists[-1]) is not None:
                self._lists[-1] = count + 1
                self._marker = f"{count + 1}. "
            self._marker = "  " * min(len(self._lists) - 1, 8) + self._marker
        elif tag == "br":
            self._gap = "\n\n" if "\n" in self._gap else "\n"
        elif tag == "tr":
            self._break("\n")
        elif tag in ("td", "th"):
            self._break(" | ")
        elif tag == "pre":
            self._break("\n\n")
            self._write("```\n")
            self._in_code = True
        elif tag == "code" and not self._in_code:
            self._write("`")

    def handle_endtag(self, tag: str) -> None:
        self._hidden = False
        if tag in ("ul", "ol") and self._lists:
            self._lists.pop()
        if tag in _PARAGRAPHS:
            self._break("\n" if self._lists else "\n\n")
        elif tag == "pre" and self._in_code:
            self._in_code = False
            self._gap = "" if self.parts[-1].endswith("\n") else "\n"
            self._write("```")
            self._break("\n\n")
        elif tag == "code" and not self._in_code:
            self.parts.append("`")

    def handle_data(self, data: str) -> None:
        if self._hidden:
            return
        if self._in_code:
            self._write(data)
            return
        text = _SPACE.sub(" ", data)
        if text.startswith(" "):
            self._break(" ")
        if words := text.strip(" "):
            self._write(words)
            self._gap = " " if text.endswith(" ") else ""


def html_to_text(html: str) -> str:
    converter = _Converter()
    converter.feed(html.replace("<![", "&lt;!["))  # the parser raises on a malformed marked section
    converter.close()
    return "".join(converter.parts).strip()

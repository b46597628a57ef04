"""Google Takeout's My Activity, as JSON or HTML, in any language."""

import html
import re
from collections.abc import Iterator

from mindgraph.sources import limits
from mindgraph.sources.advice import WRONG_TAKEOUT
from mindgraph.sources.fields import Json, as_list, as_objects, as_text, as_time
from mindgraph.sources.files import (
    STILL_READING,
    Findings,
    Format,
    SourceFile,
    UnreadableError,
    UnrecognisedError,
)
from mindgraph.sources.findings import Problem
from mindgraph.sources.gemini_activity import Row, conversations
from mindgraph.sources.html_text import html_to_text
from mindgraph.sources.json_records import json_records
from mindgraph.sources.local_dates import local_date, looks_like_date
from mindgraph.sources.text import tidy, valid_unicode

_PRODUCT = re.compile(r"Gemini|\bBard\b")
_CHAT_LINK = re.compile(r"gemini\.google\.com/(?:u/\d+/)?app/(?:c/)?([\w-]+)")
_ROW = re.compile(r"""<div\s+class=["']?[^<>]{0,200}?outer-cell""")
_CELL = re.compile(r"""<div\s+class=["']?[^<>]{0,200}?(header|content)-cell[^<>]*>""")
_BREAK = re.compile(r"<br\s*/?>")
_ANSWER_START = re.compile(r"<(?:p|h\d|ul|ol|pre|table|div)\b|</div")
_ATTACHED_FILE = re.compile(r"\s*-(?:\s|&nbsp;)+<a\s")
_TAG = re.compile(r"<[^<>]*>")
_ROWS_PER_PULSE = 200


def _gather(file: SourceFile, found: Iterator[Row | Problem | None]) -> Findings:
    """None is a row of another product. Rows can be grouped only once all are known."""
    rows, problems = [], []
    for number, row in enumerate(found):
        if isinstance(row, Row):
            rows.append(row)
        elif row:
            problems.append(row)
        if number % _ROWS_PER_PULSE == 0:
            yield STILL_READING
    if not rows and not (problems and _PRODUCT.search(file.head)):
        raise UnrecognisedError(WRONG_TAKEOUT if file.outline or "outer-cell" in file.head else "")
    yield from conversations(rows, file.modified)
    yield from problems


def _json_rows(file: SourceFile) -> Iterator[Row | Problem | None]:
    for record in json_records(file, "title"):
        yield record if isinstance(record, Problem) else _json_row(record)


def _json_row(record: Json) -> Row | None:
    products = list(map(as_text, as_list(record.get("products"))))
    # In Chrome's history the header is a page's name, which may be Gemini's.
    if not products or "safeHtmlItem" in record:
        products.append(as_text(record.get("header")))
    if not any(map(_PRODUCT.search, products)):
        return None
    answers = [html_to_text(as_text(item.get("html"))) for item in as_objects(record.get("safeHtmlItem"))]
    links = [as_text(detail.get("url")) for detail in as_objects(record.get("details"))]
    chat = _CHAT_LINK.search(" ".join([*links, as_text(record.get("titleUrl"))]))
    title, at = as_text(record.get("title")), as_time(record.get("time"))
    return Row(title, tidy("\n\n".join(answers)), at, chat[1] if chat else "")


def _html_rows(file: SourceFile) -> Iterator[Row | Problem | None]:
    rest = ""
    for chunk in file.text_chunks():
        *cells, rest = _ROW.split(rest + chunk)
        yield from map(_html_row, cells)
        if len(rest) > limits.TEXT_BYTES:
            if not _CELL.search(rest):
                return
            raise UnreadableError(f"one row is over the limit of {limits.TEXT_BYTES // limits.MB} MB")
    if rest.rstrip().lower().endswith(("</html>", "</body>", "</div>")):
        yield _html_row(rest)
    else:
        yield file.problem("it ends too early, so its last part is missing: download it again", fatal=True)


def _html_row(markup: str) -> Row | None:
    _, *pieces = _CELL.split(markup)
    cells = list(zip(pieces[::2], pieces[1::2], strict=True))
    contents = [cell for kind, cell in cells if kind == "content"]
    # The header names the product, and so does the caption, which is the last cell.
    labels = " ".join([cell for kind, cell in cells if kind == "header"] + contents[1:][-1:])
    if not contents or not _PRODUCT.search(_TAG.sub(" ", labels)):
        return None
    body = valid_unicode(contents[0])
    answer_start = _ANSWER_START.search(body)
    lines = _BREAK.split(body[: answer_start.start()] if answer_start else body)
    texts = [_line_text(line) for line in lines]
    # The last date before the answer, since a prompt may quote one.
    dated = next((index for index in range(len(lines) - 1, 0, -1) if looks_like_date(texts[index])), None)
    if dated is None:  # a date in no known form still stands last
        dated = max((index for index, text in enumerate(texts) if text), default=0) or len(lines)
    files = next((index for index in range(2, dated) if _ATTACHED_FILE.match(lines[index])), None)
    prompt = texts[: files - 1 if files else dated]  # a line such as "Attached 2 files." comes before them
    answer = "<br>".join(lines[dated + 1 :]) + (body[answer_start.start() :] if answer_start else "")
    chat = _CHAT_LINK.search(labels)
    at = local_date(texts[dated]) if dated < len(texts) else None
    return Row("\n".join(prompt), tidy(html_to_text(answer)), at, chat[1] if chat else "")


def _line_text(markup: str) -> str:
    return html.unescape(re.sub(r"[ \t\r\n]+", " ", _TAG.sub("", markup)).strip(" "))


def _is_activity_page(file: SourceFile) -> bool:
    # A long style sheet comes before the first row.
    return file.head.lstrip().startswith("<") and ("outer-cell" in file.head or ".mdl-" in file.head)


JSON_FORMAT = Format(
    "gemini-json",
    lambda file: file.has_keys("header", "title") and (file.has_keys("time") or file.has_keys("products")),
    lambda file: _gather(file, _json_rows(file)),
)
HTML_FORMAT = Format("gemini-html", _is_activity_page, lambda file: _gather(file, _html_rows(file)))

"""Turns bytes into valid text, and takes out of it what nobody typed."""

import codecs
import re

INJECTED_TAG = "mindgraph-memory"
LENIENT = "mindgraph-lenient"  # an error handler for decoding

_TITLE_LENGTH = 80


def _decode_leniently(error: UnicodeError) -> tuple[str, int]:
    """Pass the emoji halves that some exports encode one by one; read other stray bytes as Windows-1252."""
    assert isinstance(error, UnicodeDecodeError)
    try:
        text, end = codecs.lookup_error("surrogatepass")(error)
        return str(text), end
    except UnicodeError:
        if error.encoding != "utf-8":
            return "\ufffd", error.end
        return error.object[error.start : error.start + 1].decode("cp1252", "replace"), error.start + 1


codecs.register_error(LENIENT, _decode_leniently)


def valid_unicode(text: str) -> str:
    """Join surrogate pairs and replace strays."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text


def opening_tags(names: str) -> re.Pattern[str]:
    return re.compile(rf"<({names})(?:\s[^<>]{{0,500}})?>")


def without_elements(text: str, opening: re.Pattern[str]) -> str:
    """Remove the elements that `opening_tags` matches, with their content, in linear time.

    An unclosed tag on a line of its own opens an element that was cut short. Elsewhere it is a mention.
    """
    kept = []
    start = 0
    unclosed: set[str] = set()
    for tag in opening.finditer(text):
        if tag.start() < start:
            continue
        closing = f"</{tag[1]}>"
        end = -1 if closing in unclosed else text.find(closing, tag.end())
        if end >= 0:
            kept.append(text[start : tag.start()])
            start = end + len(closing)
        elif text[tag.start() - 1 : tag.start()] in ("", "\n") and text.startswith("\n", tag.end()):
            return "".join([*kept, text[start : tag.start()]])
        elif len(unclosed) < 100:
            unclosed.add(closing)
        else:
            break
    return "".join([*kept, text[start:]])


_INJECTED = opening_tags(INJECTED_TAG)
_INJECTED_TAG_START = re.compile(rf"<(?=/?\s*{INJECTED_TAG})", re.IGNORECASE)


def without_injected(text: str) -> str:
    """MindGraph's own briefings come back in transcripts, and must not be remembered again."""
    return without_elements(text, _INJECTED).strip() if INJECTED_TAG in text else text


def defused(text: str) -> str:
    """Stored text, made fit to stand between MindGraph's own tags."""
    return _INJECTED_TAG_START.sub("‹", text)


def tidy(text: str) -> str:
    """The last step for every message."""
    return without_injected(text.replace("\r\n", "\n").replace("\0", "")).strip()


def title_from(text: str) -> str | None:
    """The opening words. Never part of one, which could be a secret that redaction no longer knows."""
    line = text.partition("\n")[0].strip()
    if len(line) <= _TITLE_LENGTH:
        return line or None
    words = line[:_TITLE_LENGTH].rpartition(" ")[0]
    if not words and not line[:_TITLE_LENGTH].isascii():  # a script without spaces
        words = re.sub(r"[!-~]+$", "", line[:_TITLE_LENGTH])
    return f"{words}…" if words else None

"""Text to terms: the numbers that keyword search matches. The index holds these and no words."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import chain
from zlib import crc32

from py_rust_stemmers import SnowballStemmer

from mindgraph.search.english import BASE_FORMS, STOP_WORDS

# Scripts that put no spaces between words, or join particles to them: Thai, Lao, kana, Han, Hangul.
_UNSPACED = "\u0e00-\u0eff\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003134f"
_UNSPACED_RUN = re.compile(f"[{_UNSPACED}]+")
_IDEOGRAPH = re.compile("[\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003134f]")
_WORD = r"(?:[^\W_]|[\u0900-\u0963\u0966-\u0dff])+"  # \w lacks the vowel signs of Indic scripts
_TOKEN = re.compile(rf"{_WORD}(?:[-_./\\:@]+{_WORD})*(?:\+\+|#)?")
_PART = re.compile(_WORD)
_PATH_BREAK = re.compile(r"[/\\:@]+")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=[a-zA-Z]{3})(?=\d+$)")
_CODE = re.compile(r"[_/\\@]|\w\w\.\w|\d\.\d+\.|^[a-z]{3,}[A-Z][a-z]|[A-Za-z]-?\d|^(?!19|20)\d{3,}$|\d{5}")
_ACCENT = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u00ad]")
_CONTRACTION = re.compile(r"(?i)\b\w+n['’]t\b|(?<=\w)['’](?:s|d|m|ll|re|ve)\b")
_PLAIN = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "\\": "/"})
_PUNCTUATION = '.,;:!?()"*`'
_CACHED_CHUNKS = 80_000
_LONGEST_CACHED = 40
_stem = SnowballStemmer("english").stem_word


class _ChunkTerms(dict[str, tuple[int, ...]]):
    """Most of what stands between two spaces has been seen before."""

    def __missing__(self, chunk: str) -> tuple[int, ...]:
        found = tuple(map(_term, _words(chunk)))
        if len(chunk) <= _LONGEST_CACHED:
            if len(self) >= _CACHED_CHUNKS:
                self.clear()
            self[chunk] = found
        return found


_chunk_terms = _ChunkTerms()


def terms(text: str) -> list[int]:
    """Blind to case, accents and English endings. A compound counts whole and in its parts."""
    return list(chain.from_iterable(map(_chunk_terms.__getitem__, text.split())))


def identifiers(text: str) -> list[int]:
    """The terms of paths, versions, error codes and names from code, which should match as written."""
    tokens = _TOKEN.findall(_UNSPACED_RUN.sub(" ", _unaccented(text)))
    return [_term(_whole(token)) for token in tokens if _CODE.search(token)]


def _term(word: str) -> int:
    return crc32(word.encode())


def _unaccented(text: str) -> str:
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text)))


def _whole(token: str) -> str:
    word = token.casefold().translate(_PLAIN)
    return _stem(BASE_FORMS.get(word, word)) if word.isalpha() else word


def _words(chunk: str) -> Iterator[str]:
    bare = chunk.strip(_PUNCTUATION)
    if bare.isascii() and bare.isalpha() and bare[1:].islower():  # most are, and need none of the rest
        if (word := bare.lower()) not in STOP_WORDS:
            yield _stem(BASE_FORMS.get(word, word))
        return
    chunk = _unaccented(chunk)
    if not chunk.isascii():
        for run in _UNSPACED_RUN.findall(chunk):
            yield from _IDEOGRAPH.findall(run)
            yield from (run[n : n + 2] for n in range(len(run) - 1))
        chunk = _UNSPACED_RUN.sub(" ", chunk)
    if "'" in chunk or "’" in chunk:
        chunk = _CONTRACTION.sub("", chunk)
    for token in _TOKEN.findall(chunk):
        forms = [token]
        if not (token.isalpha() and token[1:].islower()):
            parts = _PART.findall(token)
            forms += [*_PATH_BREAK.split(token), *parts, *chain.from_iterable(map(_HUMP.split, parts))]
        yield from dict.fromkeys(_whole(form) for form in forms if form.lower() not in STOP_WORDS)

"""DeBERTa's word pieces, with their places in the text.

The `tokenizers` library needs over 100 MB to hold this vocabulary. One sorted array needs 4.
"""

import re
import unicodedata
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import ijson
import numpy as np

START, SEPARATOR, _UNKNOWN = 1, 2, 3
_WORD_START = "▁"
_LINE_BREAK = "¶"  # the vocabulary has no piece for one, yet it tells pasted text from typed
_LONGEST_PIECE = 16  # characters
_KEY_BYTES = 20  # enough for every piece in Latin script
_UNKNOWN_SCORE = -30.0
_WORD = re.compile(r"\S{1,64}|\n(?<!\n\n)")
_PLAIN_QUOTES = str.maketrans("‘’“”", "''\"\"")


class Piece(NamedTuple):
    id: int
    start: int
    end: int


class Vocabulary:
    """Thread-safe."""

    def __init__(self, tokenizer_json: Path) -> None:
        with tokenizer_json.open("rb") as file:
            entries = enumerate(ijson.items(file, "model.vocab.item", use_float=True))
            rows = ((text.encode(), number, score) for number, (text, score) in entries if number > _UNKNOWN)
            table = np.fromiter(
                (row for row in rows if len(row[0]) <= _KEY_BYTES),
                dtype=[("key", f"S{_KEY_BYTES + 1}"), ("id", "i4"), ("score", "f4")],
            )
        order = np.argsort(table["key"])
        self._keys, self._ids, self._scores = (table[column][order] for column in ("key", "id", "score"))
        self._split_known = lru_cache(maxsize=4096)(self._split)

    def pieces(self, text: str) -> list[Piece]:
        return [
            Piece(number, word.start() + start, word.start() + end)
            for word in _WORD.finditer(text)
            for number, start, end in self._split_known(word[0])
        ]

    def _split(self, word: str) -> list[Piece]:
        """The likeliest pieces of one word under the unigram model."""
        marked = _WORD_START + (_LINE_BREAK if word == "\n" else "".join(map(_plain, word)))
        cuts = [
            (start, end)
            for end in range(1, len(marked) + 1)
            for start in range(max(0, end - _LONGEST_PIECE), end)
        ]
        keys = np.array([marked[start:end].encode() for start, end in cuts], dtype=self._keys.dtype)
        rows = np.searchsorted(self._keys, keys).clip(max=len(self._keys) - 1)
        best: dict[int, tuple[float, list[Piece]]] = {0: (0.0, [])}
        for (start, end), row, known in zip(cuts, rows, self._keys[rows] == keys, strict=True):
            if not known and end - start > 1:
                continue
            number, score = (int(self._ids[row]), self._scores[row]) if known else (_UNKNOWN, _UNKNOWN_SCORE)
            total, before = best[start]
            if end not in best or total + score > best[end][0]:
                best[end] = (total + float(score), [*before, Piece(number, max(0, start - 1), end - 1)])
        return best[len(marked)][1]


def _plain(character: str) -> str:
    """One character for one, so that places stay true."""
    if not character.isprintable():
        return "\N{REPLACEMENT CHARACTER}"
    return unicodedata.normalize("NFKC", character)[0].translate(_PLAIN_QUOTES)

"""What is known about words before any text is read. See assets/names/README.md."""

import gzip
import re
import unicodedata
from dataclasses import dataclass
from functools import cache

from mindgraph.model.entities import EntityKind
from mindgraph.model.places import asset

_NOT_OF_A_KEY = re.compile(r"[^\w+#]|_")
_PREFIXES = ("re", "un", "pre", "non", "sub", "de", "multi", "auto", "over", "mis", "co")


def key_of(name: str) -> str:
    """Without case, accents, spaces and punctuation: "Node.js" and "nodejs" have one key."""
    return _NOT_OF_A_KEY.sub("", unicodedata.normalize("NFKD", name).casefold()) or name


@dataclass(frozen=True, slots=True)
class Known:
    name: str
    kind: EntityKind
    is_ambiguous: bool  # this spelling is also an ordinary word or a first name


class Lexicon:
    def __init__(self) -> None:
        self.jargon = frozenset(asset("names/jargon.txt").read_text(encoding="utf-8").split())
        self.words = frozenset(_lines("words")) | self.jargon
        self.nouns = frozenset(_lines("nouns"))
        self.first_names = frozenset(map(key_of, _lines("first-names"))) - self.jargon
        self.known: dict[str, Known] = {}
        for place in _lines("places"):
            key = key_of(place)
            is_ambiguous = key in self.words or key in self.first_names
            self.known[key] = Known(place, EntityKind.PLACE, is_ambiguous)
        sections = re.split(r"\[(\w+)\]", asset("names/known.txt").read_text(encoding="utf-8"))
        for kind, entries in zip(sections[1::2], sections[2::2], strict=True):
            for entry in filter(None, re.split(r", |\n", entries)):
                variants = entry.split("=")
                for variant in variants:
                    is_ambiguous = variant.endswith("?") or variant == ".NET"
                    self.known[key_of(variant)] = Known(
                        variants[0].rstrip("?"), EntityKind(kind), is_ambiguous
                    )

    def is_ordinary(self, word: str) -> bool:
        """For a word in lower case. "rerun" and "well-kept" are as ordinary as their parts."""
        if word in self.words:
            return True
        if "-" in word:
            return all(len(part) < 3 or part.isdigit() or self.is_ordinary(part) for part in word.split("-"))
        stems = (word.removeprefix(prefix) for prefix in _PREFIXES)
        return word not in self.first_names and any(len(stem) > 3 and stem in self.words for stem in stems)

    def singular_noun(self, word: str) -> str | None:
        if word.endswith("s") and not word.endswith("ss"):
            for singular in (word[:-1], word[:-2], word[:-3] + "y"):
                if singular in self.nouns and len(singular) > 2:
                    return singular
        return word if word in self.nouns else None


def _lines(name: str) -> list[str]:
    return gzip.decompress(asset(f"names/{name}.txt.gz").read_bytes()).decode().split("\n")


@cache
def lexicon() -> Lexicon:
    return Lexicon()

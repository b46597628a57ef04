"""Knowing purged words again, whatever their case, spacing and punctuation."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from mindgraph.distill.wording import words
from mindgraph.model.conversations import Message
from mindgraph.model.times import to_micros
from mindgraph.search.words import terms

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n+")
# Less than this is said everywhere, and tells nothing.
_FEWEST_WORDS, _FEWEST_LETTERS, _FEWEST_UNSPACED = 3, 15, 6
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u3041-\u30ff\u3400-\u9fff\uac00-\ud7af]")
_MOST_TERMS = 0.7


def plain(text: str) -> str:
    return " ".join(words(text))


def phrase_of(text: str) -> str | None:
    phrase = plain(text)
    is_long = phrase.count(" ") + 1 >= _FEWEST_WORDS and len(phrase) >= _FEWEST_LETTERS
    return phrase if is_long or len(_UNSPACED.findall(phrase)) >= _FEWEST_UNSPACED else None


def phrases_in(text: str) -> Iterator[str]:
    """The whole, and each sentence."""
    return filter(None, map(phrase_of, {text, *_SENTENCE_END.split(text)}))


def dated_phrase(message: Message) -> str | None:
    """The same for a copy of the message that has another id."""
    phrase = phrase_of(message.text)
    return phrase and f"{to_micros(message.at)}/{phrase}"


def sentence_stating(wording: str, message: str) -> str:
    """Or the wording itself, where the message only agreed: "yes, go with that" is said in many chats."""
    own = set(terms(wording))
    best = max(_SENTENCE_END.split(message), key=lambda sentence: len(own.intersection(terms(sentence))))
    return best if 2 * len(own.intersection(terms(best))) > len(own) else wording


class Wordings:
    """The ways in which a purged memory was put."""

    def __init__(self, texts: Iterable[str]) -> None:
        self.texts = set(texts)
        self.phrases = set(filter(None, map(phrase_of, self.texts)))
        self._longest_words = {max(phrase.split(), key=len) for phrase in self.phrases}
        self._terms = [set(terms(text)) for text in self.texts]

    def are_quoted_in(self, text: str) -> bool:
        folded = unicodedata.normalize("NFKC", text).casefold()
        if not any(word in folded for word in self._longest_words):  # spares most texts the splitting
            return False
        spaced = f" {plain(text)} "
        return any((p if _UNSPACED.search(p) else f" {p} ") in spaced for p in self.phrases)

    def are_retold_in(self, text: str) -> bool:
        """Whether it has most of the words that matter, in any order."""
        held = set(terms(text))
        return any(len(own) > 1 and len(own & held) >= _MOST_TERMS * len(own) for own in self._terms)

    def share_a_word_with(self, text: str) -> bool:
        held = terms(text)
        return any(not own.isdisjoint(held) for own in self._terms)

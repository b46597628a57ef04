"""What a person would call a group of chats: after the thing that they all mention, or a plain theme."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from mindgraph.distill.grouping.linkage import Floats, unit
from mindgraph.distill.grouping.terms import Terms
from mindgraph.distill.grouping.themes import THEMES
from mindgraph.distill.grouping.vocabulary import is_coined, is_tool
from mindgraph.language.embedder import Embedder

_NAME_SHARE = 0.3  # of a group's chats
_WORD_SHARE = 0.4
_NAME_CHATS = 3
_WORD_CHATS = 5  # in fewer, a shared word is often chance
_CUE_WORD = 0.07  # added to a theme's fit for each of its words in a chat, up to two
_TERM_FIT = 0.4  # the cosine between a term and the group
_COINED_FIT = 0.3  # the model can make little of a made-up word
_CANDIDATES = 6


class Namer:
    def __init__(self, embedder: Embedder) -> None:
        self.embedder = embedder
        self.themes = list(THEMES)
        cues = [f"{theme}: {cue}" for theme, each in THEMES.items() for cue in each]
        self._starts = np.cumsum([0, *map(len, THEMES.values())])[:-1]
        self._cues = unit(embedder.embed(cues))
        self._wholes = unit(np.add.reduceat(self._cues, self._starts))
        self._cue_words = [
            {word.removesuffix("s") for word in re.findall(r"\w+", " ".join(each).casefold())}
            for each in THEMES.values()
        ]

    def likeness(self, vectors: Floats) -> Floats:
        """Of each chat to each theme, as a whole and by its nearest cue."""
        nearest = np.maximum.reduceat(vectors @ self._cues.T, self._starts, axis=1)
        return np.asarray((nearest + vectors @ self._wholes.T) / 2, np.float32)

    def fits(self, vectors: Floats, terms: Sequence[Terms]) -> Floats:
        """Likeness, with more for a theme's own words."""
        said = ({word.removesuffix("s") for word in each.words} for each in terms)
        shared = np.array([[min(len(words & cues), 2) for cues in self._cue_words] for words in said])
        return np.asarray(self.likeness(vectors) + _CUE_WORD * shared, np.float32)

    def subject(self, vectors: Floats, terms: Sequence[Terms]) -> str | None:
        """The name or word that runs through the chats and says what they are about."""
        words = Counter(key for each in terms for key in each.words)
        names = Counter(key for each in terms for key in each.names)
        shares = {}
        for key, count in words.items():
            is_name = 2 * names[key] >= count
            # "Recipe" is in most chats about cooking, which has a better name.
            is_plain = not is_name and any(key.removesuffix("s") in cues for cues in self._cue_words)
            least, share = (
                (_NAME_CHATS, _NAME_SHARE) if is_name and not is_tool(key) else (_WORD_CHATS, _WORD_SHARE)
            )
            if count >= max(least, share * len(terms)) and not is_plain:
                shares[key] = count / len(terms) + 0.1 * is_name - 0.2 * is_tool(key) + 0.1 * (" " in key)
        candidates = sorted(shares, key=lambda key: (-shares[key], key))[:_CANDIDATES]
        if not candidates:
            return None
        fits = unit(self.embedder.embed(candidates)) @ unit(vectors.mean(axis=0))
        scores = {
            key: shares[key] + fit
            for key, fit in zip(candidates, fits, strict=True)
            if fit >= (_COINED_FIT if key in names and _is_made_up(key) else _TERM_FIT)
        }
        return _as_written(max(scores, key=scores.__getitem__), terms) if scores else None


def _is_made_up(key: str) -> bool:
    """A short unknown word is more often somebody's first name."""
    return len(key) > 6 and key.isalnum() and is_coined(key)


def _as_written(key: str, terms: Sequence[Terms]) -> str:
    spellings = Counter(each.words[key] for each in terms if key in each.words)
    written = max(sorted(spellings), key=lambda spelling: (not spelling.islower(), spellings[spelling]))
    return written.capitalize() if written.islower() else written

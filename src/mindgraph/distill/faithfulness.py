"""Whether a statement that a language model wrote says no more than its source, as far as words can show."""

import re
from collections.abc import Sequence

from py_rust_stemmers import SnowballStemmer

from mindgraph.distill.extraction.wording import LONGEST
from mindgraph.distill.wording import words
from mindgraph.search.english import BASE_FORMS

_WORDS_PER_GAP = 3  # that may be added for a pronoun, or for something left unsaid


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_SPEAKER = _set("i me my mine myself we us our ours")
# They say nothing alone, so a model may add them.
_FREE = _SPEAKER | _set("a an the am is are be do does have has and that which who of to in on at for with")
_POINTING = _set("he she it they him her his its them their this that these those one there")
_FILLER = _set("also just really so very actually honestly basically anyway well yeah ok okay btw tbh lol")
_DISPENSABLE = _FREE | _POINTING | _FILLER
_NEGATIONS = _set("not no never none nor neither without nothing nobody")
# Borrowed from elsewhere in the message, one of these would change what is claimed.
_QUALIFIERS = _set(
    """might may maybe perhaps probably could would should will if unless until except only always sometimes
    usually rarely was were before after instead stopped quit used from than but or because
    today tonight tomorrow yesterday next last ago"""
)
_NUMBER_WORDS = _set("two three four five six seven eight nine ten eleven twelve twice half hundred thousand")
_CONTRACTIONS = (
    (r"\b(?:can['’]?t|cannot)\b", "can not"),
    (r"\bwon['’]?t\b", "will not"),
    (r"\b(do|does|did|is|are|was|were|has|have|had|could|would|should)n['’]?t\b", r"\1 not"),
    (r"\bi['’]?m\b", "i am"),
    (r"['’]ll\b", " will"),
    (r"['’]d\b", " would"),
    (r"['’](?:s|re|ve)\b|(?<=\bi)ve\b", ""),
)
_ASKS = re.compile(
    r"(?:(?:what|how|why|where|which|who)\b|(?:can|could|should|do|does|is|are) (?:i|you|we)\b)"
)
_SIGNS = re.compile(r"[^\w\s.,;:!'’\"“”()–—-]|(?<!\w)-(?=\d)")
_stem = SnowballStemmer("english").stem_word


def is_faithful(statement: str, draft: str, sources: Sequence[str]) -> bool:
    """`draft` is the built-in wording, and `sources` are the message and the turn before it."""
    said, drafted = _words(statement), _words(draft)
    if not (len(said) > 1 and len(statement) <= LONGEST and statement.isprintable()):
        return False
    if "?" in statement or _ASKS.match(statement.casefold()):
        return False
    source = "\n".join([draft, *sources])
    known = set(map(_root, _words(source)))
    return (
        all(word in _FREE or _root(word) in known for word in said)
        and set(_SIGNS.findall(statement)) <= set(_SIGNS.findall(source))
        and _negated(said) == _negated(drafted)
        and _QUALIFIERS.intersection(said) <= set(drafted)
        and _numbers(said) == _numbers(drafted)
        and _keeps_the_point(said, drafted, draft)
    )


def _words(text: str) -> list[str]:
    text = text.casefold()
    for pattern, expansion in _CONTRACTIONS:
        text = re.sub(pattern, expansion, text)
    return words(text)


def _root(word: str) -> str:
    return str(_stem(BASE_FORMS.get(word, word))) if word.isalpha() else word


def _content(said: Sequence[str]) -> list[str]:
    return [_root(word) for word in said if word not in _DISPENSABLE]


def _negated(said: Sequence[str]) -> list[list[str]]:
    """What each negation bears on."""
    return [_content(said[at + 1 :])[:1] for at, word in enumerate(said) if word in _NEGATIONS]


def _numbers(said: Sequence[str]) -> list[str]:
    return [word for word in said if word in _NUMBER_WORDS or any(map(str.isdigit, word))]


def _keeps_the_point(said: Sequence[str], drafted: Sequence[str], draft: str) -> bool:
    """It has all the draft's words in their order, and adds only what fills a gap."""
    old, new = list(dict.fromkeys(_content(drafted))), list(dict.fromkeys(_content(said)))
    # "From Postgres to SQLite" has the same words as its opposite. Only a leading "Subject:" may move.
    lead = _content(_words(draft.partition(": ")[0])) if ": " in draft else []
    fixed = [word for word in old if word not in lead]
    gaps, has_speaker = sum(word in _POINTING for word in drafted), not _SPEAKER.isdisjoint(drafted)
    if has_speaker and (_SPEAKER.isdisjoint(said) or (not (gaps or lead) and new[: len(old)] != old)):
        return False  # "My dog is ill" must not become "My sister's dog is ill"
    return (
        set(old) <= set(new)
        and fixed == [word for word in new if word in fixed]
        and len(new) - len(old) <= _WORDS_PER_GAP * max(gaps, 1)
        and said.count("and") <= drafted.count("and")  # no second statement is joined on
    )

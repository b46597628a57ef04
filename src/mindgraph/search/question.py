"""What a query's text asks for: terms, identifiers, names, periods, speakers and a meaning."""

import re
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mindgraph.language.embedder import Embedder
from mindgraph.search.columns import Numbers, Scores
from mindgraph.search.dates import Period, read_periods
from mindgraph.search.english import FRAMING_WORDS
from mindgraph.search.queries import Query
from mindgraph.search.shelf import Shelf
from mindgraph.search.words import identifiers, terms

_MOST_CHARACTERS = 4_000
_MOST_TERMS = 32  # the rarest, when a whole prompt is the question
_NAME = re.compile(r"(?<=[\w,] )[A-ZÀ-Þ][\w-]+")  # capitalised, and not for opening a sentence
_LATIN = re.compile("[A-Za-z]")
_OTHER_SCRIPT = re.compile(r"[^\W\x00-\u024f\u1e00-\u1eff]")
_CODE = re.compile(r"(?=.*\d{3})[!-~]+")
_ROLES = {
    "user": re.compile(r"(?i)\bI (?:say|said|tell|told|mention(?:ed)?|ask(?:ed)?)\b"),
    "assistant": re.compile(
        r"(?i)\b(?:did you|you(?= \w+(?:ed|aid|old)\b)|assistant|claude|chatgpt|gemini)"
        r" (?:say|said|tell|told|suggest|recommend|advise|propose|explain)"
    ),
}
_FRAMING = frozenset(terms(FRAMING_WORDS))
_DOING = frozenset(terms("work learn decide go on"))


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    terms: Numbers  # sorted
    weights: Scores  # each term's share of the question, by its rarity
    known: NDArray[np.bool_]  # which terms some passage holds
    exact: NDArray[np.bool_]  # which are identifiers
    names: NDArray[np.bool_]
    periods: list[Period]
    only_when: bool  # it has a period and no subject: "what did we discuss yesterday?"
    only_code: bool  # it is one identifier with a number in it, so that a near miss is another thing
    speakers: list[str]
    role: str | None  # whose words it asks for
    english: bool  # as far as can be told, it and what it is asked of suit the English reranker
    vector: Future[NDArray[np.int8]] | None  # the keyword searches need not wait for it


def read_question(
    query: Query, shelves: Sequence[Shelf], embedder: Embedder | None, pool: Executor
) -> Question:
    text = query.text.strip()[:_MOST_CHARACTERS]
    periods, undated = read_periods(text, query.as_of)
    speakers, meaning = _in_first_person(
        undated, {name for shelf in shelves for name in shelf.speakers.values()}
    )
    asked = set(terms(text))
    numbers = np.array(sorted(asked - _FRAMING or asked), np.uint32)
    holders = np.sum([shelf.keywords.holders(numbers) for shelf in shelves], axis=0)
    exact = np.isin(numbers, identifiers(undated))
    kept = np.sort(np.lexsort((holders, ~exact, holders == 0))[:_MOST_TERMS])
    numbers, holders, exact = numbers[kept], holders[kept], exact[kept]
    passages = sum(shelf.keywords.count for shelf in shelves)
    rarity = np.log1p((np.maximum(passages - holders, 0) + 0.5) / (holders + 0.5))
    # To an English model, all texts in another script look alike.
    latin = len(_OTHER_SCRIPT.findall(text)) <= len(_LATIN.findall(text))
    if embedder and embedder.english_only and not latin:
        embedder = None
    return Question(
        text=text,
        terms=numbers,
        weights=rarity / (rarity.sum() or 1),
        known=holders > 0,
        exact=exact,
        names=np.isin(numbers, terms(" ".join(_NAME.findall(meaning)))),
        periods=periods,
        only_when=bool(periods) and set(terms(meaning)) <= _FRAMING | _DOING,
        only_code=bool(exact.any() and _CODE.fullmatch(text)),
        speakers=speakers,
        role=next((role for role, cue in _ROLES.items() if cue.search(text)), None),
        english=latin and (embedder is None or embedder.english_only),
        vector=pool.submit(lambda: embedder.embed([meaning or text])[0]) if embedder else None,
    )


def _in_first_person(text: str, known: Iterable[str]) -> tuple[list[str], str]:
    """The speakers named, and the text as they would put it: people do not call themselves by name."""
    lowered = text.lower()
    speakers, reworded = [], text
    for name in sorted(known):
        first = name.strip().partition(" ")[0]
        if not terms(first) or first.lower() not in lowered:
            continue
        pattern = re.compile(rf"\b(?:{re.escape(name)}|{re.escape(first)})(['’]s)?\b", re.IGNORECASE)
        if pattern.search(text):
            speakers.append(name)
            reworded = pattern.sub(lambda match: "my" if match[1] else "I", reworded)
    return speakers, reworded if terms(reworded) else text

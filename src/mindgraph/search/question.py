"""What a query's text asks for: terms, identifiers, periods, speakers and a meaning."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mindgraph.language.embedder import Embedder
from mindgraph.search.columns import Numbers, Scores
from mindgraph.search.dates import Period, read_periods
from mindgraph.search.queries import Query
from mindgraph.search.shelf import Shelf
from mindgraph.search.words import identifiers, terms

_MOST_CHARACTERS = 4_000
_MOST_TERMS = 32  # the rarest, when a whole prompt is the question
_NAME = re.compile(r"(?<=[\w,] )[A-ZÀ-Þ][\w-]+")  # capitalised, and not for opening a sentence


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    terms: Numbers  # sorted
    rarity: Scores  # BM25's inverse document frequency of each term
    known: NDArray[np.bool_]  # which terms some passage holds
    exact: NDArray[np.bool_]  # which are identifiers
    names: NDArray[np.bool_]
    periods: list[Period]
    speakers: list[int]  # codes on the shelf of messages
    vector: NDArray[np.int8] | None


def read_question(query: Query, shelves: Sequence[Shelf], embedder: Embedder | None) -> Question:
    text = query.text.strip()[:_MOST_CHARACTERS]
    periods, undated = read_periods(text, query.as_of)
    asked = set(terms(text))
    speakers = {code: name for shelf in shelves for code, name in _named(shelf, asked).items()}
    asked = asked.difference(*speakers.values()) or asked
    numbers = np.array(sorted(asked), np.uint32)
    holders = np.sum([shelf.keywords.holders(numbers) for shelf in shelves], axis=0)
    exact = np.isin(numbers, identifiers(text))
    kept = np.sort(np.lexsort((holders, ~exact, holders == 0))[:_MOST_TERMS])
    numbers, holders = numbers[kept], holders[kept]
    passages = sum(shelf.keywords.count for shelf in shelves)
    return Question(
        text=text,
        terms=numbers,
        rarity=np.log1p((np.maximum(passages - holders, 0) + 0.5) / (holders + 0.5)),
        known=holders > 0,
        exact=exact[kept],
        names=np.isin(numbers, terms(" ".join(_NAME.findall(undated)))),
        periods=periods,
        speakers=list(speakers),
        vector=embedder.embed([text])[0] if embedder else None,
    )


def _named(shelf: Shelf, asked: set[int]) -> Mapping[int, set[int]]:
    """The terms of those speakers' names that the question uses."""
    speakers = shelf.speakers if shelf.type == "message" else {}
    return {code: used for code, name in speakers.items() if (used := asked.intersection(terms(name)))}

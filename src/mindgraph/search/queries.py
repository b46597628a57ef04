"""A search's question, what it needs from its caller, and its answer."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from mindgraph.language.embedder import Embedder
from mindgraph.language.reranker import Reranker
from mindgraph.search.entries import EntryType


@dataclass(frozen=True, slots=True)
class Query:
    text: str
    as_of: datetime  # also the "today" of dates in the text
    limit: int = 10
    scope: Literal["all", "memories", "messages"] = "all"
    boost_project: str | None = None
    only_project: str | None = None
    no_project: bool = False  # only what lies in none
    kind: str | None = None
    source: str | None = None
    since: datetime | None = None  # both ends count
    until: datetime | None = None
    hidden_projects: frozenset[str] = frozenset()
    hidden_ids: frozenset[str] = frozenset()  # of memories, messages or conversations
    rerank: bool = True


@dataclass(frozen=True, slots=True)
class Context:
    embedder: Embedder | None
    reranker: Reranker | None
    texts: Callable[[str, Sequence[str]], Mapping[str, str]]  # type, ids → text
    linked: Callable[[Sequence[str]], Mapping[str, Sequence[str]]]  # memory ids → linked memory ids


@dataclass(frozen=True, slots=True)
class Hit:
    id: str
    type: EntryType
    score: float  # orders the hits of one search
    passage: tuple[int, int]  # character offsets of the part that matched best

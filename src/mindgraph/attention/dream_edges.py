"""Edges for memories that lack them, and the weak ones that well-connected memories can do without."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from mindgraph.model.chunks import chunks
from mindgraph.model.memories import Edge, EdgeKind
from mindgraph.store import Store
from mindgraph.store.dreams import Outline
from mindgraph.store.edges import WEAK_SIMILARITY

_ENOUGH = 2  # firm edges to current memories
_MISSING_SIMILARITY = 0.5
_COMPARISONS_AT_ONCE = 4_000_000


class Graph:
    """The edges between current memories, as they will be once the duplicates are united."""

    def __init__(
        self, memories: Mapping[str, Outline], edges: Iterable[Edge], united: Mapping[str, str]
    ) -> None:
        self.memories = memories
        self.firm: dict[str, set[str]] = defaultdict(set)
        self.built_on: set[str] = set()  # at either end of an edge that says more than "related"
        self._weak: set[tuple[str, str]] = set()
        for edge in edges:
            a, b = united.get(edge.start, edge.start), united.get(edge.end, edge.end)
            if a == b or a not in memories or b not in memories:
                continue
            if edge.kind is not EdgeKind.RELATED:
                self.built_on |= {a, b}
            if edge.kind is EdgeKind.RELATED and edge.weight < WEAK_SIMILARITY:
                self._weak.add((min(a, b), max(a, b)))
            else:
                self._join(a, b)

    def _join(self, a: str, b: str) -> None:
        self.firm[a].add(b)
        self.firm[b].add(a)

    def add_missing(self, store: Store) -> list[tuple[str, str]]:
        """A memory is first linked to its nearest earlier statements, which may all have ended since."""
        by_scope: dict[str | None, list[Outline]] = defaultdict(list)
        for memory in self.memories.values():
            if not memory.spared:
                by_scope[memory.scope].append(memory)
        added = []
        for scope, own in by_scope.items():
            others = own + by_scope.get(None, []) if scope else own
            lonely = [n for n, memory in enumerate(own) if len(self.firm[memory.id]) < _ENOUGH]
            for memory, nearest in _nearest(store, others, lonely) if lonely else ():
                for other in nearest:
                    if len(self.firm[memory.id]) < _ENOUGH and other.id not in self.firm[memory.id]:
                        self._join(memory.id, other.id)
                        earlier, later = sorted((memory, other), key=lambda m: (m.first_said, m.id))
                        added.append((later.id, earlier.id))
        return added

    def needless(self) -> list[tuple[str, str]]:
        def can_spare(key: str) -> bool:
            memory = self.memories[key]
            return len(self.firm[key]) >= _ENOUGH and not (memory.spared or memory.curated)

        return sorted(
            (a, b) for a, b in self._weak if b not in self.firm[a] and can_spare(a) and can_spare(b)
        )


def _nearest(
    store: Store, memories: Sequence[Outline], asked: Sequence[int]
) -> Iterator[tuple[Outline, list[Outline]]]:
    """For the memories at the places `asked`, the closest few. Being said in one message is close enough."""
    vectors = _unit_vectors(store, [memory.id for memory in memories])
    in_message = defaultdict(list)
    for place, memory in enumerate(memories):
        if memory.message:
            in_message[memory.message].append(place)
    for places in map(list, chunks(asked, max(_COMPARISONS_AT_ONCE // len(memories), 1))):
        for place, similarity in zip(places, vectors[places] @ vectors.T, strict=True):
            together = in_message.get(memories[place].message or "", [])
            similarity[together] = np.maximum(similarity[together], _MISSING_SIMILARITY)
            similarity[place] = 0
            close = np.flatnonzero(similarity >= _MISSING_SIMILARITY)
            best = close[np.argsort(-similarity[close], kind="stable")[: 2 * _ENOUGH]]
            yield memories[place], [memories[n] for n in best]


def _unit_vectors(store: Store, ids: Sequence[str]) -> NDArray[np.float32]:
    """A row of zeros for one that has no vector yet."""
    matrix = store.statement_vectors.matrix(ids).astype(np.float32)
    matrix /= np.maximum(np.sqrt(np.einsum("ij,ij->i", matrix, matrix)), 1)[:, None]
    return matrix

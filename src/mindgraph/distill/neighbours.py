"""Each statement's nearest earlier statements: the candidates that it may repeat or replace.

The answer depends on the set of statements alone, never on the order in which they were added.
"""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from mindgraph.model.neighbours import Neighbour, Neighbourhood, Point

_NEAREST = 3
# In a long chain of changes the nearest may all be ended ones, so the latest of the next few is added.
_CONSIDERED = 8
_LEAST_SIMILARITY = 0.15
_SAMPLE = 2_000
_WIDENED_AT_ONCE = 1_024  # vectors; all of them as floats would take four times the memory
_OTHER_SCOPE_PENALTY = np.float32(0.1)

_COLUMNS = np.dtype(
    [("said_at", "i8"), ("tie", "i8"), ("voice", "i8"), ("scale", "f4"), ("threshold", "f4"), ("linked", "?")]
)


def tie_break(statement_id: str) -> int:
    """Orders statements of one instant, the same way on every machine."""
    return int.from_bytes(hashlib.sha256(statement_id.encode()).digest()[:7])


class _Scope:
    """The statements of one project, or the general ones, in arrays that grow by doubling."""

    def __init__(self, dimensions: int) -> None:
        self.points: list[Point] = []
        self.vectors = np.empty((0, dimensions), np.int8)
        self.columns = np.empty(0, _COLUMNS)

    def add(self, point: Point, vector: NDArray[np.int8]) -> int:
        row = len(self.points)
        if row == len(self.vectors):
            self.vectors = np.concatenate([self.vectors, np.empty((row // 2 + 64, len(vector)), np.int8)])
            self.columns = np.resize(self.columns, len(self.vectors))
        self.points.append(point)
        self.vectors[row] = vector
        wide = vector.astype(np.float32)
        scale = 1 / max(float(wide @ wide) ** 0.5, 1)
        voice = tie_break(point.voice) if point.voice else 0
        self.columns[row] = (point.said_at, tie_break(point.id), voice, scale, point.threshold, point.linked)
        return row


class Neighbours:
    """Not thread-safe. A statement meets those of its own scope and the general ones."""

    def __init__(self) -> None:
        self._scopes: dict[str | None, _Scope] = {}
        self._places: dict[str, tuple[str | None, int]] = {}

    def __len__(self) -> int:
        return len(self._places)

    def add(self, points: Sequence[Point], vectors: Mapping[str, NDArray[np.int8]]) -> None:
        for point in points:
            if point.id not in self._places:
                vector = vectors[point.id][0]
                scope = self._scopes.get(point.scope) or self._scopes.setdefault(
                    point.scope, _Scope(len(vector))
                )
                self._places[point.id] = (point.scope, scope.add(point, vector))

    def find(self, ids: Mapping[str, bool]) -> tuple[dict[str, Neighbourhood], set[str]]:
        """Neighbourhoods for `ids` (each with whether it is new), and the later ones that the new disturb."""
        by_scope = defaultdict(list)
        for statement in ids:
            name, row = self._places[statement]
            by_scope[name].append(row)
        found: dict[str, Neighbourhood] = {}
        displaced: set[str] = set()
        for name, rows in by_scope.items():
            own = self._scopes[name]
            is_new = np.array([ids[own.points[row].id] for row in rows])
            near: list[list[tuple[float, Point]]] = [[] for _ in rows]
            for other_name, other in self._scopes.items():
                if name is None or other_name in (name, None):
                    displaced |= _compare(own, rows, is_new, other, near)
            found |= {
                own.points[row].id: _choose(own.points[row], n) for row, n in zip(rows, near, strict=True)
            }
        for statement, neighbourhood in found.items():
            name, row = self._places[statement]
            self._scopes[name].columns[["threshold", "linked"]][row] = (neighbourhood.threshold, True)
        return found, displaced - found.keys()


def _compare(
    own: _Scope,
    rows: list[int],
    is_new: NDArray[np.bool_],
    other: _Scope,
    near: list[list[tuple[float, Point]]],
) -> set[str]:
    """Add the nearest earlier statements in `other` to `near`, and return the later ones displaced."""
    mine = own.columns[rows]
    theirs = other.columns[: len(other.points)]
    # In a large import most later statements are still to be linked, and need not be looked at.
    needed = np.flatnonzero((theirs["said_at"] <= mine["said_at"].max()) | theirs["linked"])
    if not len(needed):
        return set()
    theirs = theirs[: needed[-1] + 1]
    maybe_later = np.flatnonzero(theirs["said_at"] >= mine["said_at"].min())
    their_time, their_tie, linked, threshold = (
        theirs[name][maybe_later] for name in ("said_at", "tie", "linked", "threshold")
    )
    scale = np.ascontiguousarray(theirs["scale"])
    penalty = np.float32(0) if other is own else _OTHER_SCOPE_PENALTY
    displaced: set[str] = set()
    for n, products in enumerate(_products(own.vectors[rows], other.vectors[: len(theirs)])):
        said_at, tie, voice, own_scale = (mine[name][n] for name in ("said_at", "tie", "voice", "scale"))
        similarity = products * (scale * own_scale) - penalty
        if voice:
            similarity[(theirs["voice"] != 0) & (theirs["voice"] != voice)] = -1
        is_later = (their_time > said_at) | ((their_time == said_at) & (their_tie >= tie))
        if is_new[n]:
            is_displaced = is_later & linked & (similarity[maybe_later] >= threshold)
            displaced.update(other.points[k].id for k in maybe_later[is_displaced])
        similarity[maybe_later[is_later]] = -1
        # The eighth best of a sample is a floor under the eighth best of all, and far cheaper to find.
        sample = similarity[:: 1 + len(similarity) // _SAMPLE]
        floor = np.partition(sample, -_CONSIDERED)[-_CONSIDERED] if len(sample) > _CONSIDERED else 0
        best = np.flatnonzero(similarity >= max(floor, _LEAST_SIMILARITY))
        order = np.lexsort((theirs["tie"][best], theirs["said_at"][best], similarity[best]))
        near[n] += [(float(similarity[k]), other.points[k]) for k in best[order[-_CONSIDERED:]]]
    return displaced


def _products(few: NDArray[np.int8], many: NDArray[np.int8]) -> NDArray[np.float32]:
    """Of whole numbers, which float32 sums exactly, so that batching cannot change a similarity."""
    wide, products = few.astype(np.float32), np.empty((len(few), len(many)), np.float32)
    for start in range(0, len(many), _WIDENED_AT_ONCE):
        part = slice(start, start + _WIDENED_AT_ONCE)
        products[:, part] = wide @ many[part].astype(np.float32).T
    return products


def _choose(point: Point, near: list[tuple[float, Point]]) -> Neighbourhood:
    near = sorted(near, key=lambda n: (n[0], n[1].said_at, tie_break(n[1].id)), reverse=True)[:_CONSIDERED]
    chosen = near[:_NEAREST]
    if rest := near[_NEAREST:]:
        latest = max(rest, key=lambda n: n[1].said_at)
        if latest[1].said_at > max(other.said_at for _, other in chosen):
            chosen.append(latest)
    return Neighbourhood(
        [
            Neighbour(other.id, similarity, point.lineage is None or point.lineage != other.lineage)
            for similarity, other in chosen
        ],
        threshold=near[-1][0] if len(near) == _CONSIDERED else _LEAST_SIMILARITY,
    )

"""Links each statement to its nearest earlier ones, and has those pairs judged."""

from collections.abc import Collection

from mindgraph.distill.neighbours import Neighbours
from mindgraph.distill.verdicts import judge_pairs
from mindgraph.engine.change import Change
from mindgraph.engine.embedding import wordings
from mindgraph.engine.models import Models
from mindgraph.engine.writer import Writer
from mindgraph.model.chunks import chunks
from mindgraph.model.neighbours import Point
from mindgraph.store import Store

_COMPARISONS_AT_ONCE = 20_000_000  # about a quarter of a second on the writer's thread
_PAIRS_AT_ONCE = 64
_INLINE_STATEMENTS = 24  # what one `remember` settles itself; the background takes the rest


class Reconciling:
    def __init__(self, store: Store, writer: Writer, models: Models) -> None:
        self._store = store
        self._writer = writer
        self._models = models
        self._neighbours: Neighbours | None = None  # a copy of the vectors, used on the writer's thread
        writer.observe(self._follow)

    def now(self, statement: str) -> None:
        """Reconcile one statement, and the later ones that it disturbs, ahead of any backlog."""
        disturbed = sorted(self._link([statement], 1))[:_INLINE_STATEMENTS]
        if disturbed:
            self._link(disturbed, len(disturbed))
        while self._judge([statement, *disturbed]):
            pass

    def link_some(self) -> bool:
        if not self._store.pairs.unlinked(1):
            return False
        known = len(self._neighbours or ()) or self._store.statements.count()
        self._link(None, min(max(_COMPARISONS_AT_ONCE // max(known, 1), 16), 512))
        return True

    def judge_some(self) -> bool:
        return self._judge(None)

    def _link(self, among: Collection[str] | None, limit: int) -> set[str]:
        def link(change: Change) -> set[str]:
            ids = change.store.pairs.unlinked(limit, among)
            if not ids:
                return set()
            found, displaced = self._loaded().find(ids)
            change.unsettled |= change.store.pairs.relink(found, displaced)
            change.edges_changed = True
            return displaced

        try:
            return self._writer.write(link)
        except Exception:
            self._neighbours = None  # it has moved on, and the store has not
            raise

    def _judge(self, among: Collection[str] | None) -> bool:
        pairs = self._store.pairs.unjudged(_PAIRS_AT_ONCE, among)
        judge = self._models.judge.get() if pairs else None
        if judge is None:
            return False
        texts = wordings(self._store, {end for pair in pairs for end in pair})
        verdicts = judge_pairs(judge, [pair for pair in pairs if texts.keys() >= set(pair)], texts)

        def keep(change: Change) -> None:
            change.store.pairs.record(verdicts)
            change.note_verdicts(verdicts)

        self._writer.write(keep)
        return True

    def _loaded(self) -> Neighbours:
        neighbours = self._neighbours
        if neighbours is None:
            neighbours = Neighbours()
            self._add(neighbours, self._store.pairs.points())
            self._neighbours = neighbours
        return neighbours

    def _add(self, neighbours: Neighbours, points: list[Point]) -> None:
        for some in chunks(sorted(points, key=lambda point: point.said_at), 20_000):
            neighbours.add(some, self._store.statement_vectors.get([point.id for point in some]))

    def _follow(self, change: Change) -> None:
        neighbours = self._neighbours
        if change.neighbours_changed:
            self._neighbours = None
        elif change.embedded_statements and neighbours is not None:
            self._add(neighbours, self._store.pairs.points(change.embedded_statements))

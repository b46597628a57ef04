"""Each statement's nearest earlier statements, and the verdict on each such pair."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime

from mindgraph.model.memories import Relation, Verdict
from mindgraph.model.neighbours import Neighbourhood, Point
from mindgraph.model.times import from_micros, now, to_micros
from mindgraph.store.database import AMONG
from mindgraph.store.table import Table

_DECISIVE = "relation IN ('same', 'replaces', 'contradicts')"
_SAME_PAIR = "pairs.earlier = batch.earlier AND pairs.later = batch.later"


def _precedence(verdict: Verdict) -> tuple[bool, float, str, float]:
    return (
        verdict.relation is not Relation.UNRELATED,
        verdict.confidence,
        verdict.relation,
        -verdict.similarity,
    )


class Pairs(Table):
    name = "pairs"

    def points(self, ids: Collection[str] | None = None) -> list[Point]:
        """Where statements that have a vector stand: the given ones, or all."""
        select = "SELECT id, said_at, scope, voice, lineage, threshold, linking = 'done' FROM statements"
        if ids is None:
            return [Point(*row) for row in self._db.rows(f"{select} WHERE embedded")]
        return [Point(*row) for row in self._db.rows(f"{select} WHERE embedded AND id {AMONG}", ids)]

    def unlinked(self, limit: int, among: Collection[str] | None = None) -> dict[str, bool]:
        """Statements whose neighbours are to be found, the oldest first, and whether each is new."""
        only, parameters = ("", ()) if among is None else (f"AND id {AMONG}", (among,))
        return dict(
            self._db.rows(
                f"SELECT id, linking = 'new' FROM statements WHERE linking <> 'done' AND embedded {only} "
                "ORDER BY said_at, id LIMIT ?",
                *parameters,
                limit,
            )
        )

    def relink(self, found: Mapping[str, Neighbourhood], displaced: Collection[str]) -> set[str]:
        """Make each statement's pairs those found, keeping verdicts. Returns those that lost a verdict."""
        wanted = {(n.id, later): n for later, hood in found.items() for n in hood.neighbours}
        dropped, unsettled = [], set()
        for earlier, later, imported, decisive in self._db.rows(
            f"SELECT earlier, later, imported, {_DECISIVE} FROM pairs WHERE later {AMONG}", found
        ):
            if wanted.pop((earlier, later), None) is None and not imported:
                dropped.append({"earlier": earlier, "later": later})
                unsettled |= {earlier, later} if decisive else set()
        self._db.run_with(dropped, f"DELETE FROM pairs USING batch WHERE {_SAME_PAIR}")
        self._db.insert(
            self.name,
            [
                {"earlier": earlier, "later": later, "similarity": neighbour.similarity}
                | {"relation": None if neighbour.needs_verdict else Relation.UNRELATED}
                for (earlier, later), neighbour in wanted.items()
            ],
        )
        self._db.run_with(
            [{"id": key, "threshold": hood.threshold} for key, hood in found.items()],
            "UPDATE statements SET linking = 'done', threshold = batch.threshold "
            "FROM batch WHERE statements.id = batch.id",
        )
        self._mark_stale(displaced)
        return unsettled

    def unlink(self, ids: Collection[str]) -> set[str]:
        """Drop these statements' pairs, to be found again. Returns the statements at the other ends."""
        touching = f"NOT imported AND (earlier {AMONG} OR later {AMONG})"
        rows = self._db.rows(f"SELECT earlier, later FROM pairs WHERE {touching}", ids, ids)
        self._db.run(f"DELETE FROM pairs WHERE {touching}", ids, ids)
        self._db.run(f"UPDATE statements SET linking = 'new' WHERE id {AMONG}", ids)
        self._mark_stale({later for _, later in rows})
        return {end for row in rows for end in row}

    def _mark_stale(self, ids: Collection[str]) -> None:
        if ids:
            self._db.run(
                f"UPDATE statements SET linking = 'stale' WHERE linking = 'done' AND id {AMONG}", ids
            )

    def unjudged(self, limit: int, among: Collection[str] | None = None) -> list[tuple[str, str]]:
        only, parameters = ("", ()) if among is None else (f"AND later {AMONG}", (among,))
        return self._db.rows(
            f"SELECT earlier, later FROM pairs WHERE relation IS NULL {only} LIMIT ?", *parameters, limit
        )

    def record(self, verdicts: Sequence[Verdict]) -> None:
        self._db.run_with(
            [self._row(verdict) | {"judged_at": to_micros(now())} for verdict in verdicts],
            "UPDATE pairs SET relation = batch.relation, confidence = batch.confidence, "
            f"judged_at = batch.judged_at FROM batch WHERE {_SAME_PAIR} AND pairs.relation IS NULL",
        )

    def adopt(self, verdicts: Sequence[Verdict]) -> None:
        """Keep verdicts reached elsewhere. Of two on one pair, the same one stays on every machine.

        They stay even where the two are no neighbours here, except `unrelated`, which only saves judging.
        """
        if not verdicts:
            return
        own = {(v.earlier, v.later): v for v in self.judged({verdict.later for verdict in verdicts})}
        best = {(v.earlier, v.later): v for v in sorted([*own.values(), *verdicts], key=_precedence)}
        rows = [
            self._row(v) | {"similarity": v.similarity, "imported": v.relation is not Relation.UNRELATED}
            for pair, v in best.items()
            if v != own.get(pair)
        ]
        self._db.run_with(rows, f"DELETE FROM pairs USING batch WHERE {_SAME_PAIR}")
        self._db.insert(self.name, rows)
        self.fix([verdict.later for verdict in verdicts])

    def fix(self, laters: Collection[str] | None = None) -> None:
        """Make verdicts stay as adopted ones do, since another history has them or is to meet them."""
        only, parameters = ("", ()) if laters is None else (f"AND later {AMONG}", (laters,))
        self._db.run(
            f"UPDATE pairs SET imported = true WHERE NOT imported AND relation <> 'unrelated' {only}",
            *parameters,
        )

    @staticmethod
    def _row(verdict: Verdict) -> dict[str, object]:
        return {
            "earlier": verdict.earlier,
            "later": verdict.later,
            "relation": verdict.relation,
            "confidence": verdict.confidence,
        }

    def decisive(self, ids: Collection[str]) -> list[Verdict]:
        """The verdicts on these statements that can merge, close or dispute a memory."""
        return self._verdicts(f"{_DECISIVE} AND (earlier {AMONG} OR later {AMONG})", ids, ids)

    def judged(self, laters: Collection[str]) -> list[Verdict]:
        return self._verdicts(f"confidence IS NOT NULL AND later {AMONG} ORDER BY later, earlier", laters)

    def _verdicts(self, condition: str, *parameters: object) -> list[Verdict]:
        rows = self._db.rows(
            f"SELECT earlier, later, relation, confidence, similarity FROM pairs WHERE {condition}",
            *parameters,
        )
        return [
            Verdict(earlier, later, Relation(relation), *rest) for earlier, later, relation, *rest in rows
        ]

    def last_replacement(self) -> tuple[str, datetime] | None:
        """The memory most recently closed by a verdict reached here, and when."""
        rows = self._db.rows(
            """SELECT old.id, judged_at FROM pairs
               JOIN members e ON e.statement = earlier JOIN members l ON l.statement = later
               JOIN memories old ON old.id = e.memory AND old.superseded_by = l.memory
               WHERE relation = 'replaces' AND judged_at IS NOT NULL AND old.ending = 'replaced'
               ORDER BY judged_at DESC, old.id LIMIT 1"""
        )
        return (rows[0][0], from_micros(rows[0][1])) if rows else None

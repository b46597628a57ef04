"""When MindGraph has dreamt, and what a dream needs to know without unsealing anything."""

from dataclasses import dataclass
from datetime import datetime

from mindgraph.model.memories import Kind, Origin
from mindgraph.model.times import from_micros, to_micros
from mindgraph.store.database import moment
from mindgraph.store.table import Table

_DECIDED = """SELECT memory FROM members WHERE statement IN (
    SELECT unnest([target, other]) FROM decisions WHERE {})"""


@dataclass(frozen=True, slots=True)
class Dream:
    step: str
    at: datetime
    automatic: bool


@dataclass(frozen=True, slots=True)
class Outline:
    """A current memory without its words. Times are microseconds."""

    id: str
    kind: Kind
    origin: Origin
    signal: float
    project: str | None
    scope: str | None
    voice: str | None
    message: str | None  # the first that it cites
    first_said: int
    last_said: int
    mentions: int
    will_end: bool
    archived: bool
    curated: bool  # the person pinned, edited or revived it
    disputed: bool
    spared: bool  # the person undid what a dream did to it


class Dreams(Table):
    name = "dreams"

    def add(self, dream: Dream) -> None:
        self._db.run(
            "INSERT OR IGNORE INTO dreams VALUES (?, ?, ?)", dream.step, to_micros(dream.at), dream.automatic
        )

    def all(self) -> list[Dream]:
        rows = self._db.rows("SELECT id, dreamt_at, automatic FROM dreams ORDER BY dreamt_at, id")
        return [Dream(step, from_micros(at), automatic) for step, at, automatic in rows]

    def last(self, *, with_changes: bool = False) -> Dream | None:
        rows = self._db.rows(
            "SELECT id, dreamt_at, automatic FROM dreams WHERE NOT ? OR id IN (SELECT step FROM decisions) "
            "ORDER BY dreamt_at DESC LIMIT 1",
            with_changes,
        )
        return next((Dream(step, from_micros(at), automatic) for step, at, automatic in rows), None)

    def is_undone(self, step: str) -> bool:
        return bool(self._db.value("SELECT bool_or(undone) FROM decisions WHERE step = ?", step))

    def first_stored(self) -> datetime | None:
        return moment(self._db.value("SELECT min(stored_at) FROM statements"))

    def outlines(self, at: datetime) -> list[Outline]:
        curated = _DECIDED.format("NOT undone AND action IN ('edit', 'revive')")
        spared = _DECIDED.format("undone AND action IN ('unite', 'archive', 'link', 'unlink')")
        rows = self._db.rows(
            f"""SELECT m.id, m.kind, m.origin, m.signal, m.project, scope, voice, message, valid_from,
                       last_said, mentions, valid_to IS NOT NULL, archived, pinned OR m.id IN ({curated}),
                       m.id IN (SELECT unnest([earlier, later]) FROM disputes), m.id IN ({spared})
                FROM memories m JOIN statements s USING (id)
                LEFT JOIN (SELECT statement, min(message) AS message FROM citations GROUP BY 1)
                ON statement = m.id
                WHERE valid_from <= $1 AND (valid_to IS NULL OR ending = 'lapsed' AND valid_to > $1)
                ORDER BY m.id""",
            to_micros(at),
        )
        return [Outline(key, Kind(kind), Origin(origin), *rest) for key, kind, origin, *rest in rows]

    def close_pairs(self, similarity: float) -> list[tuple[str, str]]:
        """Memories that have a statement each, at least so alike."""
        return self._db.rows(
            """SELECT DISTINCT e.memory, l.memory FROM pairs
               JOIN members e ON e.statement = earlier JOIN members l ON l.statement = later
               WHERE similarity >= ? AND e.memory <> l.memory""",
            similarity,
        )

    def kept_apart(self) -> list[tuple[str, str]]:
        """Memories that the person or the judge has told apart, or that the fold would not unite."""
        return self._db.rows(
            """SELECT DISTINCT x.memory, y.memory FROM (
                   SELECT target AS a, other AS b FROM decisions
                   WHERE NOT undone AND action IN ('keep-both', 'replace', 'unite')
                   UNION ALL SELECT earlier, later FROM pairs WHERE relation IN ('replaces', 'contradicts'))
               JOIN members x ON x.statement = a JOIN members y ON y.statement = b
               WHERE x.memory <> y.memory"""
        )

"""When things were said, read as columns: what heat and the topic map are computed from."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mindgraph.model.entities import EntityKind
from mindgraph.model.memories import Kind
from mindgraph.model.times import DAY_MICROS, to_micros
from mindgraph.store.entities import Entities
from mindgraph.store.sighted import View, among, entities_of_projects, numbers, strings, texts
from mindgraph.store.table import Table

Integers = NDArray[np.int64]

NEVER = -(2**62)
KINDS = list(Kind)
ENTITY_KINDS = [None, *EntityKind]
SAID = f"""id, list_position({[kind.value for kind in KINDS]}, kind) - 1 AS kind,
    coalesce(project, '') AS project, valid_from, pinned"""

_ENTITY_KIND = f"coalesce(list_position({[kind.value for kind in EntityKind]}, kind), 0)"
_LAST_MENTIONS = 20


@dataclass(frozen=True, slots=True)
class Mentions:
    """A row for each form that one conversation used on one day, and one with form 0 for its project."""

    chat: Integers
    at: Integers  # the last use
    count: Integers
    project: Integers  # its entity, or 0
    form: Integers
    entity: Integers
    kind: Integers  # in ENTITY_KINDS
    closes: NDArray[np.bool_]

    def __add__(self, other: "Mentions") -> "Mentions":
        columns = ((getattr(self, name), getattr(other, name)) for name in self.__slots__)
        return Mentions(*map(np.concatenate, columns))


@dataclass(frozen=True, slots=True)
class Said:
    """When some memories were first said."""

    id: NDArray[np.object_]
    kind: Integers  # in KINDS
    project: NDArray[np.object_]  # '' for none
    valid_from: Integers
    pinned: NDArray[np.bool_]


class Touches(Table):
    name = "statements"

    def horizon(self, view: View, statements: int) -> int:
        """The time since when the view has had this many statements, or NEVER."""
        # DuckDB's top N is at its slowest on rows that come oldest first.
        times = self._db.arrays(
            f"SELECT said_at FROM statements WHERE said_at <= {to_micros(view.at)} AND {view.within}"
        )["said_at"]
        return int(np.partition(times, -statements)[-statements]) if len(times) >= statements else NEVER

    def mentions(
        self, view: View, projects: Mapping[str, int], *, since: int, things_since: int, people_since: int
    ) -> Mentions:
        """`projects` gives the entity of each. Things are the forms of no established entity."""
        reaching = f"""said_at >= CASE
            WHEN kind = {ENTITY_KINDS.index(EntityKind.PERSON)} THEN {people_since}
            WHEN kind > 0 OR entity IN {numbers(projects.values())} THEN {since} ELSE {things_since} END"""
        return self._mentions(view, projects, min(since, people_since), "true", f"WHERE {reaching}", "")

    def last_mentions(self, view: View, projects: Mapping[str, int], entities: Collection[int]) -> Mentions:
        """The last few of each of these entities, however long ago."""
        own = [project for project, entity in projects.items() if entity in entities]
        forms = Entities(self._db, self._sealer).forms_of(entities)
        return self._mentions(
            view,
            projects,
            NEVER,
            f"({among(forms)} OR project IN {strings(own)})",
            f"WHERE entity IN {numbers(entities)}",
            f'QUALIFY row_number() OVER (PARTITION BY entity ORDER BY "at" DESC, form) <= {_LAST_MENTIONS}',
        )

    def _mentions(
        self, view: View, projects: Mapping[str, int], since: int, of_texts: str, where: str, qualify: str
    ) -> Mentions:
        """What a memory said no longer counts once it has ended, unless it merely lapsed."""
        at = to_micros(view.at)
        ended = f"last_said >= {since} AND (ending = 'forgotten' OR ending <> 'lapsed' AND valid_to <= {at})"
        wanted = f"said_at BETWEEN {since} AND {at} AND {view.within} AND {of_texts}"
        columns = self._db.arrays(
            f"""WITH {texts(view.sight, ended, wanted)}, {entities_of_projects(projects)},
                used AS (
                    SELECT (hash(chat) >> 1)::BIGINT AS chat, said_at, typed,
                           coalesce(project_entity, 0) AS project, unnest(list_append(forms, 0)) AS form
                    FROM texts LEFT JOIN entities USING (project)),
                meanings AS (SELECT id AS form, entity, {_ENTITY_KIND} AS kind, closes FROM forms),
                named AS (
                    SELECT used.*, coalesce(entity, project) AS entity, coalesce(kind, 0) AS kind,
                           coalesce(closes, false) AS closes
                    FROM used LEFT JOIN meanings USING (form)
                    WHERE if(form = 0, project <> 0, entity IS NOT NULL))
                SELECT chat, max(said_at) AS at, project, form, entity, kind, closes,
                       greatest(count_if(typed), count_if(NOT typed))::BIGINT AS count
                FROM named {where}
                GROUP BY chat, said_at // {DAY_MICROS}, project, form, entity, kind, closes {qualify}"""
        )
        return Mentions(**columns)

    def project_days(self, since: int, at: int) -> list[tuple[str, int, int]]:
        """For each project and day, the time of its last statement and how many there were."""
        return self._db.rows(
            f"""SELECT project, max(said_at), count(*) FROM statements
                WHERE said_at BETWEEN {since} AND {at} AND project IS NOT NULL
                GROUP BY project, said_at // {DAY_MICROS} ORDER BY 2, 1"""
        )

    def stamp(self) -> int:
        """Changes with anything that `said` or `restatements` would give."""
        columns = "id, kind, project, valid_from, last_said, mentions, pinned, ending"
        return int(self._db.value(f"SELECT coalesce(bit_xor(hash({columns})), 0) FROM memories"))

    def said(self) -> Said:
        """Of all memories that are not forgotten, the oldest first."""
        kept = "ending IS DISTINCT FROM 'forgotten'"
        return Said(**self._db.arrays(f"SELECT {SAID} FROM memories WHERE {kept} ORDER BY valid_from, id"))

    def restatements(self, memories: Collection[str] | None = None) -> list[tuple[str, int]]:
        """Each time that a memory was said again."""
        only = "true" if memories is None else f"memory IN {strings(memories)}"
        return self._db.rows(
            f"""SELECT memory, said_at FROM statements
                JOIN (FROM members WHERE statement <> memory AND {only}) ON id = statement"""
        )

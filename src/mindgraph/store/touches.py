"""What attention is computed from, read as columns. No text is unsealed."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mindgraph.model.entities import EntityKind
from mindgraph.model.memories import Kind
from mindgraph.model.sight import Sight
from mindgraph.model.times import DAY_MICROS, to_micros
from mindgraph.store.database import AMONG
from mindgraph.store.edges import EDGES
from mindgraph.store.sighted import CURRENT, among, numbers, strings, texts, visible
from mindgraph.store.table import Table

Integers = NDArray[np.int64]

KINDS = list(Kind)
ENTITY_KINDS = [None, *EntityKind]

_MOST_WARM_PROJECTS = 12
_KIND = f"list_position({[kind.value for kind in KINDS]}, kind) - 1"
_ENTITY_KIND = f"coalesce(list_position({[kind.value for kind in EntityKind]}, kind), 0)"
_GENERAL = (
    "(project IS NULL OR id IN (SELECT id FROM statements WHERE scope IS NULL AND project IS NOT NULL))"
)
_OF_A_MEMORY = f"id, {_KIND} AS kind, coalesce(project, '') AS project, valid_from, pinned"


@dataclass(frozen=True, slots=True)
class View:
    """Whose reading it is, when, and of what."""

    at: datetime
    sight: Sight
    project: str | None = None
    general_only: bool = False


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


@dataclass(frozen=True, slots=True)
class Said:
    """When some memories were said."""

    id: NDArray[np.object_]
    kind: Integers  # in KINDS
    project: NDArray[np.object_]  # '' for none
    valid_from: Integers
    pinned: NDArray[np.bool_]


@dataclass(frozen=True, slots=True)
class Promise:
    """The terms of a score that a memory's own row can tell, as if all its touches were its last."""

    own_heat: float
    half_lives: Mapping[Kind, float]  # days
    context: float
    warmth: Mapping[str, float]
    signal: float
    recency: float
    recency_half_life: float

    def as_sql(self) -> str:
        age = f"greatest($1 - last_said, 0) / {DAY_MICROS}"
        half_life = " ".join(f"WHEN '{kind}' THEN {days}" for kind, days in self.half_lives.items())
        own = f"(1 - exp(-mentions * exp(-0.693 * {age} / CASE kind {half_life} END)))"
        warm = sorted(self.warmth.items(), key=lambda item: -item[1])[:_MOST_WARM_PROJECTS]
        context = " ".join(f"WHEN {_is(project)} THEN {warmth:e}" for project, warmth in warm)
        return f"""pinned::INTEGER + {self.signal} * signal + {self.own_heat} * {own}
            + {self.context} * CASE WHEN project IS NULL THEN {own} / 2 {context} ELSE 0 END
            + {self.recency} * exp(-0.693 * {age} / {self.recency_half_life})"""


@dataclass(frozen=True, slots=True)
class Shortlist:
    said: Said
    signal: NDArray[np.float64]
    links: NDArray[np.float32]
    is_restated: NDArray[np.bool_]
    names_a_person: NDArray[np.bool_]


@dataclass(frozen=True, slots=True)
class Tasks:
    """A row for each open task and entity that it names, and one with entity 0."""

    id: NDArray[np.object_]
    task: Integers  # a hash of the id
    chat: Integers
    project: Integers  # its entity, or 0
    signal: NDArray[np.float64]
    at: Integers
    entity: Integers


def _entity_of(projects: Mapping[str, int]) -> str:
    """Defines `entities`, which has the entity of each project."""
    ids = ",".join(project.encode().hex() for project in projects)
    return f"""entities AS (SELECT decode(unhex(unnest(string_split('{ids}', ',')))) AS project,
                                   unnest('{list(projects.values())}'::BIGINT[]) AS project_entity)"""


def _is(project: str) -> str:
    return f"project = decode(unhex('{project.encode().hex()}'))"


class Touches(Table):
    name = "depths"

    def mentions(
        self,
        view: View,
        projects: Mapping[str, int],
        *,
        since: int,
        things_since: int,
        people_since: int,
        always: Collection[int],
    ) -> Mentions:
        """What an ended memory said no longer counts. Nor do unestablished forms from before `things_since`."""
        at = to_micros(view.at)
        earliest = -(2**62) if always else min(since, people_since)
        within = _is(view.project) if view.project else "scope IS NULL" if view.general_only else "true"
        ended = (
            f"last_said >= {earliest} AND (ending = 'forgotten' OR ending <> 'lapsed' AND valid_to <= {at})"
        )
        return Mentions(
            **self._db.arrays(
                f"""WITH {texts(view.sight, ended, f"said_at BETWEEN {earliest} AND {at} AND {within}")},
                    {_entity_of(projects)},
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
                    SELECT chat, max(said_at) AS at, greatest(count_if(typed), count_if(NOT typed))::BIGINT AS count,
                           project, form, entity, kind, closes
                    FROM named
                    WHERE said_at >= CASE
                        WHEN entity IN {numbers(always)} THEN {earliest}
                        WHEN kind = {ENTITY_KINDS.index(EntityKind.PERSON)} THEN {min(since, people_since)}
                        WHEN kind > 0 OR entity IN {numbers(projects.values())} THEN {since}
                        ELSE {things_since} END
                    GROUP BY chat, said_at // {DAY_MICROS}, project, form, entity, kind, closes"""
            )
        )

    def project_days(self, since: int, at: int) -> list[tuple[str, int, int]]:
        """For each project and day, the time of its last statement and how many there were."""
        return self._db.rows(
            f"""SELECT project, max(said_at), count(*) FROM statements
                WHERE said_at BETWEEN {since} AND {at} AND project IS NOT NULL
                GROUP BY project, said_at // {DAY_MICROS} ORDER BY ALL"""
        )

    def stamp(self) -> int:
        """Changes with anything that `said` or `restatements` would give."""
        return int(
            self._db.value(
                "SELECT coalesce(bit_xor(hash(id, kind, project, valid_from, last_said, mentions, pinned, ending)), 0) "
                "FROM memories"
            )
        )

    def said(self) -> Said:
        """Of all memories that are not forgotten, the oldest first."""
        return Said(
            **self._db.arrays(
                f"SELECT {_OF_A_MEMORY} FROM memories WHERE ending IS DISTINCT FROM 'forgotten' ORDER BY valid_from, id"
            )
        )

    def restatements(self, memories: Collection[str] | None = None) -> list[tuple[str, int]]:
        """Each time that a memory was said again."""
        only = "true" if memories is None else f"memory IN {strings(memories)}"
        return self._db.rows(
            f"""SELECT memory, said_at FROM statements
                JOIN (FROM members WHERE statement <> memory AND {only}) ON id = statement"""
        )

    def shortlist(
        self,
        view: View,
        promise: Promise,
        *,
        length: int,
        leave_out: Collection[str],
        people: Collection[int],
        muted: Collection[int],
    ) -> Shortlist:
        """The most promising current memories. With a project: its own, and apart from them the general
        ones, led by preferences and by those that name its people."""
        names_a_person = "false"
        if people:
            names_a_person = f"id IN (SELECT id FROM statements WHERE scope IS NULL AND {among(people)})"
        sides = {_GENERAL if view.general_only else "true": "0"}
        if view.project:
            bearing = f"(kind IN ('preference', 'principle') OR {names_a_person})::INTEGER"
            sides = {_is(view.project): "0", f"{_GENERAL} AND ({_is(view.project)}) IS NOT TRUE": bearing}
        best = " UNION ALL ".join(
            f"""(SELECT {_OF_A_MEMORY}, signal, mentions > 1 AS is_restated,
                        {"false" if lead == "0" else names_a_person} AS names_a_person FROM memories
                 WHERE {self._eligible(view, leave_out, muted)} AND {side}
                 ORDER BY {lead} + {promise.as_sql()} DESC, id LIMIT {length})"""
            for side, lead in sides.items()
        )
        columns = self._db.arrays(
            f"""WITH best AS MATERIALIZED ({best})
                SELECT best.*, coalesce(links, 0) AS links
                FROM best LEFT JOIN depths USING (id) ORDER BY id""",
            to_micros(view.at),
        )
        return Shortlist(Said(**{name: columns.pop(name) for name in Said.__slots__}), **columns)

    def tasks(
        self,
        view: View,
        projects: Mapping[str, int],
        *,
        most: int,
        leave_out: Collection[str],
        muted: Collection[int],
    ) -> Tasks:
        within = "true"
        if view.project or view.general_only:
            within = f"(scope IS NULL OR {_is(view.project or '')})"
        return Tasks(
            **self._db.arrays(
                f"""WITH {_entity_of(projects)},
                    open AS (SELECT id, signal, if(last_said <= $1, last_said, valid_from) AS at FROM memories
                             WHERE kind = 'task' AND {self._eligible(view, leave_out, muted)}),
                    latest AS (
                        SELECT open.*, (hash(coalesce(conversation, id)) >> 1)::BIGINT AS chat, project, forms
                        FROM open JOIN statements USING (id) WHERE kind = 'task' AND {within}
                        ORDER BY "at" DESC, id LIMIT {most})
                    SELECT t.id, (hash(t.id) >> 1)::BIGINT AS task, chat, coalesce(project_entity, 0) AS project,
                           signal, t.at, coalesce(entity, 0) AS entity
                    FROM (SELECT * EXCLUDE (forms), unnest(list_append(forms, 0)) AS form FROM latest) t
                    LEFT JOIN entities USING (project) LEFT JOIN forms ON forms.id = form""",
                to_micros(view.at),
            )
        )

    def _eligible(self, view: View, leave_out: Collection[str], muted: Collection[int]) -> str:
        conditions = [CURRENT, "NOT (archived AND archived_at <= $1)", visible(view.sight)]
        if leave_out:
            conditions.append(f"id NOT IN {strings(leave_out)}")
        if muted:
            forms = self._db.column(f"SELECT id FROM forms WHERE entity IN {numbers(muted)}")
            conditions.append(f"(pinned OR id NOT IN (SELECT id FROM statements WHERE {among(forms)}))")
        return " AND ".join(conditions)

    def kept_in(self, source: str, project: str | None) -> list[str]:
        """The memories that stand in this source's documents: the project's, and the general ones."""
        documents = self._db.column(
            "SELECT id FROM conversations WHERE source = ? AND (scope IS NULL OR scope = ?)", source, project
        )
        if not documents:
            return []
        return self._db.column(
            f"""SELECT DISTINCT memory FROM messages JOIN citations ON message = id JOIN members USING (statement)
                WHERE conversation {AMONG} AND withdrawn_at IS NULL""",
            documents,
        )

    def disputed(self, memories: Collection[str], at: datetime) -> set[str]:
        """Those of these current memories that another current one disputes."""
        given = strings(memories)
        pairs = self._db.rows(
            f"SELECT earlier, later FROM disputes WHERE earlier IN {given} OR later IN {given}"
        )
        if not pairs:
            return set()
        ends = strings(end for pair in pairs for end in pair)
        current = set(
            self._db.column(f"SELECT id FROM memories WHERE id IN {ends} AND {CURRENT}", to_micros(at))
        )
        return {end for pair in pairs if current.issuperset(pair) for end in pair}.intersection(memories)

    def lasting(self, view: View, *, most: int) -> list[str]:
        """Current memories that are no tasks and will not lapse, the most telling first.

        Without a project, the general ones.
        """
        within = f"({_GENERAL} OR {_is(view.project)})" if view.project else _GENERAL
        return self._db.column(
            f"""SELECT id FROM memories LEFT JOIN depths USING (id)
                WHERE {CURRENT} AND {visible(view.sight)} AND {within}
                  AND (pinned OR kind <> 'task' AND ending IS DISTINCT FROM 'lapsed')
                QUALIFY row_number() OVER (
                    PARTITION BY project IS NULL, {_is(view.project or "")}, kind IN ('preference', 'principle')
                    ORDER BY pinned DESC, signal + 0.1 * ln(mentions) DESC, last_said DESC, id) <= {most}""",
            to_micros(view.at),
        )

    def depth_changes(self) -> list[dict[str, Any]]:
        """Where `depths` is out of date. A typed edge counts 1, and a `related` one its similarity."""
        rows = self._db.rows(
            f"""WITH ends AS (SELECT unnest([start_id, end_id]) AS id, if(kind = 'related', weight, 1) AS worth
                              FROM ({EDGES.format(condition="true")})),
                wanted AS (SELECT id, round(sum(worth::DECIMAL(4, 2)), 1)::FLOAT AS links FROM ends GROUP BY id)
                SELECT id, wanted.links FROM wanted FULL JOIN depths USING (id)
                WHERE wanted.links IS DISTINCT FROM depths.links"""
        )
        return [{"id": key, "links": links} for key, links in rows]

    def change_depths(self, changes: Sequence[Mapping[str, Any]]) -> None:
        self._db.run_with(changes, "DELETE FROM depths WHERE id IN (SELECT id FROM batch)")
        self._db.insert(self.name, [change for change in changes if change["links"] is not None])

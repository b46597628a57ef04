"""The memories that a briefing or a portrait chooses from, read as columns. No text is unsealed."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mindgraph.model.memories import Kind
from mindgraph.model.times import DAY_MICROS, to_micros
from mindgraph.store.database import AMONG
from mindgraph.store.edges import EDGES
from mindgraph.store.entities import Entities
from mindgraph.store.sighted import (
    View,
    among,
    current,
    entities_of_projects,
    lies_in,
    numbers,
    strings,
    visible,
)
from mindgraph.store.table import Table
from mindgraph.store.touches import NEVER, SAID, Integers, Said

_MOST_WARM_PROJECTS = 12
_STRONG_SIGNAL = 0.9
_IS_PREFERENCE = "kind IN ('preference', 'principle')"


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

    def as_sql(self, at: datetime) -> str:
        fading = f"-0.693e0 * greatest({to_micros(at)} - last_said, 0) / {DAY_MICROS}"
        half_life = " ".join(f"WHEN '{kind}' THEN {days}" for kind, days in self.half_lives.items())
        own = f"(1 - exp(-mentions * exp({fading} / CASE kind {half_life} END)))"
        warm = sorted(self.warmth.items(), key=lambda item: -item[1])[:_MOST_WARM_PROJECTS]
        context = " ".join(f"WHEN {lies_in(project)} THEN {warmth:e}" for project, warmth in warm)
        return f"""pinned::INTEGER * 2 + {self.signal:e} * signal + {self.own_heat:e} * {own}
            + {self.context:e} * CASE WHEN project IS NULL THEN {own} / 2 {context} ELSE 0 END
            + {self.recency:e} * exp({fading} / {self.recency_half_life})"""


@dataclass(frozen=True, slots=True)
class Omitted:
    """What a briefing leaves out although its reader may see it."""

    memories: Collection[str]
    entities: Collection[int]  # the memories that name these go, unless they are pinned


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
    project: Integers  # the entity of its scope, or 0
    shown_in: Integers  # the entity of its project, or 0
    signal: NDArray[np.float64]
    at: Integers
    entity: Integers


class Candidates(Table):
    name = "depths"

    def shortlist(
        self,
        view: View,
        promise: Promise,
        omitted: Omitted,
        *,
        length: int,
        since: int,
        people: Collection[int],
    ) -> Shortlist:
        """The most promising current memories. Before `since`, only the strong, pinned and restated compete.

        With a project there are two lists: its own, and the general ones, which preferences and the
        memories that name its `people` lead.
        """
        eligible, score = self._eligible(view, omitted), promise.as_sql(view.at)
        competes = f"(last_said >= {since} OR pinned OR mentions > 1 OR signal >= {_STRONG_SIGNAL})"
        chosen = f"{SAID}, signal, mentions > 1 AS is_restated"
        own = lies_in(view.project) if view.project else "true"
        if view.general_only:
            own = "id IN (SELECT id FROM statements WHERE scope IS NULL)"
        best = f"""(SELECT {chosen}, false AS names_a_person FROM memories
                    WHERE {eligible} AND {own} AND {competes} ORDER BY {score} DESC, id LIMIT {length})"""
        if view.project:
            general = f"FROM statements WHERE scope IS NULL AND ({own}) IS NOT TRUE"
            best += f""" UNION ALL (
                SELECT {chosen}, names_a_person FROM memories JOIN (
                    SELECT id, bool_or(form IN {numbers(self._forms_of(people))}) AS names_a_person
                    FROM (SELECT id, unnest(list_append(forms, 0)) AS form {general}) GROUP BY id) USING (id)
                WHERE {eligible} AND ({own}) IS NOT TRUE
                ORDER BY ({_IS_PREFERENCE} OR names_a_person)::INTEGER + {score} DESC, id LIMIT {length})"""
        columns = self._db.arrays(
            f"""WITH best AS MATERIALIZED ({best})
                SELECT best.*, coalesce(links, 0) AS links FROM best
                LEFT JOIN (FROM depths SEMI JOIN best USING (id)) USING (id) ORDER BY id"""
        )
        found = np.count_nonzero(columns["project"] == view.project) if view.project else len(columns["id"])
        if found < length and since > NEVER:  # most of what came since is hidden, muted or over
            return self.shortlist(view, promise, omitted, length=length, since=NEVER, people=people)
        return Shortlist(Said(**{name: columns.pop(name) for name in Said.__slots__}), **columns)

    def tasks(self, view: View, projects: Mapping[str, int], omitted: Omitted, *, most: int) -> Tasks:
        """The latest current ones: with a project, its own and the general ones."""
        within = "true"
        if view.project or view.general_only:
            within = f"(scope IS NULL OR {lies_in(view.project or '')})"
        at = to_micros(view.at)
        columns = self._db.arrays(
            f"""WITH {entities_of_projects(projects)},
                open AS (SELECT id, signal, if(last_said <= {at}, last_said, valid_from) AS at FROM memories
                         WHERE kind = 'task' AND {self._eligible(view, omitted)}),
                latest AS (
                    SELECT open.*, coalesce(conversation, id) AS chat, project, scope, forms
                    FROM open JOIN statements USING (id) WHERE kind = 'task' AND {within}
                    ORDER BY "at" DESC, id LIMIT {most})
                SELECT t.id, (hash(t.id) >> 1)::BIGINT AS task, (hash(chat) >> 1)::BIGINT AS chat,
                       if(scope IS NULL, 0, coalesce(project_entity, 0)) AS project,
                       coalesce(project_entity, 0) AS shown_in, signal, t.at, coalesce(entity, 0) AS entity
                FROM (SELECT * EXCLUDE (forms), unnest(list_append(forms, 0)) AS form FROM latest) t
                LEFT JOIN entities USING (project) LEFT JOIN forms ON forms.id = form"""
        )
        return Tasks(**columns)

    def _eligible(self, view: View, omitted: Omitted) -> str:
        at = to_micros(view.at)
        conditions = [current(view.at), f"NOT (archived AND archived_at <= {at})", visible(view.sight)]
        if omitted.memories:
            conditions.append(f"id NOT IN {strings(omitted.memories)}")
        if forms := self._forms_of(omitted.entities):
            conditions.append(f"(pinned OR id NOT IN (SELECT id FROM statements WHERE {among(forms)}))")
        return " AND ".join(conditions)

    def _forms_of(self, entities: Collection[int]) -> list[int]:
        return Entities(self._db, self._sealer).forms_of(entities)

    def kept_in(self, source: str, project: str | None) -> list[str]:
        """The memories that stand in this source's documents: the project's, and the general ones."""
        documents = self._db.column(
            "SELECT id FROM conversations WHERE source = ? AND (scope IS NULL OR scope = ?)", source, project
        )
        if not documents:
            return []
        return self._db.column(
            f"""SELECT DISTINCT memory FROM messages JOIN citations ON message = id
                JOIN members USING (statement) WHERE conversation {AMONG} AND withdrawn_at IS NULL""",
            documents,
        )

    def disputed(self, memories: Collection[str], view: View) -> set[str]:
        """Those of these current memories that another current one in sight disputes."""
        given = strings(memories)
        pairs = self._db.rows(
            f"SELECT earlier, later FROM disputes WHERE earlier IN {given} OR later IN {given}"
        )
        if not pairs:
            return set()
        ends = strings(end for pair in pairs for end in pair)
        rows = self._db.rows(f"SELECT id, project FROM memories WHERE id IN {ends} AND {current(view.at)}")
        standing = {key for key, project in rows if view.sight.allows(project, key)}
        return {end for pair in pairs if standing.issuperset(pair) for end in pair}.intersection(memories)

    def lasting(self, view: View, *, most: int) -> list[str]:
        """General current memories, and the project's, that are no tasks and will not lapse.

        The strongest `most` of each sort are given.
        """
        own = lies_in(view.project or "")
        return self._db.column(
            f"""SELECT id FROM memories
                WHERE {self._eligible(view, Omitted((), ()))}
                  AND id IN (SELECT id FROM statements WHERE scope IS NULL OR {own})
                  AND (pinned OR kind <> 'task' AND ending IS DISTINCT FROM 'lapsed')
                QUALIFY row_number() OVER (
                    PARTITION BY {own}, {_IS_PREFERENCE}
                    ORDER BY pinned DESC, signal + 0.1 * ln(mentions) DESC, last_said DESC, id) <= {most}"""
        )

    def depth_changes(self) -> list[dict[str, Any]]:
        """Where `depths` is out of date. A typed edge counts 1, and a `related` one its similarity."""
        rows = self._db.rows(
            f"""WITH ends AS (
                    SELECT unnest([start_id, end_id]) AS id, if(kind = 'related', weight, 1) AS worth
                    FROM ({EDGES})),
                wanted AS (SELECT id, sum(worth::DECIMAL(4, 2))::FLOAT AS links FROM ends GROUP BY id)
                SELECT id, wanted.links FROM wanted FULL JOIN depths USING (id)
                WHERE wanted.links IS DISTINCT FROM depths.links"""
        )
        return [{"id": key, "links": links} for key, links in rows]

    def change_depths(self, changes: Sequence[Mapping[str, Any]]) -> None:
        self._db.run_with(changes, "DELETE FROM depths WHERE id IN (SELECT id FROM batch)")
        self._db.insert(self.name, [change for change in changes if change["links"] is not None])

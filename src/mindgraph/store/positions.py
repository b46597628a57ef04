"""Positions in the brain, and the whole graph read as columns. No text is unsealed."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mindgraph.model.memories import EdgeKind, Ending, Kind
from mindgraph.store.database import AMONG
from mindgraph.store.edges import EDGES
from mindgraph.store.table import Table

KINDS = [kind.value for kind in Kind]
ENDINGS = ["", *(ending.value for ending in Ending)]
EDGE_KINDS = [kind.value for kind in EdgeKind]

_DRAWN = """drawn AS (SELECT id, kind, origin, coalesce(project, '') AS project, valid_from, valid_to, ending,
                             row_number() OVER (ORDER BY valid_from, id) - 1 AS place
                      FROM memories WHERE ending IS DISTINCT FROM 'forgotten')"""

# One row of lists comes out of DuckDB several times faster than a row for each memory.
_MEMORIES = f"""WITH {_DRAWN},
    joined AS (
        SELECT d.*, coalesce(c.source, d.origin) AS source, coalesce(s.conversation, d.id) AS chat,
               s.embedded AND s.linking <> 'new' AS understood, p.x, p.y, p.z, p.settled
        FROM drawn d LEFT JOIN statements s USING (id) LEFT JOIN conversations c ON c.id = s.conversation
        LEFT JOIN positions p ON p.id = d.id AND p.lobe = d.project),
    projects AS (SELECT project, row_number() OVER (ORDER BY project) - 1 AS code FROM joined GROUP BY 1),
    sources AS (SELECT source, row_number() OVER (ORDER BY source) - 1 AS code FROM joined GROUP BY 1)
    SELECT (SELECT list(project ORDER BY code) FROM projects),
           (SELECT list(source ORDER BY code) FROM sources),
           list(place), list(id), list(projects.code), list(sources.code),
           list(list_position($1, kind) - 1), list(list_position($2, coalesce(ending, '')) - 1),
           list(valid_from / 1e6), list(coalesce(valid_to / 1e6, 'inf')), list(hash(chat) >> 32),
           list(coalesce(understood, false)), list(coalesce(settled, false)),
           list(coalesce(x, 'nan')), list(coalesce(y, 'nan')), list(coalesce(z, 'nan'))
    FROM joined JOIN projects USING (project) JOIN sources USING (source)"""

# Each edge travels as one number: start, end, kind and weight.
_EDGES = f"""WITH {_DRAWN}
    SELECT list((a.place << 38) | (b.place << 13) | ((list_position($1, e.kind) - 1) << 10)
                | (least(greatest(weight, 0), 1) * 1023)::BIGINT)
    FROM ({EDGES}) e JOIN drawn a ON a.id = start_id JOIN drawn b ON b.id = end_id"""


@dataclass(frozen=True, slots=True)
class Graph:
    """A row per memory, the oldest first. Forgotten ones are left out."""

    ids: list[str]
    projects: list[str]  # '' for none
    sources: list[str]  # a chat's source, or else the memory's origin
    project: NDArray[np.intp]
    source: NDArray[np.intp]
    kind: NDArray[np.intp]
    ending: NDArray[np.intp]
    valid_from: NDArray[np.float64]  # seconds
    valid_to: NDArray[np.float64]
    chat: NDArray[np.uint32]
    understood: NDArray[np.bool_]
    settled: NDArray[np.bool_]
    positions: NDArray[np.float32]  # NaN if it has none in its present project
    edge_ends: NDArray[np.intp]
    edge_kind: NDArray[np.intp]
    edge_weight: NDArray[np.float32]


class Positions(Table):
    name = "positions"

    def graph(self) -> Graph:
        """Not for the writer's thread: it reads in a transaction of its own."""
        with self._db.transaction():
            (lists,) = self._db.rows(_MEMORIES, KINDS, ENDINGS)
            edges = np.sort(np.array(self._db.value(_EDGES, EDGE_KINDS) or [], np.int64))
        projects, sources, places, ids, *columns = (values or [] for values in lists)
        order = np.argsort(places)
        dtypes = [np.intp] * 4 + [np.float64] * 2 + [np.uint32, bool, bool] + [np.float32] * 3
        arrays: list[Any] = [
            np.array(values, dtype)[order] for values, dtype in zip(columns, dtypes, strict=True)
        ]
        project, source, kind, ending, valid_from, valid_to, chat, understood, settled, *xyz = arrays
        return Graph(
            ids=[ids[index] for index in order.tolist()],
            projects=projects,
            sources=sources,
            project=project,
            source=source,
            kind=kind,
            ending=ending,
            valid_from=valid_from,
            valid_to=valid_to,
            chat=chat,
            understood=understood,
            settled=settled,
            positions=np.stack(xyz, 1),
            edge_ends=np.stack([edges >> 38, (edges >> 13) & (2**25 - 1)], 1),
            edge_kind=(edges >> 10) & 7,
            edge_weight=((edges & 1023) / 1023).astype(np.float32),
        )

    def put(
        self,
        ids: Sequence[str],
        lobes: Sequence[str],
        positions: NDArray[np.floating[Any]],
        settled: NDArray[np.bool_],
    ) -> None:
        """Memories that were erased in the meantime get none."""
        x, y, z = np.ascontiguousarray(positions.T)
        self._db.run_with([{"id": ids}], "DELETE FROM positions WHERE id IN (SELECT unnest(id) FROM batch)")
        self._db.run_with(
            [{"id": ids, "lobe": lobes, "x": x, "y": y, "z": z, "settled": settled}],
            "INSERT INTO positions BY NAME FROM (SELECT unnest(COLUMNS(*)) FROM batch) "
            "SEMI JOIN memories USING (id)",
        )

    def drop(self, ids: Collection[str]) -> None:
        self._db.run(f"DELETE FROM positions WHERE id {AMONG}", ids)

    def drop_all(self) -> None:
        self._db.run("DELETE FROM positions")

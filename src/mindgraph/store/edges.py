"""The graph between memories: from pairs, replacements, disputes, dreams and links given on purpose."""

from collections.abc import Collection, Sequence

from mindgraph.model.memories import Edge, EdgeKind
from mindgraph.store.database import AMONG
from mindgraph.store.table import Table

RELATED_SIMILARITY = 0.3
WEAK_SIMILARITY = 0.4  # below this a dream may drop the edge

# One edge for each pair of memories: the one that says most. Edges point from the later to the earlier.
# What a dream dropped has no kind, and outranks a weak likeness.
_CHOSEN_EDGES = f"""
    WITH said AS (
        SELECT later AS a, earlier AS b, similarity AS weight,
               if(relation IN ('extends', 'supports'), relation, 'related') AS kind,
               if(relation IN ('extends', 'supports'), 3, if(similarity < {WEAK_SIMILARITY}, 8, 5)) AS rank
        FROM pairs WHERE similarity >= {RELATED_SIMILARITY} OR relation IN ('extends', 'supports')
        UNION ALL SELECT start_id, end_id, 1, kind, if(kind = 'related', 4, 1) FROM links
        UNION ALL SELECT target, other, 0.5, 'related', 6 FROM decisions WHERE action = 'link' AND NOT undone
        UNION ALL SELECT target, other, 0, '', 7 FROM decisions WHERE action = 'unlink' AND NOT undone),
    every AS (
        SELECT a.memory AS start_id, b.memory AS end_id, weight, kind, rank
        FROM said JOIN members a ON a.statement = said.a JOIN members b ON b.statement = said.b
        WHERE {{of_statements}}
        UNION ALL SELECT superseded_by, id, 1, 'supersedes', 0 FROM memories WHERE superseded_by IS NOT NULL
        UNION ALL SELECT later, earlier, confidence, 'contradicts', 2 FROM disputes)
    SELECT start_id, end_id, kind, weight FROM every WHERE start_id <> end_id AND {{of_memories}}
    QUALIFY row_number() OVER (
        PARTITION BY least(start_id, end_id), greatest(start_id, end_id)
        ORDER BY rank, weight DESC, kind, start_id) = 1 AND kind <> ''"""
EDGES = _CHOSEN_EDGES.format(of_statements="true", of_memories="true")


class Edges(Table):
    name = "links"

    def link(self, edges: Sequence[Edge]) -> None:
        self._db.run_with(
            [{"start_id": edge.start, "end_id": edge.end, "kind": edge.kind} for edge in edges],
            "INSERT INTO links BY NAME SELECT DISTINCT * FROM batch "
            "ANTI JOIN links USING (start_id, end_id, kind)",
        )

    def given(self, starts: Collection[str]) -> list[Edge]:
        """The links as they were given, between statements."""
        rows = self._db.rows(
            f"SELECT start_id, end_id, kind FROM links WHERE start_id {AMONG} ORDER BY ALL", starts
        )
        return [Edge(start, end, EdgeKind(kind)) for start, end, kind in rows]

    def all(self) -> list[Edge]:
        return self._select(f"{EDGES} ORDER BY start_id, end_id")

    def touching(self, memories: Collection[str]) -> list[Edge]:
        """The strongest first."""
        # Given as a list, the statements narrow the pairs before the joins. A subquery would not.
        statements = self._db.column(f"SELECT statement FROM members WHERE memory {AMONG}", memories)
        edges = _CHOSEN_EDGES.format(
            of_statements="said.a IN $1 OR said.b IN $1", of_memories="(start_id IN $2 OR end_id IN $2)"
        )
        return self._select(f"{edges} ORDER BY weight DESC, 1, 2", statements, memories)

    def _select(self, sql: str, *parameters: object) -> list[Edge]:
        rows = self._db.rows(sql, *parameters)
        return [Edge(start, end, EdgeKind(kind), weight) for start, end, kind, weight in rows]

    def nearest(self, memories: Collection[str]) -> dict[str, list[str]]:
        """Each memory's own typed and close neighbours: a cheap part of `touching`, for ranking."""
        # Any other condition in the WHERE would keep DuckDB from using the index.
        rows = self._db.rows(
            """SELECT later, earlier, similarity >= 0.5 OR relation IN ('extends', 'supports')
               FROM pairs WHERE later IN $1
               UNION ALL SELECT start_id, end_id, true FROM links WHERE start_id IN $1""",
            memories,
        )
        linked: dict[str, list[str]] = {}
        for a, b, is_close in rows:
            if is_close:
                linked.setdefault(a, []).append(b)
                linked.setdefault(b, []).append(a)
        return linked

"""One short embedding for each conversation, and how far grouping has got with it.

A stamp sums up what a result was made from. Work is due wherever the stored stamp is not the present one.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mindgraph.model.projects import Placement
from mindgraph.store.database import AMONG
from mindgraph.store.table import Table

OPENING_MESSAGES = 3

# Saved memories and instructions are about everything, so a document of those is never placed.
_TYPED = "role IN ('user', 'note')"


@dataclass(frozen=True, slots=True)
class Sketch:
    id: str
    vector: NDArray[np.int8]
    project: str | None
    is_certain: bool  # its source, its own words or the person put it where it is
    is_fresh: bool


class Sketches(Table):
    name = "sketches"

    def projects_stamp(self) -> object:
        """Changes when a project or alias is made or dropped, or a cluster confirmed."""
        return self._db.rows(
            "SELECT bit_xor(hash(id, inferred)), (SELECT count(*) FROM project_aliases) FROM projects"
        )

    def unsearched(self, names: str) -> dict[str, str]:
        """The present stamps of the conversations that are yet to be searched for these project names."""
        return dict(
            self._db.rows(
                f"""SELECT c.id, md5(concat(typed, md5(c.sealed), ?::VARCHAR)) AS stamp
                    FROM (SELECT conversation, bit_xor(hash(id)) AS typed FROM messages
                          WHERE {_TYPED} GROUP BY conversation)
                    JOIN conversations c ON c.id = conversation LEFT JOIN sketches s ON s.id = c.id
                    WHERE placement IS DISTINCT FROM 'stated' AND searched IS DISTINCT FROM stamp""",
                self._sealer.fingerprint(names),
            )
        )

    def unembedded(self, embedder: str) -> dict[str, str]:
        return dict(
            self._db.rows(
                f"""SELECT c.id, md5(concat(opening::VARCHAR, md5(c.sealed), ?::VARCHAR)) AS stamp
                    FROM (SELECT conversation, arg_min(id, position, {OPENING_MESSAGES}) AS opening
                          FROM messages WHERE {_TYPED} GROUP BY conversation)
                    JOIN conversations c ON c.id = conversation LEFT JOIN sketches s ON s.id = c.id
                    WHERE embedded IS DISTINCT FROM stamp ORDER BY c.id""",
                embedder,
            )
        )

    def typed_ids(self, conversations: Collection[str], most: int) -> list[str]:
        """The first messages that the person wrote in each, in order."""
        return self._db.column(
            f"""SELECT id FROM messages WHERE conversation {AMONG} AND {_TYPED}
                QUALIFY row_number() OVER (PARTITION BY conversation ORDER BY position) <= ?
                ORDER BY position""",
            conversations,
            most,
        )

    def mark_searched(self, stamps: Mapping[str, str]) -> None:
        self._db.run_with(
            [{"id": key, "searched": stamp} for key, stamp in stamps.items()],
            "INSERT INTO sketches BY NAME FROM batch ON CONFLICT DO UPDATE SET searched = excluded.searched",
        )

    def put_vectors(self, stamps: Mapping[str, str], vectors: Mapping[str, NDArray[np.int8]]) -> None:
        sealed = {key: self._sealer.seal(row.tobytes(), f"{self.name}/{key}") for key, row in vectors.items()}
        self._db.run_with(
            [{"id": key, "embedded": stamp, "sealed": sealed.get(key)} for key, stamp in stamps.items()],
            """INSERT INTO sketches BY NAME FROM batch ON CONFLICT
               DO UPDATE SET embedded = excluded.embedded, sealed = excluded.sealed, weighed = false""",
        )

    def mark_weighed(self, ids: Collection[str], weighed: bool) -> None:
        self._db.run(f"UPDATE sketches SET weighed = ? WHERE id {AMONG}", weighed, ids)

    def has_unplaced(self) -> bool:
        """Whether a conversation that the person wrote in has no project."""
        return bool(
            self._db.value(
                f"""SELECT count(*) FROM conversations
                    WHERE project IS NULL AND id IN (SELECT conversation FROM messages WHERE {_TYPED})"""
            )
        )

    def has_fresh(self) -> bool:
        return bool(self._db.value("SELECT count(*) FROM sketches WHERE NOT weighed AND sealed IS NOT NULL"))

    def orphans(self) -> list[str]:
        """Those whose conversation has lost all that the person wrote in it."""
        return self._db.column(
            f"SELECT id FROM sketches EXCEPT SELECT conversation FROM messages WHERE {_TYPED}"
        )

    def erase(self, ids: Collection[str]) -> None:
        self._db.run(f"DELETE FROM sketches WHERE id {AMONG}", ids)

    def all(self) -> list[Sketch]:
        rows = self._db.rows(
            """SELECT id, s.sealed, project, placement, weighed,
                      id IN (SELECT target FROM decisions WHERE action = 'move' AND NOT undone)
               FROM sketches s JOIN conversations USING (id) WHERE s.sealed IS NOT NULL ORDER BY id"""
        )
        return [
            Sketch(
                key,
                np.frombuffer(self._sealer.unseal(sealed, f"{self.name}/{key}"), np.int8),
                project,
                is_certain=moved or placement in (Placement.STATED, Placement.NAMED),
                is_fresh=not weighed,
            )
            for key, sealed, project, placement, weighed, moved in rows
        ]

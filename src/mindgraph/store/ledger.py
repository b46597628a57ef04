"""The ledger's entries, the pattern that each belongs to, and the messages yet to be searched for more."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime

import numpy as np
from numpy.typing import NDArray

from mindgraph.model.decisions import Action, Decision
from mindgraph.model.ledger import Entry, Result
from mindgraph.model.times import from_micros, to_micros
from mindgraph.store.database import AMONG, micros, moment
from mindgraph.store.decisions import Decisions
from mindgraph.store.table import Table

_UNSEARCHED = "role = 'user' AND NOT exempt AND NOT searched_for_corrections"


class Ledger(Table):
    name = "ledger"

    def add(self, entries: Sequence[Entry], import_id: str | None = None) -> None:
        absent = self.absent([entry.id for entry in entries])
        rows = {
            entry.id: {
                "id": entry.id,
                "said_at": to_micros(entry.at),
                "result": entry.result,
                "home": entry.project,
                "message": entry.message,
                "conversation": entry.conversation,
                "import_id": import_id,
                "sealed": self._seal(entry.id, [entry.lesson, entry.pattern]),
            }
            for entry in entries
            if entry.id in absent
        }
        self._db.insert(self.name, list(rows.values()))

    def get(self, key: str) -> Entry | None:
        return next(iter(self._select("l.id = ?", key)), None)

    def all(self) -> list[Entry]:
        return self._select("true")

    def among(self, ids: Collection[str]) -> list[Entry]:
        return self._select(f"l.id {AMONG}", ids)

    def of_pattern(self, pattern: str) -> list[Entry]:
        return self._select("pattern = ?", pattern)

    def recurring(self, times: int) -> list[Entry]:
        """The entries of every pattern that has so many."""
        return self._select("pattern IN (SELECT pattern FROM ledger GROUP BY 1 HAVING count(*) >= ?)", times)

    def typed_in(self, messages: Collection[str]) -> list[Entry]:
        return self._select(f"message {AMONG}", messages)

    def _select(self, condition: str, *parameters: object) -> list[Entry]:
        """The oldest first. What was forgotten has been so from the start."""
        rows = self._db.rows(
            f"""SELECT l.id, said_at, result, l.sealed, coalesce(p.merged_into, c.project), message,
                       conversation, pattern, coalesce(p.merged_into, c.scope),
                       if(l.id IN (SELECT target FROM decisions WHERE action = 'forget' AND NOT undone),
                          said_at, outdated_at)
                FROM ledger l LEFT JOIN projects p ON p.id = l.home
                LEFT JOIN conversations c ON c.id = l.conversation
                WHERE {condition} ORDER BY said_at, l.id""",
            *parameters,
        )
        found = []
        for key, at, result, sealed, project, message, conversation, group, scope, ended in rows:
            lesson, pattern = self._unseal(key, sealed)
            origin = (project, message, conversation)
            found.append(
                Entry(
                    key,
                    from_micros(at),
                    Result(result),
                    lesson,
                    pattern,
                    *origin,
                    group,
                    scope,
                    moment(ended),
                )
            )
        return found

    def rulings(self) -> list[Decision]:
        """The rewordings and retirements in force, the oldest first."""
        return Decisions(self._db, self._sealer).of_actions([Action.REWORD, Action.RETIRE])

    def readiness(self, embedder: str) -> tuple[bool, bool]:
        """Whether every entry has a pattern, and whether every one has a vector from this embedder."""
        ((grouped, embedded),) = self._db.rows(
            "SELECT count(pattern) = count(*), count() FILTER (embedder = ?) = count(*) FROM ledger", embedder
        )
        return grouped, embedded

    def vectors(self, embedder: str) -> dict[str, NDArray[np.int8]]:
        return {
            key: np.frombuffer(self._sealer.unseal(sealed, f"ledger_vectors/{key}"), np.int8)
            for key, sealed in self._db.rows("SELECT id, vector FROM ledger WHERE embedder = ?", embedder)
        }

    def put_vectors(self, embedder: str, vectors: Mapping[str, NDArray[np.int8]]) -> None:
        seal = self._sealer.seal
        self._db.run_with(
            [
                {"id": key, "embedder": embedder, "vector": seal(vector.tobytes(), f"ledger_vectors/{key}")}
                for key, vector in vectors.items()
            ],
            "UPDATE ledger SET embedder = batch.embedder, vector = batch.vector "
            "FROM batch WHERE ledger.id = batch.id",
        )

    def assign(self, patterns: Mapping[str, str]) -> None:
        self._db.run_with(
            [{"id": key, "pattern": pattern} for key, pattern in patterns.items()],
            "UPDATE ledger SET pattern = batch.pattern FROM batch WHERE ledger.id = batch.id",
        )

    def outdate(self, times: Mapping[str, datetime | None]) -> None:
        self._db.run_with(
            [{"id": key, "since": micros(at)} for key, at in times.items()],
            "UPDATE ledger SET outdated_at = batch.since FROM batch WHERE ledger.id = batch.id",
        )

    def messages(self) -> set[str]:
        """Those in which a correction was found."""
        return set(self._db.column("SELECT message FROM ledger WHERE message IS NOT NULL"))

    def erase_with(self, messages: Collection[str]) -> None:
        self._erase(self._db.column(f"SELECT id FROM ledger WHERE message {AMONG}", messages))

    def erase_import(self, import_id: str) -> None:
        self._erase(self._db.column("SELECT id FROM ledger WHERE import_id = ?", import_id))

    def _erase(self, ids: Collection[str]) -> None:
        """A retirement stays, since it holds no words and the same messages may be imported again."""
        if ids:
            self._db.run(
                "UPDATE ledger SET pattern = NULL WHERE pattern IN "
                f"(SELECT pattern FROM ledger WHERE id {AMONG})",
                ids,
            )
            self._db.run(f"DELETE FROM ledger WHERE id {AMONG}", ids)
            self._db.run(f"DELETE FROM decisions WHERE action = 'reword' AND target {AMONG}", ids)

    def unsearched(self, limit: int) -> list[str]:
        return self._db.column(f"SELECT id FROM messages WHERE {_UNSEARCHED} LIMIT ?", limit)

    def claim_searched(self, messages: Collection[str]) -> set[str]:
        """Mark those that still exist, and return them."""
        claimed = set(self._db.column(f"SELECT id FROM messages WHERE id {AMONG}", messages))
        self._db.run(f"UPDATE messages SET searched_for_corrections = true WHERE id {AMONG}", claimed)
        return claimed

"""The purges that there have been, and their marks."""

from collections.abc import Collection, Iterable
from datetime import datetime

from mindgraph.model.purges import MARK_LENGTH, Marked, Purge, mark
from mindgraph.model.times import from_micros, to_micros
from mindgraph.store.database import AMONG
from mindgraph.store.table import Table

_STORED_IDS = {
    Marked.CONVERSATION: "SELECT id FROM conversations UNION SELECT conversation FROM statements",
    Marked.MESSAGE: "SELECT id FROM messages UNION SELECT message FROM citations",
    Marked.STATEMENT: "SELECT id FROM statements",
    Marked.WORDING: "SELECT id FROM statements",
    Marked.LESSON: "SELECT id FROM handoffs UNION SELECT id FROM ledger",
    Marked.CUT: "SELECT id FROM conversations",
    Marked.TITLE: "SELECT id FROM conversations",
}


class Purges(Table):
    name = "purges"

    def add(self, purge: Purge, *, scrubbed: bool = False) -> None:
        self._db.run("INSERT INTO purges VALUES (?, ?, ?)", purge.id, to_micros(purge.at), scrubbed)
        self._add_marks(purge.id, purge.marks, portable=True)

    def add_phrases(self, purge: str, phrases: Iterable[str]) -> None:
        self._add_marks(purge, set(map(self._fingerprint, phrases)), portable=False)

    def _add_marks(self, purge: str, marks: Collection[str], *, portable: bool) -> None:
        self._db.insert("purge_marks", [{"mark": m, "purge": purge, "portable": portable} for m in marks])

    def all(self) -> list[Purge]:
        """The oldest first."""
        rows = self._db.rows(
            """SELECT id, purged_at, list(mark) FROM purges JOIN purge_marks ON purge = id
               WHERE portable GROUP BY id, purged_at ORDER BY purged_at, id"""
        )
        return [Purge(key, from_micros(at), frozenset(marks)) for key, at, marks in rows]

    def marked(self, kind: Marked, keys: Iterable[str | None]) -> dict[str, datetime]:
        """Those of the keys that bear such a mark, each with the time of the latest purge that set it."""
        return self._times({mark(kind, key): key for key in set(keys) if key})

    def purged_phrases(self, phrases: Iterable[str]) -> dict[str, datetime]:
        return self._times({self._fingerprint(phrase): phrase for phrase in set(phrases)})

    def _times(self, keys: dict[str, str]) -> dict[str, datetime]:
        if not keys:
            return {}
        rows = self._db.rows(
            "SELECT mark, max(purged_at) FROM purge_marks JOIN purges ON purge = id "
            f"WHERE mark {AMONG} GROUP BY mark",
            keys,
        )
        return {keys[found]: from_micros(at) for found, at in rows}

    def stored(self, kind: Marked, purge: Purge) -> set[str]:
        """The ids in this store on which the purge sets such a mark. It need not be stored itself."""
        return set(
            self._db.column(
                f"SELECT id FROM ({_STORED_IDS[kind]}) WHERE left(sha256(? || id), {MARK_LENGTH}) {AMONG}",
                f"{kind}/",
                purge.marks,
            )
        )

    def unscrubbed(self) -> list[str]:
        return self._db.column("SELECT id FROM purges WHERE NOT scrubbed")

    def note_scrubbed(self, ids: Collection[str]) -> None:
        self._db.run(f"UPDATE purges SET scrubbed = true WHERE id {AMONG}", ids)

    def _fingerprint(self, phrase: str) -> str:
        return self._sealer.fingerprint(f"purged/{phrase}")

"""DuckDB and its migrations: the only SQL.

Any thread may read. Only the engine's writer thread writes, inside `Store.transaction`.
"""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from mindgraph.store.conversations import Conversations
from mindgraph.store.database import Database
from mindgraph.store.decisions import Decisions
from mindgraph.store.edges import Edges
from mindgraph.store.erasure import Erasure
from mindgraph.store.imports import Bookmarks, Imports
from mindgraph.store.memories import Memories
from mindgraph.store.messages import Messages
from mindgraph.store.migrations import migrate
from mindgraph.store.pairs import Pairs
from mindgraph.store.projects import Projects
from mindgraph.store.settings import Settings
from mindgraph.store.statements import Statements
from mindgraph.store.table import Table
from mindgraph.store.vectors import MessageVectors, StatementVectors
from mindgraph.vault.sealing import Sealer

_T = TypeVar("_T", bound=Table)


@dataclass(frozen=True, slots=True)
class Backlog:
    """What the background work has still to do."""

    distilling: int
    embedding: int
    reconciling: int


class Store:
    def __init__(self, path: Path, sealer: Sealer) -> None:
        self._db = db = Database(path)
        self._sealer = sealer
        try:
            migrate(db)
        except BaseException:
            db.close()
            raise
        self.settings = self.table(Settings)
        self.imports = self.table(Imports)
        self.bookmarks = self.table(Bookmarks)
        self.projects = self.table(Projects)
        self.conversations = self.table(Conversations)
        self.messages = self.table(Messages)
        self.statements = self.table(Statements)
        self.message_vectors = self.table(MessageVectors)
        self.statement_vectors = self.table(StatementVectors)
        self.pairs = self.table(Pairs)
        self.decisions = self.table(Decisions)
        self.memories = self.table(Memories)
        self.edges = self.table(Edges)
        self.erasure = Erasure(db)

    def table(self, subject: type[_T]) -> _T:
        """Access to a subject. Those that one feature alone uses are opened by that feature."""
        return subject(self._db, self._sealer)

    def transaction(self) -> AbstractContextManager[None]:
        return self._db.transaction()

    def checkpoint_when_due(self) -> None:
        self._db.checkpoint_when_due()

    def copy_to(self, path: Path) -> None:
        self._db.copy_to(path)

    def rewrite(self) -> None:
        """On the writer's thread, between writes."""
        self._db.rewrite()

    def close(self) -> None:
        self._db.close()

    def starting_with(self, prefix: str, *, exactly: bool) -> list[tuple[str, str, str]]:
        """Each id that begins with `prefix`, with its record's type and id. A restatement's is its memory."""
        match = "{} = $1" if exactly else "starts_with({}, $1)"
        return self._db.rows(
            f"""SELECT statement, 'memory', memory FROM members WHERE {match.format("statement")}
                UNION ALL SELECT id, 'message', id FROM messages WHERE {match.format("id")}
                UNION ALL SELECT id, 'conversation', id FROM conversations WHERE {match.format("id")}
                UNION ALL SELECT id, 'handoff', id FROM handoffs WHERE {match.format("id")}
                UNION ALL SELECT id, 'entry', id FROM ledger WHERE {match.format("id")}
                UNION ALL SELECT DISTINCT pattern, 'directive', pattern FROM ledger
                          WHERE {match.format("pattern")}""",
            prefix,
        )

    def backlog(self) -> Backlog:
        (counts,) = self._db.rows(
            """SELECT m.undistilled, m.unembedded + s.unembedded, s.unlinked + p.unjudged
               FROM (SELECT count() FILTER (NOT distilled) AS undistilled,
                            count() FILTER (NOT embedded) AS unembedded FROM messages) m,
                    (SELECT count() FILTER (NOT embedded) AS unembedded,
                            count() FILTER (linking <> 'done') AS unlinked FROM statements) s,
                    (SELECT count(DISTINCT later) AS unjudged FROM pairs WHERE relation IS NULL) p"""
        )
        return Backlog(*counts)

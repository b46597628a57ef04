"""Conversations, without their messages."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from mindgraph.model.projects import Placement
from mindgraph.model.times import from_micros
from mindgraph.store.database import AMONG, micros, moment
from mindgraph.store.table import Table


@dataclass(frozen=True, slots=True)
class StoredConversation:
    id: str
    source: str
    title: str | None
    home: str | None = None  # the project that it was placed in, before any move or merge
    placement: Placement | None = None
    complete_at: datetime | None = None
    import_id: str | None = None
    project: str | None = None
    scope: str | None = None
    # How often each has changed. When two histories merge, the version with more changes stays.
    title_revision: int = 0
    place_revision: int = 0


@dataclass(frozen=True, slots=True)
class Extent:
    conversation: str
    messages: int
    first_at: datetime
    last_at: datetime


class Conversations(Table):
    name = "conversations"

    def put(self, conversations: Sequence[StoredConversation]) -> None:
        rows = [
            {
                "id": c.id,
                "source": c.source,
                "import_id": c.import_id,
                "home": c.home,
                "placement": c.placement,
                "complete_at": micros(c.complete_at),
                "sealed": self._seal(c.id, c.title),
                "project": c.project,
                "scope": c.scope,
                "title_revision": c.title_revision,
                "place_revision": c.place_revision,
            }
            for c in conversations
        ]
        self._db.insert(self.name, rows, replace=True)

    def get(self, ids: Collection[str]) -> dict[str, StoredConversation]:
        rows = self._db.rows(
            "SELECT id, source, sealed, home, placement, complete_at, import_id, project, scope, "
            f"title_revision, place_revision FROM conversations WHERE id {AMONG}",
            ids,
        )
        return {
            key: StoredConversation(
                key,
                source,
                self._unseal(key, sealed),
                home,
                placement and Placement(placement),
                moment(complete_at),
                *rest,
            )
            for key, source, sealed, home, placement, complete_at, *rest in rows
        }

    def ids(self, *, source: str | None = None) -> list[str]:
        return self._db.column(
            "SELECT id FROM conversations WHERE source = coalesce(?, source) ORDER BY id", source
        )

    def place(self, homes: Mapping[str, tuple[str | None, Placement | None]]) -> None:
        self._db.run_with(
            [{"id": key, "home": home, "placement": placement} for key, (home, placement) in homes.items()],
            "UPDATE conversations SET home = batch.home, placement = batch.placement, "
            "place_revision = place_revision + 1 "
            "FROM batch WHERE conversations.id = batch.id",
        )

    def extents(
        self,
        *,
        project: str | None = None,
        source: str | None = None,
        among: Collection[str] | None = None,
        limit: int | None = None,
        offset: int = 0,
    ) -> list[Extent]:
        """The most recent first."""
        rows = self._db.rows(
            """SELECT c.id, count(*), min(said_at), max(said_at) AS last_at
               FROM conversations c JOIN messages m ON m.conversation = c.id
               WHERE ($1::VARCHAR IS NULL OR c.project = $1) AND c.source = coalesce($2, c.source)
                 AND ($4::VARCHAR[] IS NULL OR list_contains($4, c.id))
               GROUP BY c.id ORDER BY last_at DESC, c.id LIMIT $3 OFFSET $5""",
            project,
            source,
            limit,
            among,
            offset,
        )
        return [Extent(key, count, from_micros(first), from_micros(last)) for key, count, first, last in rows]

    def by_source(self) -> list[tuple[str, int, int, datetime]]:
        """Each source with its conversations, messages and latest message's time."""
        rows = self._db.rows(
            """SELECT source, count(DISTINCT c.id), count(*) AS messages, max(said_at)
               FROM conversations c JOIN messages m ON m.conversation = c.id
               GROUP BY source ORDER BY messages DESC, source"""
        )
        return [(source, chats, messages, from_micros(last)) for source, chats, messages, last in rows]

    def by_project(self) -> dict[str | None, int]:
        return dict(self._db.rows("SELECT project, count(*) FROM conversations GROUP BY project"))

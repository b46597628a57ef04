"""Statements: what was said, when, and in which messages."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime

from mindgraph.model.memories import Kind, Origin, Standing, Statement
from mindgraph.model.times import from_micros, now, to_micros
from mindgraph.store.database import AMONG, micros, moment
from mindgraph.store.table import Table


class Statements(Table):
    name = "statements"

    def add(self, statements: Sequence[Statement], import_id: str | None = None) -> list[Statement]:
        """Store those that are new, and return them. They belong to their messages' import by default."""
        absent = self.absent([statement.id for statement in statements])
        added = list({s.id: s for s in reversed(statements) if s.id in absent}.values())
        stored_at = to_micros(now())
        self._db.run_with(
            [self._row(statement, import_id) | {"stored_at": stored_at} for statement in added],
            """INSERT INTO statements BY NAME
               SELECT b.* EXCLUDE (first_source) REPLACE (coalesce(b.import_id, m.import_id) AS import_id),
                      coalesce(b.home, c.project) AS project, coalesce(b.home, c.scope) AS scope
               FROM batch b LEFT JOIN conversations c ON c.id = b.conversation::VARCHAR
               LEFT JOIN messages m ON m.id = b.first_source::VARCHAR""",
        )
        self._db.insert("citations", [{"statement": s.id, "message": m} for s in added for m in s.sources])
        return added

    def _row(self, statement: Statement, import_id: str | None) -> dict[str, object]:
        speaker = statement.speaker
        return {
            "id": statement.id,
            "kind": statement.kind,
            "signal": statement.signal,
            "said_at": to_micros(statement.said_at),
            "origin": statement.origin,
            "home": statement.project,
            "conversation": statement.conversation,
            "import_id": import_id,
            "first_source": next(iter(statement.sources), None),
            "lapses_at": micros(statement.lapses_at),
            "lineage": statement.lineage,
            "voice": speaker and self._sealer.fingerprint(f"speaker/{speaker.casefold()}"),
            "sealed": self._seal(statement.id, [statement.text, speaker, statement.sources]),
        }

    def get(self, ids: Collection[str]) -> dict[str, Standing]:
        withdrawn = dict(
            self._db.rows(
                f"""SELECT statement, max(withdrawn_at) FROM citations JOIN messages ON id = message
                    WHERE statement {AMONG} GROUP BY statement HAVING count(withdrawn_at) = count(*)""",
                ids,
            )
        )
        found = {}
        for key, kind, signal, at, origin, home, lapses, lineage, chat, sealed, *placed in self._db.rows(
            "SELECT id, kind, signal, said_at, origin, home, lapses_at, lineage, conversation, sealed, "
            f"project, scope FROM statements WHERE id {AMONG}",
            ids,
        ):
            text, speaker, sources = self._unseal(key, sealed)
            statement = Statement(
                id=key,
                text=text,
                kind=Kind(kind),
                signal=signal,
                said_at=from_micros(at),
                origin=Origin(origin),
                project=home,
                sources=tuple(sources),
                lapses_at=moment(lapses),
                lineage=lineage,
                speaker=speaker,
                conversation=chat,
            )
            found[key] = Standing(statement, placed[0], placed[1], moment(withdrawn.get(key)))
        return found

    def from_import(self, ids: Collection[str], import_id: str | None) -> list[str]:
        return self._db.column(
            f"SELECT id FROM statements WHERE id {AMONG} AND import_id IS NOT DISTINCT FROM ?", ids, import_id
        )

    def citing(self, messages: Collection[str]) -> list[str]:
        if not messages:
            return []
        return self._db.column(f"SELECT DISTINCT statement FROM citations WHERE message {AMONG}", messages)

    def unclaimed(self, messages: Collection[str]) -> Mapping[str, bool]:
        """What was distilled from these messages, and whether nobody has decided anything about it."""
        return dict(
            self._db.rows(
                f"""WITH touched AS (
                        SELECT memory FROM members WHERE statement IN (
                            SELECT unnest([target, other]) FROM decisions
                            WHERE NOT undone AND action NOT IN ('unite', 'archive', 'link', 'unlink')
                            UNION SELECT unnest([start_id, end_id]) FROM links))
                    SELECT s.id, memory NOT IN (FROM touched)
                    FROM statements s JOIN citations c ON c.statement = s.id
                    JOIN members m ON m.statement = s.id
                    WHERE origin = 'distilled' AND message {AMONG}""",
                messages,
            )
        )

    def last_remembered(self) -> tuple[str, datetime] | None:
        """The latest statement stored on purpose here that is still a memory, and when it was stored."""
        rows = self._db.rows(
            """SELECT id, stored_at FROM statements s JOIN memories m USING (id)
               WHERE s.origin IN ('person', 'agent') AND import_id IS NULL
                 AND ending IS DISTINCT FROM 'forgotten'
               ORDER BY stored_at DESC LIMIT 1"""
        )
        return (rows[0][0], from_micros(rows[0][1])) if rows else None

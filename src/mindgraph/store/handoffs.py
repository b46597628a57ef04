"""Handoffs, each in the project that it has come to be in."""

from collections.abc import Collection, Sequence
from datetime import datetime

from mindgraph.model.handoffs import Handoff
from mindgraph.model.times import from_micros, to_micros
from mindgraph.store.database import AMONG, micros, moment
from mindgraph.store.table import Table


class Handoffs(Table):
    name = "handoffs"

    def put(self, handoffs: Sequence[Handoff], import_id: str | None = None) -> None:
        """Of two with one id, the later stays."""
        latest = {handoff.id: handoff for handoff in sorted(handoffs, key=lambda h: h.at)}
        self._db.run_with(
            [self._row(handoff) | {"import_id": import_id} for handoff in latest.values()],
            """INSERT OR REPLACE INTO handoffs BY NAME SELECT batch.* FROM batch
               ANTI JOIN handoffs h ON h.id = batch.id
               AND (h.written_at > batch.written_at
                    OR h.written_at = batch.written_at AND batch.import_id IS NOT NULL)""",
        )

    def _row(self, handoff: Handoff) -> dict[str, object]:
        lists = (handoff.key_decisions, handoff.open_questions, handoff.next_actions)
        return {
            "id": handoff.id,
            "written_at": to_micros(handoff.at),
            "home": handoff.project,
            "terminal": handoff.terminal,
            "started_at": micros(handoff.started_at),
            "automatic": handoff.automatic,
            "conversation": handoff.conversation,
            "replaces": handoff.replaces,
            "sealed": self._seal(handoff.id, [handoff.active_work, handoff.operator_state, *lists]),
        }

    def terminal_hash(self, key: str) -> str:
        return self._sealer.fingerprint(f"terminal/{key}")

    def first_written(self, terminal: str) -> datetime | None:
        return moment(self._db.value("SELECT min(started_at) FROM handoffs WHERE terminal = ?", terminal))

    def get(self, key: str) -> Handoff | None:
        return next(iter(self._select("h.id = ?", key)), None)

    def all(self) -> list[Handoff]:
        return self._select("true")

    def among(self, ids: Collection[str]) -> list[Handoff]:
        return self._select(f"h.id {AMONG}", ids)

    def between(self, start: datetime, end: datetime) -> list[Handoff]:
        return self._select("written_at BETWEEN ? AND ?", to_micros(start), to_micros(end))

    def erase_with(self, messages: Collection[str]) -> None:
        """Those built from these messages' conversations, since they may quote any of it."""
        self._db.run(
            "DELETE FROM handoffs WHERE conversation IN "
            f"(SELECT conversation FROM messages WHERE id {AMONG})",
            messages,
        )

    def erase_import(self, import_id: str) -> None:
        self._db.run("DELETE FROM handoffs WHERE import_id = ?", import_id)

    def _select(self, condition: str, *parameters: object) -> list[Handoff]:
        """The newest first."""
        rows = self._db.rows(
            f"""SELECT h.id, written_at, coalesce(c.project, p.merged_into), terminal, started_at, automatic,
                       conversation, replaces, closed_at, h.sealed
                FROM handoffs h LEFT JOIN projects p ON p.id = h.home
                LEFT JOIN conversations c ON c.id = h.conversation
                LEFT JOIN (SELECT target, max(decided_at) AS closed_at FROM decisions
                           WHERE action = 'forget' AND NOT undone GROUP BY target) ON target = h.id
                WHERE {condition} ORDER BY written_at DESC, h.id""",
            *parameters,
        )
        found = []
        for key, at, project, terminal, started, automatic, conversation, replaces, closed, sealed in rows:
            work, state, decisions, questions, actions = self._unseal(key, sealed)
            found.append(
                Handoff(
                    id=key,
                    at=from_micros(at),
                    active_work=work,
                    project=project,
                    key_decisions=tuple(decisions),
                    open_questions=tuple(questions),
                    next_actions=tuple(actions),
                    operator_state=state,
                    terminal=terminal,
                    started_at=moment(started),
                    automatic=automatic,
                    conversation=conversation,
                    replaces=replaces,
                    closed_at=moment(closed),
                )
            )
        return found

"""The forms of names that statements and typed messages hold, and the entity that each form names."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import astuple, dataclass
from datetime import datetime
from typing import Literal

from mindgraph.model.entities import EntityKind, Evidence, Form
from mindgraph.model.ids import topic_id
from mindgraph.model.sight import Sight
from mindgraph.model.times import from_micros, to_micros
from mindgraph.store.database import AMONG
from mindgraph.store.sighted import TYPED, View, among, current, entities_of_projects, numbers, texts, visible
from mindgraph.store.table import Table

Texts = Literal["statements", "messages"]

_WAITING: dict[Texts, str] = {"statements": "forms IS NULL", "messages": f"forms IS NULL AND {TYPED}"}


@dataclass(frozen=True, slots=True)
class Usage:
    """An entity as one reader may know it."""

    entity: int
    kind: EntityKind | None  # None for one that only a project's name establishes
    forms: list[int]
    first_at: datetime
    last_at: datetime


class Entities(Table):
    name = "forms"

    def number(self, key: str) -> int:
        """The id of the entity that has this key."""
        return self.number_of_topic(topic_id(key))

    def number_of_topic(self, topic: str) -> int:
        return self._number(f"entity/{topic}")

    def _number(self, text: str) -> int:
        return int(self._sealer.fingerprint(text), 16) >> 1

    def waiting(self, table: Texts, limit: int) -> list[str]:
        return self._db.column(f"SELECT id FROM {table} WHERE {_WAITING[table]} LIMIT ?", limit)

    def note(self, table: Texts, found: Mapping[str, Sequence[Form]]) -> None:
        """Keep each text's forms. A new form stands for its own key until `settle` says otherwise."""
        every = {form for forms in found.values() for form in forms}
        ids = {
            form: self._number(f"form/{form.text}/{form.key}/{form.kind}/{form.evidence}/{form.closes}")
            for form in every
        }
        self._db.run_with(
            [
                {"id": key, "entity": self.number(form.key), "closes": form.closes}
                | {"sealed": self._seal(str(key), astuple(form))}
                for form, key in ids.items()
            ],
            "INSERT INTO forms BY NAME FROM batch ANTI JOIN forms USING (id)",
        )
        self._db.run_with(
            [{"id": key, "forms": [ids[form] for form in forms]} for key, forms in found.items()],
            f"UPDATE {table} SET forms = batch.forms::BIGINT[] FROM batch "
            f"WHERE {table}.id = batch.id AND {table}.forms IS DISTINCT FROM batch.forms::BIGINT[]",
        )

    def reworded(self) -> dict[str, int]:
        """Each statement that was ever edited, with a stamp that an edit or its undoing changes."""
        return dict(
            self._db.rows(
                "SELECT target, bit_xor(hash(id, undone)) FROM decisions WHERE action = 'edit' GROUP BY 1"
            )
        )

    def census(self) -> list[tuple[int, int, EntityKind | None, int]]:
        """Every form with its entity and kind, and the number of conversations that use it."""
        rows = self._db.rows(
            """WITH used AS (
                   SELECT unnest(forms) AS id, hash(coalesce(conversation, id)) AS chat FROM statements
                   UNION SELECT unnest(forms), hash(conversation) FROM messages)
               SELECT id, entity, kind, count(chat) FROM forms LEFT JOIN used USING (id) GROUP BY ALL"""
        )
        return [(form, entity, kind and EntityKind(kind), count) for form, entity, kind, count in rows]

    def settle(self, meanings: Mapping[int, tuple[int, EntityKind | None]], unused: Collection[int]) -> None:
        self._db.run_with(
            [{"id": form, "entity": entity, "kind": kind} for form, (entity, kind) in meanings.items()],
            "UPDATE forms SET entity = batch.entity, kind = batch.kind FROM batch WHERE forms.id = batch.id",
        )
        self._db.run_with([{"id": form} for form in unused], "DELETE FROM forms WHERE id IN (FROM batch)")

    def forms(self, ids: Collection[int]) -> dict[int, Form]:
        found = {}
        for form, sealed in self._db.rows(f"SELECT id, sealed FROM forms WHERE id IN {numbers(ids)}"):
            text, key, kind, evidence, closes = self._unseal(str(form), sealed)
            found[form] = Form(text, key, kind and EntityKind(kind), Evidence(evidence), closes)
        return found

    def forms_of(self, entities: Collection[int]) -> list[int]:
        return (
            self._db.column(f"SELECT id FROM forms WHERE entity IN {numbers(entities)}") if entities else []
        )

    def people(self, entities: Collection[int]) -> set[int]:
        return set(
            self._db.column(
                f"SELECT entity FROM forms WHERE kind = 'person' AND entity IN {numbers(entities)}"
            )
        )

    def usage(self, at: datetime, sight: Sight, projects: Collection[int]) -> list[Usage]:
        """The established entities, and those of `projects`, in the texts that the reader may see."""
        rows = self._db.rows(
            f"""WITH {texts(sight, "ending = 'forgotten'", f"said_at <= {to_micros(at)}")},
                used AS (SELECT unnest(forms) AS id, said_at FROM texts)
                SELECT entity, any_value(kind), list(DISTINCT id), min(said_at), max(said_at)
                FROM used JOIN forms USING (id) WHERE kind IS NOT NULL OR entity IN {numbers(projects)}
                GROUP BY entity"""
        )
        return [
            Usage(entity, kind and EntityKind(kind), forms, from_micros(first), from_micros(last))
            for entity, kind, forms, first, last in rows
        ]

    def memory_counts(self, view: View, projects: Mapping[str, int]) -> dict[int, int]:
        """The current memories that name each entity, or lie in the project that it is."""
        return dict(
            self._db.rows(
                f"""WITH {entities_of_projects(projects)},
                    seen AS (SELECT id, project FROM memories
                             WHERE {current(view.at)} AND {visible(view.sight)} AND {view.within}),
                    used AS (SELECT id AS memory, unnest(forms) AS id
                             FROM statements SEMI JOIN seen USING (id))
                    SELECT entity, count(*) FROM (
                        SELECT hash(memory), entity FROM used JOIN forms USING (id)
                        UNION SELECT hash(id), project_entity FROM seen JOIN entities USING (project))
                    GROUP BY entity"""
            )
        )

    def memories_about(self, entity: int, project: str | None, at: datetime, sight: Sight) -> list[str]:
        """Ended ones too, the oldest first."""
        forms = self.forms_of([entity])
        return self._db.column(
            f"""SELECT id FROM memories
                WHERE (project = ? OR id IN (SELECT id FROM statements WHERE {among(forms)}))
                  AND valid_from <= ? AND ending IS DISTINCT FROM 'forgotten' AND {visible(sight)}
                ORDER BY valid_from, id""",
            project,
            to_micros(at),
        )

    def named_in(self, memories: Collection[str]) -> list[tuple[str, int, EntityKind, int]]:
        """(memory, entity, kind, form) for the established entities."""
        rows = self._db.rows(
            f"""SELECT memory, entity, kind, id
                FROM (SELECT id AS memory, unnest(forms) AS id FROM statements WHERE id {AMONG})
                JOIN forms USING (id) WHERE kind IS NOT NULL ORDER BY ALL""",
            memories,
        )
        return [(memory, entity, EntityKind(kind), form) for memory, entity, kind, form in rows]

    def sharing(self, memories: Collection[str]) -> list[tuple[str, str]]:
        """Each memory with those that name a rare entity that it names, the rarest and latest first."""
        # Two look-ups by index take half as long as planning their join.
        named = self._db.rows("SELECT memory, entity, sharers FROM rare_mentions WHERE memory IN ?", memories)
        if not named:
            return []
        others = self._db.rows(
            "SELECT memory, entity, said_at FROM rare_mentions WHERE entity IN ?", {row[1] for row in named}
        )
        ranked = sorted(
            (sharers, -said_at, other, own)
            for own, entity, sharers in named
            for other, shared, said_at in others
            if shared == entity and other != own
        )
        return list(dict.fromkeys((own, other) for _, _, other, own in ranked))

    def rare_mention_changes(self, most: int) -> tuple[list[dict[str, object]], list[dict[str, object]]]:
        """What `rare_mentions` lacks, and what it has too much, for entities in at most `most` memories."""
        columns = ("entity", "memory", "said_at", "sharers")
        rows = self._db.rows(
            """WITH named AS (
                   SELECT DISTINCT entity, memory, said_at FROM (
                       SELECT id AS memory, said_at, unnest(forms) AS id
                       FROM statements SEMI JOIN memories USING (id))
                   JOIN forms USING (id) WHERE kind IS NOT NULL),
               rare AS (SELECT entity, count(*) sharers FROM named GROUP BY 1 HAVING sharers BETWEEN 2 AND ?),
               wanted AS (SELECT entity, memory, said_at, sharers FROM named JOIN rare USING (entity))
               SELECT true, * FROM (FROM wanted EXCEPT FROM rare_mentions)
               UNION ALL SELECT false, * FROM (FROM rare_mentions EXCEPT FROM wanted)""",
            most,
        )
        return (
            [dict(zip(columns, row, strict=True)) for is_new, *row in rows if is_new],
            [dict(zip(columns, row, strict=True)) for is_new, *row in rows if not is_new],
        )

    def change_rare_mentions(
        self, new: Sequence[Mapping[str, object]], gone: Sequence[Mapping[str, object]]
    ) -> None:
        self._db.run_with(
            gone,
            "DELETE FROM rare_mentions r USING batch b WHERE r.entity = b.entity AND r.memory = b.memory",
        )
        self._db.insert("rare_mentions", new)

"""The log of what agents were given. It keeps ids and no text, so that erasing leaves nothing here."""

from dataclasses import dataclass
from datetime import datetime

from mindgraph.model.times import from_micros, to_micros
from mindgraph.store.table import Table


@dataclass(frozen=True, slots=True)
class Delivery:
    id: str
    at: datetime
    tokens: int
    agent: str
    folder: str | None
    through: str  # a tool or a hook event
    records: list[str]


class Deliveries(Table):
    name = "deliveries"

    def add(self, deliveries: list[Delivery]) -> None:
        rows = [
            {"id": d.id, "given_at": to_micros(d.at), "tokens": d.tokens}
            | {"sealed": self._seal(d.id, [d.agent, d.folder, d.through, d.records])}
            for d in {delivery.id: delivery for delivery in deliveries}.values()
        ]
        self._db.insert(self.name, rows, replace=True)

    def since(self, start: datetime) -> list[Delivery]:
        """The latest first."""
        rows = self._db.rows(
            "SELECT id, given_at, tokens, sealed FROM deliveries WHERE given_at >= ? ORDER BY given_at DESC",
            to_micros(start),
        )
        return [
            Delivery(key, from_micros(at), tokens, *self._unseal(key, sealed))
            for key, at, tokens, sealed in rows
        ]

    def drop_before(self, start: datetime) -> None:
        self._db.run("DELETE FROM deliveries WHERE given_at < ?", to_micros(start))

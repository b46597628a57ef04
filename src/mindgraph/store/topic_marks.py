"""The topics that the person has pinned or muted. A topic is a project's id or an entity's portable hash."""

from collections.abc import Sequence
from dataclasses import dataclass

from mindgraph.model.entities import Mark
from mindgraph.store.table import Table


@dataclass(frozen=True, slots=True)
class TopicMark:
    topic: str
    mark: Mark | None  # None once lifted, so that the lifting reaches other machines
    revision: int

    @property
    def precedence(self) -> tuple[int, str, str]:
        return self.revision, self.mark or "", self.topic


class TopicMarks(Table):
    name = "topic_marks"

    def all(self) -> list[TopicMark]:
        """The latest last."""
        marks = [
            TopicMark(self._unseal(key, sealed), mark and Mark(mark), revision)
            for key, mark, revision, sealed in self._db.kept_rows(
                "SELECT id, mark, revision, sealed FROM topic_marks"
            )
        ]
        return sorted(marks, key=lambda mark: mark.precedence)

    def set(self, topic: str, mark: Mark | None) -> None:
        latest = self._db.value("SELECT coalesce(max(revision), 0) FROM topic_marks")
        self.merge([TopicMark(topic, mark, latest + 1)])

    def merge(self, marks: Sequence[TopicMark]) -> None:
        known = self.all()
        latest = {mark.topic: mark for mark in sorted([*known, *marks], key=lambda mark: mark.precedence)}
        rows = [
            {"id": (key := self.key(mark.topic)), "mark": mark.mark, "revision": mark.revision}
            | {"sealed": self._seal(key, mark.topic)}
            for mark in latest.values()
            if mark not in known
        ]
        self._db.insert(self.name, rows, replace=True)

    def key(self, topic: str) -> str:
        return self._sealer.fingerprint(f"topic/{topic}")

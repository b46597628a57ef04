"""What one caller may see."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Sight:
    """By default everything, which is what the person gets."""

    hidden_projects: frozenset[str] = frozenset()
    hidden_ids: frozenset[str] = frozenset()  # of memories, messages and conversations

    def allows(self, project: str | None, *ids: str | None) -> bool:
        return project not in self.hidden_projects and self.hidden_ids.isdisjoint(ids)

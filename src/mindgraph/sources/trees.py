"""Finds the branch that the person last saw, in a chat with edits and retries."""

from collections.abc import Mapping
from datetime import datetime


def visible_branch(
    parents: Mapping[str, str], times: Mapping[str, datetime | None], current: str
) -> list[str]:
    """Node ids from the root to `current`, or else to the newest leaf. `parents` is in the file's order."""
    if not any(parent in parents for parent in parents.values()):
        return list(parents)
    if current not in parents:
        current = _newest_leaf(parents, times)
    branch: dict[str, None] = {}
    while current in parents and current not in branch:
        branch[current] = None
        current = parents[current]
    return list(reversed(branch))


def _newest_leaf(parents: Mapping[str, str], times: Mapping[str, datetime | None]) -> str:
    known: dict[str, float] = {}

    def time_of(node: str) -> float:
        """Its own time, or that of the nearest ancestor with one."""
        climbed = []
        while node in parents and node not in known:
            moment = times.get(node)
            known[node] = moment.timestamp() if moment else 0
            if not moment:
                climbed.append(node)
                node = parents[node]
        known.update(dict.fromkeys(climbed, known.get(node, 0)))
        return known.get(node, 0)

    inner = set(parents.values())
    leaves = [node for node in parents if node not in inner] or list(parents)
    return max(reversed(leaves), key=time_of)

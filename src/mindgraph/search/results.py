"""Chooses the few matches worth returning."""

from mindgraph.search.queries import Hit
from mindgraph.search.question import Question
from mindgraph.search.ranking import Match


def choose(matches: list[Match], question: Question, limit: int) -> list[Hit]:
    """`matches` come best first."""
    if not any(match.cosine > 0.2 or match.coverage > 0.3 for match in matches[:10]):
        return []
    return _distinct([match for match in matches if match.cosine > 0.1 or match.coverage > 0], limit)


def _distinct(matches: list[Match], limit: int) -> list[Hit]:
    """A memory takes the place of a message that it came from."""
    citing: dict[str, Match] = {}
    for match in matches:
        for message in match.shelf.cites[match.row]:
            citing.setdefault(message, match)
    hits: dict[tuple[str, str], Hit] = {}
    for match in matches:
        shown = citing.get(match.id, match) if match.shelf.type == "message" else match
        shelf = shown.shelf
        span = (int(shelf.start.values[shown.passage]), int(shelf.end.values[shown.passage]))
        hits.setdefault((shelf.type, shown.id), Hit(shown.id, shelf.type, match.score, span))
    return list(hits.values())[:limit]

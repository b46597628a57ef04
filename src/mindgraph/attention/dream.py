"""What a dream would change. Each part is planned on the last one's outcome, so a second finds nothing."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from datetime import datetime

from mindgraph.attention.dream_duplicates import find_duplicates
from mindgraph.attention.dream_edges import Graph
from mindgraph.language.judge import Judge
from mindgraph.model.decisions import Action
from mindgraph.model.memories import Kind, Origin
from mindgraph.model.times import DAY_MICROS
from mindgraph.store import Store
from mindgraph.store.dreams import Dreams, Outline

_RECENT_DAYS = 90
_SLIGHT_SIGNAL, _SLIGHT_DAYS = 0.6, 180
_DETAIL_SIGNAL, _DETAIL_DAYS = 0.7, 365  # within a project only: what is true of the person lasts
_IN_PASSING = (Origin.DISTILLED, Origin.IMPORTED)
_PERISHABLE = (Kind.FACT, Kind.INSIGHT)


@dataclass(frozen=True, slots=True)
class Proposal:
    action: Action
    target: str
    other: str | None = None


def plan_dream(store: Store, at: datetime, judge: Judge | None, private: Collection[str]) -> list[Proposal]:
    """Reads only. `private` memories are never united, which would change who sees their sources."""
    memories = {memory.id: memory for memory in store.table(Dreams).outlines(at)}
    united = find_duplicates(store, {key: m for key, m in memories.items() if key not in private}, judge)
    graph = Graph(_after_uniting(memories, united), store.edges.all(), united)
    return [
        *(Proposal(Action.UNITE, kept, gone) for gone, kept in united.items()),
        *(Proposal(Action.LINK, a, b) for a, b in graph.add_missing(store)),
        *(Proposal(Action.UNLINK, a, b) for a, b in graph.needless()),
        *(Proposal(Action.ARCHIVE, key) for key in _dead_weight(graph)),
    ]


def _after_uniting(memories: Mapping[str, Outline], united: Mapping[str, str]) -> dict[str, Outline]:
    left = dict(memories)
    for key, into in united.items():
        gone, kept = left.pop(key), left[into]
        left[into] = replace(
            kept,
            last_said=max(kept.last_said, gone.last_said),
            mentions=kept.mentions + gone.mentions,
            spared=kept.spared or gone.spared,
        )
    return left


def _dead_weight(graph: Graph) -> list[str]:
    """Slight things, said once and long ago, that nothing recent is tied to."""
    memories = graph.memories
    latest = max((memory.last_said for memory in memories.values()), default=0)  # time away ages nothing
    days = {key: (latest - memory.last_said) / DAY_MICROS for key, memory in memories.items()}
    return [
        key
        for key, memory in memories.items()
        if _has_faded(memory, days[key])
        and not (memory.archived or memory.curated or memory.disputed or memory.spared or memory.will_end)
        and key not in graph.built_on
        and all(days[other] > _RECENT_DAYS for other in graph.firm[key])
    ]


def _has_faded(memory: Outline, days: float) -> bool:
    if memory.kind not in _PERISHABLE or memory.origin not in _IN_PASSING or memory.mentions > 1:
        return False
    if memory.signal < _SLIGHT_SIGNAL:
        return days > _SLIGHT_DAYS
    return memory.project is not None and memory.signal < _DETAIL_SIGNAL and days > _DETAIL_DAYS

"""Answering a question from memories and messages."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Literal

from mindgraph.attention.entities import linked_by_entity
from mindgraph.distill.projects import find_project, find_workspace
from mindgraph.distill.workspaces import identify
from mindgraph.engine.arguments import Limit, Name, Text, Time, Until, existing_project
from mindgraph.engine.caller import Caller
from mindgraph.engine.engine import Engine
from mindgraph.engine.held_memories import HeldMemories
from mindgraph.engine.operations import operation
from mindgraph.engine.records import Json, Records
from mindgraph.engine.screening import screened
from mindgraph.engine.visibility import sight_of
from mindgraph.model.memories import Ending, Kind
from mindgraph.model.times import now
from mindgraph.search.queries import Context, Hit, Query
from mindgraph.store import Store

_SECONDS_FOR_CAPTURES = 2
_SPARE_HITS = 5  # to stand in for outdated messages


@operation
def recall(
    engine: Engine,
    caller: Caller,
    *,
    query: Text,
    project: Name = "",
    as_of: Until | None = None,
    limit: Limit = 10,
    scope: Literal["all", "memories", "messages"] = "all",
    only_project: Name = "",
    no_project: bool = False,
    kind: Kind | None = None,
    source: Name = "",
    since: Time | None = None,
    until: Until | None = None,
    rerank: bool = True,
) -> Json:
    """The best first. `project` is a boost and `only_project` a filter, as is `no_project`."""
    engine.hooks.catch_up(engine.background, _SECONDS_FOR_CAPTURES)
    store, at, sight = engine.store, as_of or now(), sight_of(engine.store, caller)
    asked = Query(
        query,
        at,
        limit if scope == "memories" else limit + _SPARE_HITS,
        scope,
        boost_project=_boosted(store, caller, project),
        only_project=existing_project(store, only_project) if only_project else None,
        no_project=no_project,
        kind=kind,
        source=source or None,
        since=since,
        until=until,
        hidden_projects=sight.hidden_projects,
        hidden_ids=sight.hidden_ids,
        rerank=rerank,
    )
    hits, warnings = search(engine, asked)
    records = Records(store)
    found = {
        "memory": _memories(engine, records, [hit.id for hit in hits if hit.type == "memory"], at),
        "message": _messages(engine, records, [hit.id for hit in hits if hit.type == "message"], at, scope),
    }
    results = [
        record | {"score": round(hit.score, 4)} | ({"passage": hit.passage} if hit.type == "message" else {})
        for hit in hits
        if (record := found[hit.type].get(hit.id))
    ]
    results = screened(store, sight, {"results": _newer_claims_first(results)})["results"][:limit]
    if caller.is_agent:
        engine.events.publish("recalled", ids=[r["id"] for r in results if r["type"] == "memory"])
    return {"results": results} | ({"warnings": warnings} if warnings else {})


def search(engine: Engine, query: Query) -> tuple[list[Hit], list[str]]:
    """The hits, and what the person should know about their limits."""
    store, models = engine.store, engine.models

    def texts(entry_type: str, ids: Sequence[str]) -> Mapping[str, str]:
        if entry_type == "memory":
            return {key: memory.text for key, memory in engine.indexer.memories.get(ids).items()}
        return {key: stored.message.text for key, stored in store.messages.get(ids).items()}

    def linked(ids: Sequence[str]) -> Mapping[str, Sequence[str]]:
        near, sharing = store.edges.nearest(ids), linked_by_entity(store, ids)
        return {key: near.get(key, []) + sharing.get(key, []) for key in ids}

    embedder = models.embedder.get()
    context = Context(embedder, models.reranker.get() if embedder and query.rerank else None, texts, linked)
    with engine.background.giving_way():
        hits, is_whole = engine.indexer.search(query, context)
    warnings = [] if embedder else [f"searched by keyword only: {models.embedder.problem}"]
    if not is_whole:
        warnings.append("MindGraph has just started, and older messages are still being loaded")
    return hits, warnings


def _boosted(store: Store, caller: Caller, project: str) -> str | None:
    if project:
        return find_project(store, project)
    workspace = identify(caller.folder) if caller.folder else None
    return find_workspace(store, workspace) if workspace else None


def _newer_claims_first(results: list[Json]) -> list[Json]:
    """Where both sides of a doubt answer the question, the later is the likelier to be true."""
    ordered = list(results)
    for record in results:
        place = ordered.index(record)
        for before, other in enumerate(ordered[:place]):
            if other["id"] in record.get("disputed_with", ()) and other["valid_from"] < record["valid_from"]:
                record["score"] = other["score"]
                ordered.insert(before, ordered.pop(place))
                break
    return ordered


def _memories(engine: Engine, records: Records, ids: list[str], at: datetime) -> dict[str, Json]:
    held = engine.indexer.memories
    found = {
        record["id"]: record for record in records.memories([*held.get(ids).values()], held.said_in(ids))
    }
    for dispute in engine.store.memories.disputes(at, ids) if ids else ():
        for one, other in ((dispute.earlier, dispute.later), (dispute.later, dispute.earlier)):
            if one in found:
                found[one].setdefault("disputed_with", []).append(other)
                found[one]["disputed"] = True
    return found


def _messages(engine: Engine, records: Records, ids: list[str], at: datetime, scope: str) -> dict[str, Json]:
    """A message that stated an ended memory is left out, or marked when messages alone were asked for."""
    if not ids:
        return {}
    store, doubtful = engine.store, list(filter(engine.indexer.may_be_stale, ids))
    found = {record["id"]: record for record in records.messages(list(store.messages.get(ids).values()))}
    for stale in store.memories.staleness(doubtful, at) if doubtful else ():
        if stale.ending is Ending.FORGOTTEN or (scope == "all" and not stale.is_reply):
            found.pop(stale.message, None)
        elif record := found.get(stale.message):
            record["outdated"] = True
            if successor := _successor(engine.indexer.memories, stale.superseded_by, at):
                record.setdefault("replaced_by", []).append(successor)
    return found


def _successor(memories: HeldMemories, key: str | None, at: datetime) -> Json | None:
    """The memory at the end of a chain of replacements, if that one is true."""
    seen = set()
    while key and key not in seen and (memory := memories.get([key]).get(key)):
        if memory.is_current(at) and memory.ending is not Ending.FORGOTTEN:
            return {"id": memory.id, "text": memory.text}
        seen.add(key)
        key = memory.superseded_by
    return None

"""Listing and finding conversations."""

from typing import Annotated

from pydantic import Field

from mindgraph.engine.arguments import Limit, Name, Text, existing_project
from mindgraph.engine.caller import Caller
from mindgraph.engine.engine import Engine
from mindgraph.engine.operations import operation
from mindgraph.engine.operations.recalling import search
from mindgraph.engine.records import Json, Records
from mindgraph.model.times import format_time, now
from mindgraph.search.queries import Query

_MESSAGES_PER_CONVERSATION = 4


@operation
def conversations(
    engine: Engine,
    caller: Caller,
    *,
    query: Text | None = None,
    project: Name = "",
    source: Name = "",
    limit: Limit = 20,
    offset: Annotated[int, Field(ge=0, le=10**9)] = 0,
) -> Json:
    """The conversations that best match `query`, each with its best message, or else the latest.

    `offset` passes over so many of the latest.
    """
    store, records = engine.store, Records(engine.store)
    only = existing_project(store, project) if project else None
    best: dict[str, Json] = {}
    if query is None:
        extents = store.conversations.extents(project=only, source=source or None, limit=limit, offset=offset)
    else:
        wanted = limit * _MESSAGES_PER_CONVERSATION
        hits, _ = search(
            engine, Query(query, now(), wanted, "messages", only_project=only, source=source or None)
        )
        messages = store.messages.get([hit.id for hit in hits])
        for hit in hits:
            if stored := messages.get(hit.id):
                match = {"id": hit.id, "text": stored.message.text[slice(*hit.passage)]}
                best.setdefault(stored.message.conversation, {"score": round(hit.score, 4), "match": match})
        order = list(best)[:limit]
        extents = sorted(store.conversations.extents(among=order), key=lambda e: order.index(e.conversation))
    found = store.conversations.get([extent.conversation for extent in extents])
    return {
        "conversations": [
            records.conversation(found[extent.conversation])
            | {
                "messages": extent.messages,
                "first_at": format_time(extent.first_at),
                "last_at": format_time(extent.last_at),
            }
            | best.get(extent.conversation, {})
            for extent in extents
            if extent.conversation in found
        ]
    }

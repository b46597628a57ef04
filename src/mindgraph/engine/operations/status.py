"""Counts and health."""

import os
from dataclasses import asdict
from typing import Annotated

from pydantic import Field

from mindgraph import __version__
from mindgraph.engine.agents.health import agent_warnings
from mindgraph.engine.caller import Caller
from mindgraph.engine.engine import Engine
from mindgraph.engine.operations import operation
from mindgraph.engine.records import Json
from mindgraph.model.times import format_time, now
from mindgraph.vault.profiles import describe_key


@operation
def status(engine: Engine, caller: Caller) -> Json:
    store, at = engine.store, now()
    current = store.memories.current_by_project(at)
    return {
        "version": __version__,
        "profile": engine.profile.name,
        "folder": str(engine.profile.folder),
        "pid": os.getpid(),
        **describe_key(engine.profile),
        "embedder": engine.models.embedder_name,
        "conversations": store.conversations.count(),
        "messages": store.messages.count(),
        "memories": store.memories.count(),
        "current_memories": sum(current.values()),
        "projects": len((current.keys() | store.conversations.by_project().keys()) - {None}),
        "to_review": len(store.memories.disputes(at)),
        "sources": [
            {"source": source, "conversations": chats, "messages": messages, "last_at": format_time(last)}
            for source, chats, messages, last in store.conversations.by_source()
        ],
        "pending": asdict(store.backlog()),
        "imports": [engine.importing.report(job) for job in engine.importing.unfinished()],
        "watching": engine.watching.describe(),
        "browser_warnings": engine.browsers.warnings(),
        "warnings": engine.problems() + engine.syncing.problems() + agent_warnings(store),
    }


@operation
def catch_up(engine: Engine, caller: Caller, *, wait: Annotated[float, Field(ge=0, le=5)] = 1) -> Json:
    """Wait a little for the background work, and say whether it has done all that it can."""
    finished = (
        engine.background.has_finished(engine.background.wake(), wait) and not engine.importing.is_reading
    )
    return {"finished": finished, "pending": asdict(engine.store.backlog()), "warnings": engine.problems()}

"""Hook events, and the log of what agents were given."""

from collections import Counter
from datetime import timedelta

from mindgraph.client.hook_events import ANSWERED, CAPTURED
from mindgraph.engine.agents.hook_context import context_for
from mindgraph.engine.agents.hook_event import HookEvent
from mindgraph.engine.arguments import Limit, Name, Time
from mindgraph.engine.caller import Caller
from mindgraph.engine.engine import Engine
from mindgraph.engine.operations import operation
from mindgraph.engine.records import Json
from mindgraph.model.times import format_time
from mindgraph.store import Store
from mindgraph.store.deliveries import Deliveries
from mindgraph.store.handoffs import Handoffs
from mindgraph.store.ledger import Ledger

_USUAL_SPAN = timedelta(days=7)


@operation
def hook(engine: Engine, caller: Caller, *, event: HookEvent) -> Json:
    """`context` is what the model is to be told. The hook speaks for an agent in the event's folder."""
    if event.hook_event_name in ANSWERED:
        return {"context": context_for(engine, event.caller(caller.request_id), event)}
    if event.hook_event_name in CAPTURED:
        engine.hooks.receive(caller.request_id, event)
    return {"context": ""}


@operation
def agent_log(
    engine: Engine, caller: Caller, *, since: Time | None = None, agent: Name = "", limit: Limit = 20
) -> Json:
    """The latest deliveries, and each agent's totals over all of them. By default, of the last week."""
    engine.hooks.log.flush()
    start = since or caller.at - _USUAL_SPAN
    found = [d for d in engine.store.table(Deliveries).since(start) if agent.casefold() in d.agent.casefold()]
    calls, tokens = Counter(d.agent for d in found), Counter[str]()
    for delivery in found:
        tokens[delivery.agent] += delivery.tokens
    texts = _texts(engine.store, {key for delivery in found[:limit] for key in delivery.records})
    return {
        "since": format_time(start),
        "entries": [
            {"at": format_time(d.at), "agent": d.agent, "folder": d.folder, "through": d.through}
            | {"tokens": d.tokens, "given": [{"id": key, "text": texts.get(key)} for key in d.records]}
            for d in found[:limit]
        ],
        "agents": [{"agent": name, "calls": calls[name], "tokens": n} for name, n in tokens.most_common()],
    }


def _texts(store: Store, ids: set[str]) -> dict[str, str]:
    """As they read now. What has been erased since has none."""
    texts = {key: memory.text for key, memory in store.memories.get(ids).items()}
    texts |= {key: stored.message.text for key, stored in store.messages.get(ids).items()}
    texts |= {key: chat.title or "Untitled" for key, chat in store.conversations.get(ids).items()}
    texts |= {h.id: h.active_work for key in ids - texts.keys() if (h := store.table(Handoffs).get(key))}
    for key in ids - texts.keys():
        ledger = store.table(Ledger)
        if entry := ledger.get(key) or next(iter(ledger.of_pattern(key)), None):
            texts[key] = entry.lesson
    return texts

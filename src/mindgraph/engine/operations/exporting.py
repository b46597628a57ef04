"""Everything, as the records that `import` reads."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict

from mindgraph.attention.directives import all_directives
from mindgraph.engine.archive import PORTABLE_ACTIONS
from mindgraph.engine.caller import Caller
from mindgraph.engine.engine import Engine
from mindgraph.engine.lesson_records import directive_record, entry_record, handoff_record
from mindgraph.engine.operations import operation
from mindgraph.engine.records import Json, Records, edge_record, message_record, optional_time
from mindgraph.model.chunks import chunks
from mindgraph.model.sight import Sight
from mindgraph.model.times import format_time
from mindgraph.sources.formats.mindgraph_lines import SOURCE, VERSION
from mindgraph.store import Store
from mindgraph.store.handoffs import Handoffs
from mindgraph.store.ledger import Ledger


@operation
def export(engine: Engine, caller: Caller) -> Iterator[Json]:
    """Restatements, verdicts and decisions go too, so that the fold gives the same memories elsewhere."""
    store, records = engine.store, Records(engine.store)
    yield {"type": "header", "format": SOURCE, "version": VERSION}
    for some in chunks(store.conversations.ids(), 200):
        conversations, messages = store.conversations.get(some), store.messages.of_conversations(some)
        by_conversation: dict[str, list[Json]] = {key: [] for key in some}
        for stored in messages:
            by_conversation[stored.message.conversation].append(message_record(stored))
        for key in filter(conversations.__contains__, some):
            yield records.conversation(conversations[key])
            yield from by_conversation[key]
    for some in chunks(store.memories.ids(), 2_000):
        yield from _memories(store, records, some)
    for verdict in store.pairs.meaningful():
        yield {"type": "verdict", **asdict(verdict)}
    for handoff in reversed(store.table(Handoffs).all()):
        yield handoff_record(records, handoff)
    for entry in store.table(Ledger).all():
        yield entry_record(records, entry)
    for directive in all_directives(store, project=None, at=caller.at, sight=Sight()):
        yield directive_record(records, directive)
    merges = store.projects.merges()
    for decision in store.decisions.all():
        if decision.action in PORTABLE_ACTIONS:
            record = {"type": "decision", **asdict(decision), "at": format_time(decision.at)}
            # A project's id means nothing under another secret, so a wall around one goes by its name.
            project = records.project_name(merges.get(decision.target))
            yield record | ({"project": project} if project else {})
    yield from map(edge_record, store.edges.all())


def _memories(store: Store, records: Records, ids: Sequence[str]) -> Iterator[Json]:
    found, members = records.memories_by_id(ids), store.memories.statements_of(ids)
    standings = store.statements.get(members)
    for key in ids:
        if key in found and key in standings:
            first = standings.pop(key).statement
            original = {"original_text": first.text} if first.text != found[key]["text"] else {}
            yield found[key] | original | {"lapses_at": optional_time(first.lapses_at)}
    for key, standing in sorted(standings.items()):
        statement = standing.statement
        yield {
            "type": "restatement",
            "id": key,
            "of": members[key],
            "text": statement.text,
            "kind": statement.kind,
            "project": records.project_name(standing.project),
            "valid_from": format_time(statement.said_at),
            "lapses_at": optional_time(statement.lapses_at),
            "sources": list(statement.sources),
            "signal": statement.signal,
            "origin": statement.origin,
            "conversation": statement.conversation,
            "speaker": statement.speaker,
        }

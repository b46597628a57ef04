"""Everything, or one project, as the records that `import` reads."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from mindgraph.attention.directives import all_directives
from mindgraph.engine.archive.parts import project_alone
from mindgraph.engine.archive.writing import exact_records
from mindgraph.engine.arguments import Name, existing_project
from mindgraph.engine.caller import Caller
from mindgraph.engine.engine import Engine
from mindgraph.engine.lessons.records import directive_record, entry_record, handoff_record
from mindgraph.engine.operations import operation
from mindgraph.engine.records import Json, Records, edge_record
from mindgraph.model.chunks import chunks
from mindgraph.model.sight import Sight
from mindgraph.sources.formats.mindgraph_lines import SOURCE, VERSION
from mindgraph.store import Store
from mindgraph.store.handoffs import Handoffs
from mindgraph.store.ledger import Ledger
from mindgraph.store.selections import Selection, Selections

_AT_ONCE = 2_000


@operation
def export(engine: Engine, caller: Caller, *, project: Name = "") -> Iterator[Json]:
    """The exact records, each with what is derived from it, for whoever reads the file."""
    store = engine.store
    return _records(store, caller, existing_project(store, project) if project else None)


def _records(store: Store, caller: Caller, project: str | None) -> Iterator[Json]:
    records, merges = Records(store), store.projects.merges()
    wanted = project_alone(store, project) if project else store.table(Selections).everything()

    def exact(record_type: str) -> Iterator[Json]:
        for some in chunks(sorted(wanted[record_type]), _AT_ONCE):
            yield from exact_records(store, record_type, some)

    header = {"type": "header", "format": SOURCE, "version": VERSION}
    yield header | ({"project": records.project_name(project)} if project else {})
    yield from (own | {"project": records.project_name(merges.get(own["id"]))} for own in exact("project"))
    yield from exact("decision")
    yield from exact("purge")
    for some in chunks(sorted(wanted["conversation"]), 200):
        yield from _conversations(store, records, some)
    for some in chunks(store.memories.ids(), _AT_ONCE):
        yield from _memories(store, records, some, wanted["memory"])
    yield from (verdict for verdict in exact("verdict") if verdict["earlier"] in wanted["memory"])
    yield from _lessons(store, records, wanted)
    for directive in all_directives(store, project=None, at=caller.at, sight=Sight()):
        if project is None or wanted["entry"].issuperset(directive.entries):
            yield directive_record(records, directive)
    for record_type in ("file", "topic", "dream"):
        yield from exact(record_type)
    yield from _edges(
        store, [link for link in exact("link") if link["to"] in wanted["memory"]], wanted["memory"]
    )


def _conversations(store: Store, records: Records, ids: Sequence[str]) -> Iterator[Json]:
    conversations, messages = store.conversations.get(ids), defaultdict(list)
    for message in exact_records(store, "message", store.messages.ids_in(ids)):
        messages[message["conversation"]].append(message)
    for own in exact_records(store, "conversation", conversations):
        yield records.conversation(conversations[own["id"]]) | own
        yield from messages[own["id"]]


def _memories(store: Store, records: Records, ids: Sequence[str], wanted: set[str]) -> Iterator[Json]:
    members = {key: memory for key, memory in store.memories.statements_of(ids).items() if key in wanted}
    shown = records.memories_by_id(set(members.values()))
    exact = {own["id"]: own for own in exact_records(store, "memory", members) if members[own["id"]] in shown}
    for key in ids:
        if own := exact.pop(key, None):
            kept = {name: own[name] for name in ("lapses_at", "conversation", "home", "lineage")}
            differing = (name for name in ("text", "sources", "signal") if own[name] != shown[key][name])
            yield shown[key] | kept | {f"original_{name}": own[name] for name in differing}
    for key, standing in sorted(store.statements.get(exact).items()):
        memory = shown[members[key]]
        # Without its memory it stands alone, and must not seem true for longer than that was.
        window = () if memory["id"] in wanted else ("valid_to", "ending", "superseded_by")
        placed = {
            "type": "restatement",
            "of": memory["id"],
            "project": records.project_name(standing.project),
        }
        yield exact[key] | placed | {name: memory[name] for name in window}


def _lessons(store: Store, records: Records, wanted: Selection) -> Iterator[Json]:
    shown = {h.id: handoff_record(records, h) for h in store.table(Handoffs).among(wanted["handoff"])}
    shown |= {entry.id: entry_record(records, entry) for entry in store.table(Ledger).among(wanted["entry"])}
    for record_type in ("handoff", "entry"):
        for own in exact_records(store, record_type, wanted[record_type] & shown.keys()):
            yield shown[own["id"]] | own


def _edges(store: Store, links: Sequence[Json], wanted: set[str]) -> Iterator[Json]:
    """The graph between memories, and then the links given on purpose that it does not show as they are."""
    given = {(link["from"], link["to"], link["kind"]): link for link in links}
    for edge in store.edges.all():
        if edge.start in wanted and edge.end in wanted:
            is_given = given.pop((edge.start, edge.end, edge.kind), None)
            yield edge_record(edge) | ({} if is_given else {"derived": True})
    yield from given.values()

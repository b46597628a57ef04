"""One write: what it touched, and all that must be derived again before it commits."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from mindgraph.attention.ledger_outdating import follow_memories
from mindgraph.distill.folding import fold
from mindgraph.model.conversations import Message
from mindgraph.model.decisions import Action, Decision
from mindgraph.model.ledger import Entry
from mindgraph.model.memories import Edge, EdgeKind, Memory, Relation, Statement, Verdict
from mindgraph.model.purges import Marked
from mindgraph.store import Store
from mindgraph.store.handoffs import Handoffs
from mindgraph.store.ledger import Ledger
from mindgraph.store.messages import StoredMessage
from mindgraph.store.purges import Purges

_PAIR_ACTIONS = (Action.REPLACE, Action.KEEP_BOTH, Action.UNITE)
_EDGE_ACTIONS = (Action.LINK, Action.UNLINK)
_PROJECT_ACTIONS = (Action.MOVE, Action.MERGE, Action.RENAME)


@dataclass
class Change:
    """Handed to each write. Use its methods where they exist, and the store for the rest."""

    store: Store
    # Set by the write:
    unsettled: set[str] = field(default_factory=set)  # statements to fold again
    projects_changed: bool = False
    new_messages: list[StoredMessage] = field(default_factory=list)
    changed_messages: set[str] = field(default_factory=set)
    erased_messages: set[str] = field(default_factory=set)
    embedded_messages: list[str] = field(default_factory=list)
    embedded_statements: list[str] = field(default_factory=list)
    neighbours_changed: bool = False  # a statement left, changed scope or lost its vector
    edges_changed: bool = False
    vectors_discarded: bool = False
    lessons_changed: bool = False  # handoffs, the ledger or directives
    purged: bool = False  # whatever holds words, or anything drawn from them, must let go of it
    # Set by `settle`:
    memories: list[Memory] = field(default_factory=list)
    gone_memories: set[str] = field(default_factory=set)

    @property
    def is_visible(self) -> bool:
        messages = self.new_messages or self.changed_messages or self.erased_messages
        others = self.projects_changed or self.edges_changed or self.lessons_changed
        return bool(self.memories or self.gone_memories or messages or others)

    def add_messages(self, messages: Sequence[Message], import_id: str | None) -> list[Message]:
        added = self.store.messages.add(messages, import_id)
        self.new_messages += added
        return [stored.message for stored in added]

    def add_statements(
        self, statements: Sequence[Statement], import_id: str | None = None
    ) -> list[Statement]:
        purged = self.store.table(Purges).marked(Marked.STATEMENT, (s.id for s in statements))
        added = self.store.statements.add([s for s in statements if s.id not in purged], import_id)
        self.unsettled.update(statement.id for statement in added)
        return added

    def add_entries(self, entries: Sequence[Entry], import_id: str | None = None) -> None:
        if entries:
            self.store.table(Ledger).add(entries, import_id)
            # Folding tells whether what their messages said has ended since.
            self.unsettled.update(self.store.statements.citing([e.message for e in entries if e.message]))
            self.lessons_changed = True

    def note_verdicts(self, verdicts: Sequence[Verdict]) -> None:
        self.edges_changed |= bool(verdicts)
        self.unsettled.update(verdict.later for verdict in verdicts if verdict.relation.is_decisive)

    def adopt(self, verdicts: Sequence[Verdict]) -> None:
        """Take verdicts that were reached elsewhere."""
        self.store.pairs.adopt(verdicts)
        self.edges_changed |= bool(verdicts)
        # One that is not decisive may take the place of one that was.
        self.unsettled.update(
            end for v in verdicts if v.relation != "unrelated" for end in (v.earlier, v.later)
        )

    def link(self, edges: Sequence[Edge]) -> None:
        """A `contradicts` edge is kept as a doubt, so that review can settle it."""
        doubts = [edge for edge in edges if edge.kind is EdgeKind.CONTRADICTS]
        self.adopt([Verdict(edge.end, edge.start, Relation.CONTRADICTS, 0.5) for edge in doubts])
        self.edges_changed |= bool(edges)
        self.store.edges.link([edge for edge in edges if edge.kind is not EdgeKind.CONTRADICTS])

    def decide(self, decisions: Sequence[Decision]) -> None:
        self.adopt_decisions(self.store.decisions.put_last(decisions))

    def adopt_decisions(self, decisions: Sequence[Decision], *, synced: bool = False) -> None:
        """Take decisions with the times that they have."""
        for decision in self.store.decisions.add(decisions, synced=synced):
            if decision.action in _EDGE_ACTIONS:
                self.edges_changed = True
                continue
            self.lessons_changed |= decision.action in (Action.REWORD, Action.RETIRE, Action.FORGET)
            self.projects_changed |= decision.action in _PROJECT_ACTIONS
            self.unsettled.update(filter(None, (decision.target, decision.other)))
            if decision.action is Action.EDIT:
                self.store.statement_vectors.discard([decision.target])
                self.neighbours_changed = True

    def erase_statements(self, ids: Collection[str]) -> None:
        if ids:
            self.unsettled |= {*ids, *self.store.pairs.unlink(ids), *self.store.erasure.erase_statements(ids)}
            self.neighbours_changed = True

    def erase_messages(self, ids: Collection[str]) -> None:
        """The statements that have no other source go too."""
        self.unsettled.update(self.store.statements.citing(ids))
        self.erase_statements(self.store.erasure.resting_on(ids))
        self.store.table(Handoffs).erase_with(ids)
        self.store.table(Ledger).erase_with(ids)
        self.store.erasure.erase_messages(ids)
        self.erased_messages.update(ids)

    def erase_import(self, import_id: str) -> None:
        """Its record, with the handoffs and ledger entries that it brought."""
        self.store.table(Handoffs).erase_import(import_id)
        self.store.table(Ledger).erase_import(import_id)
        self.store.erasure.erase_import(import_id)

    def settle(self) -> None:
        self.settle_projects()
        if self.unsettled:
            self._fold_again()

    def settle_projects(self) -> None:
        if self.projects_changed:
            moved = self.store.projects.settle()
            self.changed_messages.update(self.store.messages.ids_in(moved.conversations))
            self.unsettled.update(moved.statements)
            if moved.rescoped:
                self.unsettled |= self.store.pairs.unlink(moved.rescoped)
                self.neighbours_changed = True

    def _fold_again(self) -> None:
        """Fold the unsettled statements with all that are tied to them, however indirectly."""
        verdicts: set[Verdict] = set()
        decisions: set[Decision] = set()
        reached, frontier = set(self.unsettled), self.unsettled
        while frontier:
            judged, decided = self.store.pairs.decisive(frontier), self.store.decisions.about(frontier)
            verdicts.update(judged)
            decisions.update(decided)
            tied = {end for verdict in judged for end in (verdict.earlier, verdict.later)}
            tied.update(
                end for d in decided if d.action in _PAIR_ACTIONS for end in (d.target, d.other) if end
            )
            frontier = tied - reached
            reached |= frontier
        folded = fold(self.store.statements.get(reached), verdicts, decisions)
        self.gone_memories = self.store.memories.rewrite(reached, folded)
        self.memories = folded.memories
        follow_memories(self.store, folded.memories)

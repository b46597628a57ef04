"""All that one purge erases, as ids of this store and as marks for any store."""

from dataclasses import dataclass, field, fields

from mindgraph.distill.projects import given_names, name_alias
from mindgraph.engine.purging.phrases import Wordings, sentence_stating
from mindgraph.model.decisions import Action
from mindgraph.model.purges import Marked, Purge, mark
from mindgraph.store import Store
from mindgraph.store.purges import Purges
from mindgraph.store.purging import Reach
from mindgraph.store.walls import Walls


@dataclass(slots=True)
class Extent:
    """`Marked` says what each set means."""

    projects: set[str] = field(default_factory=set)
    conversations: set[str] = field(default_factory=set)
    messages: set[str] = field(default_factory=set)
    statements: set[str] = field(default_factory=set)
    lessons: set[str] = field(default_factory=set)
    worded: set[str] = field(default_factory=set)
    cut: set[str] = field(default_factory=set)
    untitled: set[str] = field(default_factory=set)
    spared: set[str] = field(default_factory=set)

    def add(self, other: "Extent") -> None:
        for each in fields(self):
            getattr(self, each.name).update(getattr(other, each.name))

    def add_conversations(self, store: Store, conversations: set[str]) -> None:
        """With their subagents' conversations, and all that was said in them."""
        reach = store.table(Reach)
        self.conversations |= reach.with_offshoots(conversations)
        self.messages.update(store.messages.ids_in(self.conversations))
        self.statements |= reach.statements_in(self.conversations)

    def add_consequences(self, store: Store) -> None:
        reach = store.table(Reach)
        self.cut |= reach.conversations_of(self.messages) - self.conversations
        self.lessons |= reach.lessons_from(self.conversations, self.cut, self.messages)


def marks_of(store: Store, extent: Extent) -> frozenset[str]:
    keys = {
        Marked.PROJECT: {key for project in extent.projects for key in _known_as(store, project)},
        Marked.CONVERSATION: extent.conversations,
        Marked.MESSAGE: extent.messages,
        Marked.STATEMENT: extent.statements,
        Marked.LESSON: extent.lessons,
        Marked.WORDING: extent.worded,
        Marked.CUT: extent.cut,
        Marked.TITLE: extent.untitled,
        Marked.SPARED: extent.spared,
    }
    return frozenset(mark(kind, key) for kind, some in keys.items() for key in some)


def extent_of(store: Store, purge: Purge) -> Extent:
    """What a purge that was made elsewhere comes to here. Nothing is changed."""
    purges, reach = store.table(Purges), store.table(Reach)
    extent = Extent(
        messages=purges.stored(Marked.MESSAGE, purge),
        statements=purges.stored(Marked.STATEMENT, purge),
        lessons=purges.stored(Marked.LESSON, purge),
        worded=purges.stored(Marked.WORDING, purge),
        cut=purges.stored(Marked.CUT, purge),
        untitled=purges.stored(Marked.TITLE, purge),
    )
    extent.add_conversations(store, purges.stored(Marked.CONVERSATION, purge))
    drawn: set[str] = set()
    for project in store.projects.all():
        if any(mark(Marked.PROJECT, key) in purge.marks for key in _known_as(store, project)):
            messages, statements = reach.said_within(project, purge.at)
            extent.projects.add(project)
            extent.messages |= messages
            extent.lessons |= reach.lessons_within(project, purge.at)
            drawn |= statements
    # This store may have drawn statements from those messages that the other never saw.
    drawn.update(store.statements.citing(extent.messages))
    extent.spared = {key for key in drawn if mark(Marked.SPARED, key) in purge.marks}
    extent.spared.update(purges.marked(Marked.SPARED, drawn))
    extent.spared -= extent.statements
    extent.statements |= drawn - extent.spared
    extent.add_consequences(store)
    return extent


def wordings_of(store: Store, statements: set[str]) -> Wordings:
    """As they were said, as they were drawn from that, and as they were ever edited."""
    said = [standing.statement for standing in store.statements.get(statements).values()]
    sources = store.messages.get({source for statement in said for source in statement.sources})
    texts = [statement.text for statement in said]
    texts += [
        sentence_stating(statement.text, sources[source].message.text)
        for statement in said
        for source in statement.sources
        if source in sources
    ]
    edits = (d for d in store.decisions.all() if d.action is Action.EDIT) if statements else ()
    return Wordings(texts + [edit.value for edit in edits if edit.value and edit.target in statements])


def _known_as(store: Store, project: str) -> set[str]:
    """Its ids and aliases, but not the names that MindGraph made up, which it may give to something else."""
    names = {name_alias(name) for name in given_names(store).get(project, ())}
    own = {alias for alias in names if store.projects.with_alias(alias) in (project, None)}
    places = {a for a in store.projects.aliases(project) if not a.startswith(("name:", "guessed-"))}
    return {*own, *places, *store.table(Walls).merged_into(project)}

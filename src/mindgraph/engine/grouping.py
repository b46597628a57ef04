"""Finds a project for the conversations that came with none."""

import json
from collections.abc import Callable, Iterator, Mapping
from functools import partial

from mindgraph.distill.grouping.chats import read_chats
from mindgraph.distill.grouping.mentions import Catalogue
from mindgraph.distill.grouping.naming import Namer
from mindgraph.distill.grouping.sorting import name_project, sort_chats
from mindgraph.distill.projects import (
    ensure_named,
    find_project,
    give_guessed_name,
    given_names,
    untitled_projects,
)
from mindgraph.engine.change import Change
from mindgraph.engine.models import Models
from mindgraph.engine.writer import Writer
from mindgraph.language.embedder import Embedder
from mindgraph.language.english import is_english
from mindgraph.model.chunks import chunks
from mindgraph.model.projects import Placement
from mindgraph.store import Store
from mindgraph.store.sketches import Sketches
from mindgraph.store.syncing import KeptProjects
from mindgraph.store.walls import Walls

_AT_ONCE = 250
_MESSAGES_SEARCHED = 200  # of one conversation


class Grouping:
    """Works in rounds. A write that could matter asks for one, and the store says what is due in it."""

    def __init__(self, store: Store, writer: Writer, models: Models) -> None:
        self._store = store
        self._writer = writer
        self._models = models
        self._sketches = store.table(Sketches)
        self._namer: Namer | None = None
        self._steps: Iterator[Callable[[], None]] = iter(())
        self._is_due = True
        self._lacks_embedder = False
        self._projects_seen: object = None
        writer.observe(self._notice)

    def some_conversations(self) -> bool:
        try:
            step = next(self._steps, None) or self._begin_round()
            if step:
                step()
        except Exception:
            self._steps, self._is_due = iter(()), True
            raise
        return step is not None

    def _notice(self, change: Change) -> None:
        messages = change.new_messages or change.changed_messages or change.erased_messages
        embedder_came = self._lacks_embedder and (change.embedded_messages or change.embedded_statements)
        if messages or change.projects_changed or change.vectors_discarded or embedder_came:
            self._is_due = True

    def _begin_round(self) -> Callable[[], None] | None:
        # Storing a memory can make a project without saying so.
        projects = self._sketches.projects_stamp()
        if not self._is_due and projects == self._projects_seen:
            return None
        self._is_due, self._projects_seen = False, projects
        self._steps = self._round()
        return next(self._steps, None)

    def _round(self) -> Iterator[Callable[[], None]]:
        if orphans := self._sketches.orphans():
            yield lambda: self._writer.write(lambda _: self._sketches.erase(orphans))
        names = {project: known for project, known in given_names(self._store).items() if known}
        unsearched = self._sketches.unsearched(json.dumps(names, sort_keys=True))
        for stamps in chunks(list(unsearched.items()), _AT_ONCE):
            yield partial(self._search, Catalogue(names) if names else None, dict(stamps))
        # Sketches serve only to place a chat or name a project, so they wait until there is one.
        if not (self._sketches.has_unplaced() or untitled_projects(self._store)):
            return
        wanted = self._models.embedder_name
        unembedded = self._sketches.unembedded(wanted)
        if not (unembedded or self._sketches.has_fresh()):
            return
        embedder = self._models.embedder.get()
        self._lacks_embedder = embedder is None or embedder.name != wanted
        if embedder and not self._lacks_embedder:
            for stamps in chunks(list(unembedded.items()), _AT_ONCE):
                yield partial(self._embed, embedder, dict(stamps))
            yield partial(self._sort, embedder)

    def _search(self, catalogue: Catalogue | None, stamps: Mapping[str, str]) -> None:
        named = {}
        if catalogue:
            chats = read_chats(self._store, stamps, _MESSAGES_SEARCHED)
            named = {key: catalogue.named_by(chat) for key, chat in chats.items()}

        def keep(change: Change) -> None:
            projects = change.store.projects.all()
            # Taking a chat out of a walled or private project would show it to agents.
            guarded = {r.id for r in change.store.table(Walls).restrictions() if r.type == "project"}
            guarded |= change.store.table(KeptProjects).present()  # or send it to other machines
            homes: dict[str, tuple[str | None, Placement | None]] = {}
            for key, now in change.store.conversations.get(stamps).items():
                was, home = now.home if now.placement is Placement.NAMED else None, named.get(key)
                is_held = now.project in guarded and home != now.project
                if now.placement is not Placement.STATED and home != was and not is_held:
                    homes[key] = (home, Placement.NAMED) if home in projects else (None, None)
            self._sketches.mark_searched(stamps)
            self._sketches.mark_weighed(homes, False)
            change.store.conversations.place(homes)
            change.projects_changed = bool(homes)

        self._writer.write(keep)

    def _embed(self, embedder: Embedder, stamps: Mapping[str, str]) -> None:
        # To an English model, all chats in another language look alike.
        gists = {
            key: gist
            for key, chat in read_chats(self._store, stamps).items()
            if (gist := chat.gist) and (not embedder.english_only or is_english(gist))
        }
        vectors = dict(zip(gists, embedder.embed(list(gists.values())), strict=True))
        self._writer.write(lambda _: self._sketches.put_vectors(stamps, vectors))

    def _sort(self, embedder: Embedder) -> None:
        store, sketches = self._store, self._sketches.all()
        read, namer = partial(read_chats, store), self._namer
        if namer is None or namer.embedder is not embedder:
            namer = self._namer = Namer(embedder)
        titles = {
            project: name_project([sketch for sketch in sketches if sketch.project == project], namer, read)
            for project in untitled_projects(store)
        }
        found = sort_chats(
            sketches, store.projects.all(), namer, read, lambda name: find_project(store, name) is not None
        )

        def keep(change: Change) -> None:
            for project, title in titles.items():
                if title:
                    give_guessed_name(store, project, title)
            # An import or a removal may have come in between.
            standing = store.conversations.get({*found.joined}.union(*found.clusters.values()))
            loose = {key for key, conversation in standing.items() if conversation.placement is None}
            projects = store.projects.all()
            homes = {key: home for key, home in found.joined.items() if key in loose and home in projects}
            for name, members in found.clusters.items():
                if kept := loose.intersection(members):
                    homes |= dict.fromkeys(kept, ensure_named(store, name, inferred=True))
            store.conversations.place({key: (home, Placement.SIMILAR) for key, home in homes.items()})
            self._sketches.mark_weighed([sketch.id for sketch in sketches if sketch.is_fresh], True)
            change.projects_changed = bool(homes) or any(titles.values())

        self._writer.write(keep)

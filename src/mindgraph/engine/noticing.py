"""Finds the names in statements and typed messages, and keeps entities and depths up to date."""

import hashlib
import time
from collections import Counter
from collections.abc import Collection, Iterable

from mindgraph import __version__
from mindgraph.distill.entities.joining import join
from mindgraph.distill.entities.spotting import spot
from mindgraph.distill.extraction.pasted import typed_passages
from mindgraph.engine.change import Change
from mindgraph.engine.embedding import wordings
from mindgraph.engine.events import Events
from mindgraph.engine.writer import Writer
from mindgraph.model.entities import EntityKind, Form
from mindgraph.store import Store
from mindgraph.store.candidates import Candidates
from mindgraph.store.entities import Entities, Texts

_TEXTS_AT_ONCE = 1000
_LONGEST_STATEMENT = 4000
_JOINED = "joined-names"  # the stamp of the census as the last joining left it
_RARE = 12  # memories
# The graph of a larger store is measured again after this long, or once its size has changed by a twentieth.
_SMALL_STORE = 5000
_GRAPH_SECONDS = 300


class Noticing:
    def __init__(self, store: Store, writer: Writer, events: Events) -> None:
        self._store = store
        self._writer = writer
        self._events = events
        self._entities = store.table(Entities)
        self._candidates = store.table(Candidates)
        self._forms: dict[int, Form] = {}
        self._reworded: dict[str, int] = {}
        # Both start true, since the last owner may have stopped halfway.
        self._are_names_stale = self._is_graph_stale = True
        self._has_news = False
        self._measured = (0.0, 0)  # when, and at what size
        writer.observe(self._note)

    def some_statements(self) -> bool:
        if self._read_some() or self._join_names():
            self._has_news = True
            return True
        if self._has_news:  # a window has long since redrawn for the write that brought these names
            self._has_news = False
            self._events.publish("names")
        return self._measure_graph()

    def _note(self, change: Change) -> None:
        self._are_names_stale |= bool(change.gone_memories or change.erased_messages)
        self._is_graph_stale |= change.is_visible or change.neighbours_changed

    def _read_some(self) -> bool:
        reworded = self._entities.reworded()
        edited = [key for key, stamp in reworded.items() if self._reworded.get(key) != stamp]
        if statements := edited or self._entities.waiting("statements", _TEXTS_AT_ONCE):
            self._keep("statements", self._in_statements(statements))
            self._reworded = reworded
            self._are_names_stale |= bool(edited)
        elif messages := self._entities.waiting("messages", _TEXTS_AT_ONCE):
            self._keep("messages", self._in_messages(messages))
        else:
            return False
        return True

    def _in_statements(self, ids: Collection[str]) -> dict[str, list[Form]]:
        texts = wordings(self._store, ids)
        return {key: spot(text[:_LONGEST_STATEMENT]) for key, text in texts.items()}

    def _in_messages(self, ids: Collection[str]) -> dict[str, list[Form]]:
        return {
            key: spot("\n".join(passage for _, passage in typed_passages(stored.message.text)))
            for key, stored in self._store.messages.get(ids).items()
        }

    def _keep(self, table: Texts, found: dict[str, list[Form]]) -> None:
        self._writer.write(lambda _: self._entities.note(table, found))
        self._are_names_stale |= any(found.values())

    def _join_names(self) -> bool:
        if not self._are_names_stale:
            return False
        self._are_names_stale = False
        census = self._entities.census()
        if _stamp(census) == self._store.settings.get(_JOINED, _stamp([])):
            return True
        self._forms |= self._entities.forms([form for form, *_ in census if form not in self._forms])
        self._forms = {form: self._forms[form] for form, *_, count in census if count and form in self._forms}
        joined = join(
            Counter({self._forms[form]: count for form, *_, count in census if form in self._forms})
        )
        numbers = {root: self._entities.number(root) for root, _ in set(joined.values())}
        changed, unused, settled = {}, [], []
        for form, entity, kind, count in census:
            if form not in self._forms:
                unused.append(form)
                continue
            root, new_kind = joined[self._forms[form].key]
            settled.append((form, numbers[root], new_kind, count))
            if (numbers[root], new_kind) != (entity, kind):
                changed[form] = (numbers[root], new_kind)
        stamp = _stamp(settled)

        def keep(change: Change) -> None:
            self._entities.settle(changed, unused)
            change.store.settings.put(_JOINED, stamp)

        self._writer.write(keep)
        self._is_graph_stale |= bool(changed or unused)
        return True

    def _measure_graph(self) -> bool:
        if not self._is_graph_stale:
            return False
        size, (then, size_then) = self._store.memories.count(), self._measured
        is_much_the_same = size > _SMALL_STORE and abs(size - size_then) * 20 < size
        if is_much_the_same and time.monotonic() - then < _GRAPH_SECONDS:
            return False
        self._is_graph_stale, self._measured = False, (time.monotonic(), size)
        depths, rare = self._candidates.depth_changes(), self._entities.rare_mention_changes(_RARE)

        def keep(_: Change) -> None:
            self._candidates.change_depths(depths)
            self._entities.change_rare_mentions(*rare)

        if depths or any(rare):
            self._writer.write(keep)
        return True


def _stamp(census: Iterable[tuple[int, int, EntityKind | None, int]]) -> str:
    """With the version, since another may join by other rules."""
    lines = sorted(f"{form} {entity} {kind} {count}" for form, entity, kind, count in census)
    return hashlib.sha256("\n".join([__version__, *lines]).encode()).hexdigest()

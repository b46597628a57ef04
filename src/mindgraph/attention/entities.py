"""Entities as one reader may know them: their names, and the memories that they tie together."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime

from mindgraph.distill.entities.joining import names_of
from mindgraph.distill.entities.lexicon import key_of, lexicon
from mindgraph.model.entities import Entity, EntityKind, Mark
from mindgraph.model.errors import InvalidInputError, NotFoundError
from mindgraph.model.ids import SHORT_ID_LENGTH, topic_id
from mindgraph.model.sight import Sight
from mindgraph.store import Store
from mindgraph.store.entities import Entities
from mindgraph.store.sighted import View
from mindgraph.store.topic_marks import TopicMarks


class Names:
    """Made for one request. A project and the entity that has its name are one, under the project's id."""

    def __init__(self, store: Store, sight: Sight) -> None:
        self._marks = store.table(TopicMarks).all()
        self._merges = store.projects.merges() if self._marks else {}
        self._table = store.table(Entities)
        self.of_projects: dict[str, int] = {}
        self.hidden: set[int] = set()
        self._projects: dict[int, Entity] = {}
        self.projects = projects = store.projects.all()
        by_name = {key: self._table.number(key_of(project.name)) for key, project in projects.items()}
        clusters = [by_name[key] for key, project in projects.items() if project.inferred]
        people = self._table.people(clusters) if clusters else set()
        for key, project in projects.items():
            # A cluster that was named after someone is not that person.
            number = self._table.number(key) if project.inferred and by_name[key] in people else by_name[key]
            if not sight.allows(key):
                self.hidden.add(number)
                continue
            if number in self._projects:  # "my-app" and "My App"
                number = self._table.number(key)
            self.of_projects[key] = number
            self._projects[number] = Entity(key, project.name, EntityKind.PROJECT)
        self.hidden -= self._projects.keys()

    def number(self, entity_id: str) -> int:
        return self.of_projects.get(entity_id) or int(entity_id, 16) % 2**63  # a project may have gone

    def marked(self, mark: Mark) -> set[int]:
        latest = {self._number_of(each.topic): each.mark for each in self._marks}
        return {number for number, value in latest.items() if value is mark}

    def _number_of(self, topic: str) -> int:
        return self.of_projects.get(self._merges.get(topic, "")) or self._table.number_of_topic(topic)

    def entities(self, found: Mapping[int, tuple[EntityKind | None, Collection[int]]]) -> dict[int, Entity]:
        """Each is named from the given forms alone, so that no hidden text lends it a surname."""
        forms = self._table.forms({form for _, own in found.values() for form in own if form})
        entities = {}
        for number, (kind, own) in found.items():
            written = [forms[form] for form in own if form in forms]
            if project := self._projects.get(number):
                others = {form.text for form in written if form.text.casefold() != project.name.casefold()}
                entities[number] = Entity(project.id, project.name, project.kind, tuple(sorted(others)))
            elif kind and written and number not in self.hidden:
                name, aliases = names_of(written, kind)
                entities[number] = Entity(f"{number:016x}", name, kind, aliases)
        return entities


@dataclass(frozen=True, slots=True)
class Listed:
    entity: Entity
    memories: int  # current ones
    first_at: datetime | None  # None for a project that no text names
    last_at: datetime | None


def all_entities(store: Store, *, at: datetime, sight: Sight) -> list[Listed]:
    """Those with the most memories first."""
    table, names = store.table(Entities), Names(store, sight)
    usage = {used.entity: used for used in table.usage(at, sight, names.of_projects.values())}
    counts = table.memory_counts(View(at, sight), names.of_projects)
    found: dict[int, tuple[EntityKind | None, Collection[int]]] = dict.fromkeys(
        names.of_projects.values(), (None, ())
    )
    found |= {number: (used.kind, used.forms) for number, used in usage.items()}
    listed = [
        Listed(entity, counts.get(number, 0), used.first_at if used else None, used.last_at if used else None)
        for number, entity in names.entities(found).items()
        for used in [usage.get(number)]
    ]
    return sorted(listed, key=lambda entry: (-entry.memories, entry.entity.name.casefold(), entry.entity.id))


def find_entity(store: Store, given: str, *, at: datetime, sight: Sight) -> Entity:
    """By its name, an alias, its id or the start of that, or else one word of its name."""
    entities = [entry.entity for entry in all_entities(store, at=at, sight=sight)]
    key = key_of(given)
    known = lexicon().known.get(key)
    keys = {key, key_of(known.name) if known else key}
    for matches in (
        [entity for entity in entities if key_of(entity.name) == key],
        [e for e in entities if not keys.isdisjoint(map(key_of, (e.name, *e.aliases)))],
        [entity for entity in entities if len(given) >= SHORT_ID_LENGTH and entity.id.startswith(given)],
        [entity for entity in entities if key in map(key_of, entity.name.split())],
    ):
        if len(matches) == 1:
            return matches[0]
        if matches:
            some = ", ".join(f"{entity.name} ({entity.id[:SHORT_ID_LENGTH]})" for entity in matches[:5])
            raise InvalidInputError(f"{given!r} could be {some}: give one's name or id")
    raise NotFoundError(f"nothing is called {given!r}: see `mindgraph entities`")


def memories_about(store: Store, entity: Entity, *, at: datetime, sight: Sight) -> list[str]:
    """The ids of those that name it or lie in it, the oldest first."""
    number = Names(store, sight).number(entity.id)
    return store.table(Entities).memories_about(number, entity.id, at, sight)


def mark_topic(store: Store, entity: Entity, mark: Mark | None) -> None:
    """Within a write."""
    table, topic = store.table(Entities), entity.id
    if topic not in store.projects.merges():
        # An entity's key is that of one of its forms, or a person's first name.
        number = int(entity.id, 16)
        forms = table.forms(table.forms_of([number])).values()
        keys = (key for form in forms for key in (form.key, *map(key_of, form.text.split())))
        topic = topic_id(next((key for key in keys if table.number(key) == number), key_of(entity.name)))
    store.table(TopicMarks).set(topic, mark)


def entities_of(store: Store, memory_ids: Collection[str]) -> dict[str, list[Entity]]:
    """Each entity is named as that memory names it, so it is safe for whoever may see the memory."""
    named: dict[str, dict[int, tuple[EntityKind, list[int]]]] = defaultdict(dict)
    for memory, entity, kind, form in store.table(Entities).named_in(memory_ids):
        named[memory].setdefault(entity, (kind, []))[1].append(form)
    names = Names(store, Sight())
    return {
        memory: sorted(names.entities(found).values(), key=lambda entity: entity.name)
        for memory, found in named.items()
    }


def linked_by_entity(store: Store, memory_ids: Collection[str]) -> dict[str, list[str]]:
    """For each memory, the others that name a rare entity that it names. They may be ended or hidden."""
    linked: dict[str, list[str]] = {}
    for memory, other in store.table(Entities).sharing(memory_ids):
        linked.setdefault(memory, []).append(other)
    return linked

"""The topic map, and the entities behind it."""

from mindgraph.attention.entities import Names, all_entities, find_entity, mark_topic, memories_about
from mindgraph.attention.topics import TopicMap
from mindgraph.engine.arguments import Limit, Name, Until, existing_project
from mindgraph.engine.caller import Caller
from mindgraph.engine.engine import Engine
from mindgraph.engine.operations import operation
from mindgraph.engine.records import Json, Records, optional_time
from mindgraph.engine.visibility import sight_of
from mindgraph.model.entities import Entity, EntityKind, Mark
from mindgraph.model.times import format_time, now
from mindgraph.store.entities import Entities
from mindgraph.store.sighted import View


def entity_record(entity: Entity) -> Json:
    return {"id": entity.id, "name": entity.name, "kind": entity.kind, "aliases": list(entity.aliases)}


@operation
def topics(
    engine: Engine,
    caller: Caller,
    *,
    as_of: Until | None = None,
    project: Name = "",
    no_project: bool = False,
) -> Json:
    """The pinned first, then the weightiest: of all that was said, or of that in one project or in none."""
    store = engine.store
    only = existing_project(store, project) if project else None
    view = View(as_of or now(), sight_of(store, caller), only, no_project=no_project)
    found = TopicMap(store, view)
    counts = store.table(Entities).memory_counts(view, found.names.of_projects)
    names = {topic.entity.id: topic.entity.name for topic in found.topics}
    return {
        "topics": [
            entity_record(topic.entity)
            | {
                "zone": topic.zone,
                "weight": topic.weight,
                "pinned": topic.pinned,
                "last_touched": format_time(topic.last_touched),
                "memories": counts.get(found.names.number(topic.entity.id), 0),
                "links": [{"id": key, "name": names[key], "weight": w} for key, w in topic.links.items()],
            }
            for topic in found.topics
        ]
    }


@operation
def pin_topic(engine: Engine, caller: Caller, *, name: Name, pinned: bool = True) -> Json:
    """A pinned topic stays in Focus."""
    return _mark(engine, caller, name, Mark.PINNED, is_set=pinned)


@operation
def mute_topic(engine: Engine, caller: Caller, *, name: Name, muted: bool = True) -> Json:
    """A muted topic leaves the map, and its memories leave the briefing. Recall still finds them."""
    return _mark(engine, caller, name, Mark.MUTED, is_set=muted)


def _mark(engine: Engine, caller: Caller, name: str, mark: Mark, *, is_set: bool) -> Json:
    store = engine.store
    sight = sight_of(store, caller)
    found, names = find_entity(store, name, at=now(), sight=sight), Names(store, sight)
    if is_set or names.number(found.id) in names.marked(mark):
        engine.writer.write(lambda change: mark_topic(change.store, found, mark if is_set else None))
        engine.events.publish("changed", memories=0)
    names = Names(store, sight)
    return entity_record(found) | {each.value: names.number(found.id) in names.marked(each) for each in Mark}


@operation
def entities(
    engine: Engine,
    caller: Caller,
    *,
    kind: EntityKind | None = None,
    only_muted: bool = False,
    as_of: Until | None = None,
    limit: Limit = 100,
) -> Json:
    """Those with the most current memories first."""
    store = engine.store
    sight = sight_of(store, caller)
    names = Names(store, sight)
    marked = {mark.value: names.marked(mark) for mark in Mark}
    records = [
        entity_record(entry.entity)
        | {"memories": entry.memories}
        | {"first_named": optional_time(entry.first_at), "last_named": optional_time(entry.last_at)}
        | {mark: names.number(entry.entity.id) in numbers for mark, numbers in marked.items()}
        for entry in all_entities(store, at=as_of or now(), sight=sight)
        if kind in (None, entry.entity.kind)
    ]
    records = [record for record in records if record["muted"] or not only_muted]
    return {"entities": records[:limit], "total": len(records)}


@operation
def entity(
    engine: Engine, caller: Caller, *, name: Name, as_of: Until | None = None, limit: Limit = 100
) -> Json:
    """One entity with its latest memories, ended ones too, the oldest first.

    Each has the ids of the memories about the entity that came just `before` and `after` it.
    """
    store, at = engine.store, as_of or now()
    sight = sight_of(store, caller)
    found = find_entity(store, name, at=at, sight=sight)
    ids = memories_about(store, found, at=at, sight=sight)
    records = Records(store).memories_by_id(ids[-limit:])
    ordered = [
        records[key] | {"before": before, "after": after}
        for before, key, after in zip([None, *ids], ids, [*ids[1:], None], strict=False)
        if key in records
    ]
    return entity_record(found) | {"memories": ordered, "total": len(ids)}

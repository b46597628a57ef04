"""Erasing for good."""

from mindgraph.engine.arguments import Id, Name, existing_project
from mindgraph.engine.caller import Caller
from mindgraph.engine.change import Change
from mindgraph.engine.engine import Engine
from mindgraph.engine.operations import operation
from mindgraph.engine.purging.arriving import apply_purges
from mindgraph.engine.purging.erasing import erase
from mindgraph.engine.purging.extent import Extent, extent_of, marks_of
from mindgraph.engine.purging.holding import held, release
from mindgraph.engine.purging.planning import plan
from mindgraph.engine.purging.preview import counts, examples
from mindgraph.engine.purging.walls import keeping_hidden, still_needed
from mindgraph.engine.records import Json, find_record
from mindgraph.engine.safekeeping.automatic_backups import automatic_backups
from mindgraph.model.errors import InvalidInputError
from mindgraph.model.ids import content_id
from mindgraph.model.purges import Purge
from mindgraph.store import Store
from mindgraph.store.purges import Purges


@operation
def purge(engine: Engine, caller: Caller, *, id: Id = "", project: Name = "", preview: bool = False) -> Json:
    """Give an id or a project. Returns once it is gone from the disk. Only a preview quotes any of it.

    The id may be one under which an imported file's purges wait.
    """
    if caller.is_agent:
        raise InvalidInputError("an agent cannot purge: use forget, or ask the user to")
    if bool(id) == bool(project):
        raise InvalidInputError("name one thing to purge: an id or a project")
    store = engine.store
    engine.hooks.drain_spool()  # what waits there may repeat it
    backups = len(automatic_backups(engine.profile))
    if preview:
        subject, extent = _planned(store, id, project)
        reply = subject | counts(store, extent) | examples(store, extent)
    else:
        reply = engine.writer.write(lambda change: _carry_out(change, caller, id, project))
        engine.scrubbing.now()
    return reply | {"backups": backups, "purged": not preview}


def _carry_out(change: Change, caller: Caller, given: str, project: str) -> Json:
    store, key = change.store, content_id("purge", caller.request_id)
    if not store.table(Purges).absent([key]):  # a retry, when there is nothing left to count
        return counts(store, Extent())
    subject, extent = _planned(store, given, project)
    reply = subject | counts(store, extent)
    if (waiting := held(store, given)) is not None:
        apply_purges(change, waiting)
        release(store, given)
    else:
        walls = keeping_hidden(store, caller, extent)
        store.table(Purges).add(Purge(key, caller.at, marks_of(store, extent)))
        erase(change, key, extent)
        change.decide(still_needed(store, walls))
    return reply


def _planned(store: Store, given: str, project: str) -> tuple[Json, Extent]:
    if (waiting := held(store, given)) is not None:
        extent = Extent()
        for each in waiting:
            extent.add(extent_of(store, each))
        return {"type": "purge", "id": given}, extent
    is_project = project or given in store.projects.merges()
    record_type, key = (
        ("project", existing_project(store, project or given)) if is_project else find_record(store, given)
    )
    return {"type": record_type, "id": key}, plan(store, record_type, key)

"""Erasing for good."""

from mindgraph.engine.arguments import Id, Name, existing_project
from mindgraph.engine.caller import Caller
from mindgraph.engine.change import Change
from mindgraph.engine.engine import Engine
from mindgraph.engine.operations import operation
from mindgraph.engine.purging.erasing import erase
from mindgraph.engine.purging.extent import Extent, marks_of
from mindgraph.engine.purging.planning import plan
from mindgraph.engine.purging.preview import counts, examples, inherited_walls
from mindgraph.engine.records import Json, find_record
from mindgraph.engine.visibility import bequests
from mindgraph.model.errors import InvalidInputError
from mindgraph.model.ids import content_id
from mindgraph.model.purges import Purge
from mindgraph.store import Store
from mindgraph.store.purges import Purges


@operation
def purge(engine: Engine, caller: Caller, *, id: Id = "", project: Name = "", preview: bool = False) -> Json:
    """Give an id or a project. Returns once it is gone from the disk. Only a preview quotes any of it."""
    if caller.is_agent:
        raise InvalidInputError("an agent cannot purge: use forget, or ask the user to")
    if bool(id) == bool(project):
        raise InvalidInputError("name one thing to purge: an id or a project")
    store, key = engine.store, content_id("purge", caller.request_id)
    engine.hooks.drain_spool()  # what waits there may repeat it
    backups = len(list(engine.profile.backups.glob("*.mgbackup")))

    def work(change: Change) -> Json:
        if not store.table(Purges).absent([key]):  # a retry, when there is nothing left to count
            return counts(store, Extent())
        subject, extent = _planned(store, id, project)
        reply, walls = subject | counts(store, extent), inherited_walls(store, extent)
        kept_hidden = bequests(store, caller, extent.statements)
        store.table(Purges).add(Purge(key, caller.at, marks_of(store, extent)))
        erase(change, key, extent)
        left = walls.keys() - store.conversations.absent(walls)
        change.decide([*kept_hidden, *(caller.decision(walls[chat], chat) for chat in sorted(left))])
        return reply

    if preview:
        subject, extent = _planned(store, id, project)
        reply = subject | counts(store, extent) | examples(store, extent)
    else:
        reply = engine.writer.write(work)
        engine.scrubbing.now()
    return reply | {"backups": backups, "purged": not preview}


def _planned(store: Store, given: str, project: str) -> tuple[Json, Extent]:
    is_project = project or given in store.projects.merges()
    record_type, key = (
        ("project", existing_project(store, project or given)) if is_project else find_record(store, given)
    )
    return {"type": record_type, "id": key}, plan(store, record_type, key)

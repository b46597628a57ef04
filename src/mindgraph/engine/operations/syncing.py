"""Setting sync up, running it, and choosing what stays out of it."""

from typing import Annotated

from pydantic import Field

from mindgraph.engine.arguments import Id, Name, existing_project
from mindgraph.engine.caller import Caller
from mindgraph.engine.change import Change
from mindgraph.engine.engine import Engine
from mindgraph.engine.operations import operation
from mindgraph.engine.records import Json
from mindgraph.store.syncing import KeptProjects
from mindgraph.store.walls import Walls
from mindgraph.sync.locations import AccessKey, Location, access_key, locate
from mindgraph.sync.progress import Progress
from mindgraph.vault.recovery import from_recovery_key

_Short = Annotated[Id, Field(max_length=4_096)]


@operation
def sync(engine: Engine, caller: Caller) -> Json:
    """One round. It waits for the background work, so that what it sends is whole."""
    report = engine.syncing.sync()
    counts = {"received": report.received, "sent": report.sent, "rewritten": report.rewritten}
    return sync_status(engine, caller) | counts | {"warnings": report.warnings}


@operation
def sync_status(engine: Engine, caller: Caller) -> Json:
    """As of the last round: the storage is not asked. `url` is null until sync is set up."""
    store, progress, running = engine.store, Progress.load(engine.store), engine.syncing.running
    kept = store.table(KeptProjects).present()
    machines = [
        {"id": key, "name": machine.name or key[:8], "synced_at": machine.synced_at}
        | {"is_this": progress is not None and key == progress.machine, "unread": len(machine.unread)}
        for key, machine in (progress.machines if progress else {}).items()
        if not (machine.has_left or machine.is_given_up)
    ]
    return {
        "url": progress and progress.location.url,
        "endpoint": (progress and progress.location.endpoint) or None,
        "machines": sorted(machines, key=lambda machine: (not machine["is_this"], str(machine["name"]))),
        "kept": sorted(project.name for key, project in store.projects.all().items() if key in kept),
        "running": running and {"phase": running.phase, "done": running.done, "total": running.total},
        "warnings": engine.syncing.problems(),
    }


@operation
def sync_init(
    engine: Engine,
    caller: Caller,
    *,
    url: _Short,
    name: Name = "",
    region: _Short = "",
    endpoint: _Short = "",
    access_key_id: _Short = "",
    secret_access_key: _Short = "",
) -> Json:
    """Other machines join with this profile's recovery key, which the owner gives to nobody."""
    location, key = _storage(url, region, endpoint, access_key_id, secret_access_key)
    with engine.syncing.connecting() as connection:
        connection.set_up(location, key, name)
    return sync_status(engine, caller)


@operation
def sync_join(
    engine: Engine,
    caller: Caller,
    *,
    url: _Short,
    recovery_key: Id,
    name: Name = "",
    region: _Short = "",
    endpoint: _Short = "",
    access_key_id: _Short = "",
    secret_access_key: _Short = "",
) -> Json:
    """The profile keeps its memories and its own secret."""
    location, key = _storage(url, region, endpoint, access_key_id, secret_access_key)
    secret = from_recovery_key(recovery_key)
    with engine.syncing.connecting() as connection:
        connection.join(location, key, name, secret)
    return sync_status(engine, caller)


def _storage(
    url: str, region: str, endpoint: str, key_id: str, secret: str
) -> tuple[Location, AccessKey | None]:
    location = locate(url, region=region, endpoint=endpoint)
    return location, access_key(key_id, secret) if location.is_bucket else None


@operation
def sync_leave(engine: Engine, caller: Caller) -> Json:
    """The memories stay, here and in the storage."""
    engine.syncing.leave()
    return sync_status(engine, caller)


@operation
def sync_keep(engine: Engine, caller: Caller, *, project: Name, kept: bool = True) -> Json:
    """Keep a project on this machine only. The next round takes back what this machine has sent of it."""

    def work(change: Change) -> None:
        store, table = change.store, change.store.table(KeptProjects)
        key = existing_project(store, project)
        same = set(store.table(Walls).merged_into(key))
        table.choose(table.chosen() | same if kept else table.chosen() - same)
        if kept:
            store.projects.confirm(key)  # a cluster that is found again under another name would be sent

    engine.writer.write(work)
    engine.events.publish("sync")
    return sync_status(engine, caller)

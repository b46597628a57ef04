"""Anyone can write a file, so its purges erase nothing until the person has agreed."""

from collections.abc import Sequence

from mindgraph.engine.purging.arriving import new_among
from mindgraph.engine.purging.extent import extent_of
from mindgraph.engine.purging.preview import counts
from mindgraph.model.ids import content_id
from mindgraph.model.purges import Purge
from mindgraph.model.times import from_micros, to_micros
from mindgraph.store import Store
from mindgraph.store.purges import Purges
from mindgraph.store.purging import Reach
from mindgraph.sync.progress import Progress


def adopt_harmless(store: Store, purges: Sequence[Purge]) -> list[Purge]:
    """Store the new ones that reach nothing here, so that what they name stays out. Returns the others.

    None is harmless to a profile that syncs, since it would go on to machines that hold other things.
    """
    is_alone, others = Progress.load(store) is None, []
    for purge in new_among(store, purges):
        if is_alone and not _reaches_anything(store, purge):
            store.table(Purges).add(purge, scrubbed=True)
        else:
            others.append(purge)
    return others


def _reaches_anything(store: Store, purge: Purge) -> bool:
    """A project in use counts even if nothing in it is old enough, since its older chats would be barred."""
    extent, reach = extent_of(store, purge), store.table(Reach)
    extent.untitled = {key for key, chat in store.conversations.get(extent.untitled).items() if chat.title}
    return (
        bool(extent.statements)
        or any(counts(store, extent).values())
        or any(reach.conversations_shown_in(p) or reach.statements_shown_in(p) for p in extent.projects)
    )


def hold(store: Store, purges: Sequence[Purge]) -> str:
    """One file's. Returns the id under which they wait, which is the same when it is imported again."""
    key = content_id("held", purges[0].id)
    store.settings.put(_setting(key), [[p.id, to_micros(p.at), sorted(p.marks)] for p in purges])
    return key


def held(store: Store, key: str) -> list[Purge] | None:
    """Those that have yet to be carried out, or None if the id is not one that `hold` gave."""
    saved = store.settings.get(_setting(key), None)
    if saved is None:
        return None
    return new_among(store, [Purge(id_, from_micros(at), frozenset(marks)) for id_, at, marks in saved])


def release(store: Store, key: str) -> None:
    """The id stays known, for a retry."""
    store.settings.put(_setting(key), [])


def _setting(key: str) -> str:
    return f"held-purges/{key}"

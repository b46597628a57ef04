"""Carries out the purges that were made on another machine or in another profile."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from mindgraph.engine.caller import Caller
from mindgraph.engine.change import Change
from mindgraph.engine.purging.erasing import erase
from mindgraph.engine.purging.extent import Extent, extent_of, marks_of
from mindgraph.engine.purging.walls import keeping_hidden, still_needed
from mindgraph.model.decisions import Action, Decision
from mindgraph.model.ids import content_id
from mindgraph.model.purges import Purge
from mindgraph.store import Store
from mindgraph.store.purges import Purges
from mindgraph.store.purging import Reach


def new_among(store: Store, purges: Sequence[Purge]) -> list[Purge]:
    unknown = store.table(Purges).absent([purge.id for purge in purges])
    return list({purge.id: purge for purge in purges if purge.id in unknown}.values())


def apply_purges(change: Change, purges: Sequence[Purge], *, decided: Collection[str] = ()) -> None:
    """Erase what the new ones name. The file is scrubbed afterwards, in the background.

    `decided` are the ids whose visibility comes with the purges, and is not to be decided here.
    """
    store, new = change.store, new_among(change.store, purges)
    for purge in new:  # all of them first, since one may spare what another would reach
        store.table(Purges).add(purge)
    walls: list[Decision] = []
    for purge in new:
        extent = extent_of(store, purge)
        walls += [replace(wall, at=purge.at) for wall in keeping_hidden(store, Caller(), extent)]
        _mark_what_was_moved_in(store, purge, extent)
        erase(change, purge.id, extent)
    needed = [wall for wall in still_needed(store, walls) if wall.target not in decided]
    change.adopt_decisions(needed, synced=True)  # no step of the person's, and so not for `undo`


def _mark_what_was_moved_in(store: Store, purge: Purge, extent: Extent) -> None:
    """A move into a purged project is erased with it, so a further purge tells the other machines."""
    if not extent.projects:
        return
    reach, moved = store.table(Reach), {move.target for move in store.decisions.of_actions([Action.MOVE])}
    chats = (moved & reach.conversations_of(extent.messages)) - extent.conversations
    moved_in = Extent(
        messages=extent.messages.intersection(store.messages.ids_in(chats)),
        statements=extent.statements & (moved | reach.statements_in(chats)),
        cut=chats,
    )
    if marks := marks_of(store, moved_in) - purge.marks:
        further = Purge(content_id("purge", purge.id, *sorted(marks)), purge.at, marks)
        if new_among(store, [further]):
            store.table(Purges).add(further)

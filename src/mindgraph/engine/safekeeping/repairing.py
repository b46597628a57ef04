"""Mending a profile in which some records do not open. It works beside no owner, since none may start."""

from contextlib import closing

from mindgraph.engine.change import Change
from mindgraph.engine.records import Json
from mindgraph.engine.safekeeping.opening import prepare_database
from mindgraph.engine.safekeeping.profiles import vacated
from mindgraph.model.places import Profile
from mindgraph.store import Store
from mindgraph.store.damage import Damage
from mindgraph.vault.profiles import Unlocked

_DERIVED = ("memories", "message_vectors", "statement_vectors", "sketches", "forms", "bookmarks")


def repair(profile: Profile, unlocked: Unlocked, *, dry_run: bool) -> Json:
    """Each damaged record, and whether it is derived, and so is made again, or is lost."""
    with vacated(profile):
        prepare_database(profile, unlocked)  # or a wrong key would be taken for damage to everything
        with closing(Store(profile.database, unlocked.sealer)) as store:
            damage = store.table(Damage)
            found = damage.find()
            if found and not dry_run:
                with store.transaction():
                    change = Change(store, projects_changed=True)
                    for seal, keys in found.items():
                        _follow(change, seal.table, keys)
                        damage.clear(seal, keys)
                    change.settle()
    return {
        "damaged": [
            {"table": seal.table, "id": key, "derived": seal.table in _DERIVED or seal.column == "vector"}
            for seal, keys in found.items()
            for key in keys
        ],
        "repaired": not dry_run,
    }


def _follow(change: Change, table: str, keys: list[str]) -> None:
    store = change.store
    match table:
        case "messages":  # their memories stay
            store.erasure.erase_messages(keys)
            store.bookmarks.clear()  # so that watched files are read again
        case "statements":
            store.table(Damage).distill_again(keys)
            change.erase_statements(keys)
        case "memories":
            change.unsettled.update(store.memories.statements_of(keys))
        case "decisions":
            change.unsettled.update(store.table(Damage).targets_of(keys))
        case "message_vectors":
            store.message_vectors.discard(keys)
        case "statement_vectors":
            store.statement_vectors.discard(keys)

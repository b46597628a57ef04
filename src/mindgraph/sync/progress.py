"""How far this machine has got. It is saved in the same write as the records that it accounts for."""

from dataclasses import asdict, dataclass, field

from mindgraph.store import Store
from mindgraph.sync.exchange import Batch
from mindgraph.sync.locations import Location

_SETTING = "sync"


@dataclass(slots=True)
class Machine:
    name: str = ""
    synced_at: str | None = None  # by its own clock
    has_left: bool = False
    is_given_up: bool = False  # it goes on under another id
    tag: str = ""  # of the head that was last seen
    through: int = 0  # the last batch that was written or tried
    unread: list[int] = field(default_factory=list)  # those of them that were missing or damaged

    def has_read(self, number: int) -> bool:
        return number <= self.through and number not in self.unread


@dataclass(slots=True)
class Progress:
    location: Location
    storage: str  # its id
    profile: str  # the id of the profile that is `machine`; a restored copy has another
    machine: str
    machines: dict[str, Machine]  # with this one
    former: list[str] = field(default_factory=list)  # ids that this machine had before
    next_tag: str = ""  # of a head that may or may not have been written
    to_empty: list[Batch] = field(default_factory=list)  # broken ones, once their records are sent again
    purges: int | None = 0  # how many the storage has been cleared of; None if purged records turned up since

    @property
    def own(self) -> Machine:
        return self.machines[self.machine]

    @classmethod
    def load(cls, store: Store) -> "Progress | None":
        saved = store.settings.get(_SETTING, None)
        if saved is None:
            return None
        saved["location"] = Location(**saved["location"])
        saved["machines"] = {key: Machine(**machine) for key, machine in saved["machines"].items()}
        saved["to_empty"] = list(map(tuple, saved["to_empty"]))
        return cls(**saved)

    def save(self, store: Store) -> None:
        store.settings.put(_SETTING, asdict(self))

    @staticmethod
    def discard(store: Store) -> None:
        store.settings.put(_SETTING, None)

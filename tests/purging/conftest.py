import pytest

from mindgraph.engine.models import Lazy
from mindgraph.vault.sealing import Sealer


class Disk:
    """Knows all that was ever sealed, and so can look for it in the data folder's raw bytes."""

    def __init__(self, folder):
        self.folder = folder
        self.seals = []

    def holding(self, word):
        """The places of the seals with this word in them that can still be found, whole or in part."""
        return self._found(lambda _, text: word.casefold().encode() in text.lower())

    def holding_records(self, ids):
        return self._found(lambda place, _: place.split("/")[1] in ids)

    def _found(self, is_wanted):
        raw = self.raw()
        wanted = [(place, sealed) for place, text, sealed in self.seals.copy() if is_wanted(place, text)]
        return {place for place, sealed in wanted if sealed[:12] in raw or sealed[-16:] in raw}

    def raw(self):
        return b"".join(path.read_bytes() for path in self.folder.rglob("*") if path.is_file())


@pytest.fixture
def without_models(monkeypatch):
    """For histories whose memories are given. Loading the models is most of such a test's time."""
    monkeypatch.setattr(Lazy, "get", lambda _: None)


@pytest.fixture
def disk(home, monkeypatch):
    disk, seal = Disk(home / "data" / "profiles" / "default"), Sealer.seal

    def noting(sealer, data, place):
        sealed = seal(sealer, data, place)
        disk.seals.append((place, bytes(data), sealed))
        return sealed

    monkeypatch.setattr(Sealer, "seal", noting)
    return disk

"""A profile's other secrets, such as the keys to sync's storage. They are in no backup and no export."""

import threading
from pathlib import Path

from mindgraph.model.errors import VaultError
from mindgraph.model.places import Profile, config_folder
from mindgraph.model.private_files import write_private
from mindgraph.vault.keepers import keeper_of
from mindgraph.vault.manifest import Manifest
from mindgraph.vault.sealing import BrokenSealError, Sealer
from mindgraph.vault.system_keyring import delete_entry, read_entry, write_entry


def credentials_entry(profile_id: str) -> str:
    return f"{profile_id}.credentials"


def move_credentials_to_keyring(profile_id: str) -> None:
    file = _file(profile_id)
    if file.exists() and write_entry(credentials_entry(profile_id), file.read_text("ascii", "replace")):
        file.unlink()


def move_credentials_from_keyring(profile_id: str) -> None:
    file, entry = _file(profile_id), credentials_entry(profile_id)
    if not file.exists() and (stored := read_entry(entry)):
        write_private(file, stored)
    delete_entry(entry)


def _file(profile_id: str) -> Path:
    return config_folder() / "keys" / credentials_entry(profile_id)


class Credentials:
    """Kept beside the profile's secret, in the keyring or in a private file, and sealed with it."""

    def __init__(self, profile: Profile, profile_id: str, sealer: Sealer) -> None:
        self._profile = profile
        self._entry = credentials_entry(profile_id)
        self._file = _file(profile_id)
        self._sealer = sealer
        self._lock = threading.Lock()
        self._values: dict[str, str] | None = None  # read once, since a keyring may lock again

    def get(self, name: str) -> str | None:
        with self._lock:
            return self._load().get(name)

    def put(self, name: str, value: str) -> None:
        with self._lock:
            self._save({**self._load(), name: value})

    def drop(self, name: str) -> None:
        with self._lock:
            if name in (values := self._load()):
                self._save({key: value for key, value in values.items() if key != name})

    def _uses_keyring(self) -> bool:
        return keeper_of(Manifest.read(self._profile)) == "keyring"

    def _load(self) -> dict[str, str]:
        if self._values is None:
            try:
                if self._file.exists():
                    stored: str | None = self._file.read_text("ascii")
                else:
                    stored = read_entry(self._entry) if self._uses_keyring() else None
                self._values = self._sealer.unseal_json(bytes.fromhex(stored), self._entry) if stored else {}
            except (ValueError, BrokenSealError):
                self._values = {}  # as good as lost: they are asked for again
            except OSError as error:
                raise VaultError(f"cannot read {self._file} ({error.strerror}): check that file") from None
        return self._values

    def _save(self, values: dict[str, str]) -> None:
        stored = self._sealer.seal_json(values, self._entry).hex()
        try:
            # Windows refuses an entry of over 1,280 characters, which a session token can reach.
            if self._uses_keyring() and write_entry(self._entry, stored):
                self._file.unlink(missing_ok=True)
            else:
                write_private(self._file, stored)
        except OSError as error:
            raise VaultError(f"cannot write {self._file} ({error.strerror}): check that folder") from None
        self._values = values

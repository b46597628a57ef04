"""What lies in the shared storage, in format 1. docs/sync.md describes it.

mindgraph-sync.json            names the format, and tells the right key from a wrong one
machines/ID/head               who that machine is, when it synced, and its last batch's number
machines/ID/00000001.batch     records, as JSON Lines
"""

import hmac
import json
import os
import re
import zlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields
from typing import Any

from mindgraph.model.errors import RecoveryKeyError, SyncError
from mindgraph.sync.storage import Storage
from mindgraph.vault.sealing import BrokenSealError, Sealer

Batch = tuple[str, int]  # its machine and number

_FORMAT, _VERSION = "mindgraph-sync", 1
_MARKER = "mindgraph-sync.json"
_MACHINE = re.compile(r"[0-9a-f]{16}")
_BATCH = re.compile(r"(\d{8})\.batch")


class MissingError(Exception):
    """The file is not there, or not yet."""


class DamagedError(Exception):
    """The file is half copied, was changed, or is another file under this one's name."""


@dataclass(frozen=True, slots=True)
class Head:
    name: str
    synced_at: str
    last: int
    tag: str  # new with each writing
    wanted: Sequence[Batch] = ()  # those that it could not read
    former: Sequence[str] = ()  # ids that it gave up, since a copy of it had them too
    has_left: bool = False


class Exchange:
    """Each file is sealed to its own name, with a key that follows from the recovery key alone."""

    def __init__(self, storage: Storage, secret: bytes) -> None:
        self._storage = storage
        self._sealer = Sealer(hmac.digest(secret, b"mindgraph/1/sync", "sha256"))
        self.url = storage.location.url

    def identify(self) -> str | None:
        """The id that this storage got when it was set up, if it has been. Raises for a wrong key."""
        content = self._storage.get(_MARKER)
        if content is None:
            return None
        try:
            marker = json.loads(content)
            is_newer = marker["format"] == _FORMAT and marker["version"] > _VERSION
            key, check = ("", "") if is_newer else (str(marker["id"]), marker["check"])
        except (ValueError, KeyError, TypeError, RecursionError):
            raise SyncError(
                f"{_MARKER} in {self.url} is damaged or half copied: if waiting does not help, delete it and "
                "run `mindgraph sync init` on the first machine"
            ) from None
        if is_newer:
            raise SyncError(f"a newer MindGraph writes to {self.url}: upgrade to sync")
        if check != self._sealer.fingerprint(key):
            raise RecoveryKeyError(
                f"{self.url} was set up with another key: join it with the recovery key that "
                "`mindgraph sync init` printed"
            )
        return key

    def set_up(self) -> str:
        """Machines' files without the marker are taken over if they have this key, and never overwritten."""
        machines = self.machines()
        if machines and not any(map(self.head, machines)):
            raise SyncError(
                f"{self.url} holds part of a synced memory: wait for the rest, or choose an empty place"
            )
        key = os.urandom(16).hex()
        marker = {"format": _FORMAT, "version": _VERSION, "id": key, "check": self._sealer.fingerprint(key)}
        self._storage.put(_MARKER, json.dumps(marker).encode())
        return key

    def machines(self) -> list[str]:
        return sorted(filter(_MACHINE.fullmatch, self._storage.children("machines")[0]))

    def head(self, machine: str) -> Head | None:
        """None if it is missing or damaged."""
        try:
            given = json.loads(self._read(f"machines/{machine}/head"))
        except (MissingError, DamagedError):
            return None
        given["wanted"] = list(map(tuple, given["wanted"]))
        return Head(**{field.name: given[field.name] for field in fields(Head)})

    def put_head(self, machine: str, head: Head) -> None:
        self._write(f"machines/{machine}/head", json.dumps(asdict(head)).encode())

    def last_listed(self, machine: str) -> int:
        """For a machine whose head cannot be read: the last batch that is truly its own."""
        names = map(_BATCH.fullmatch, self._storage.children(f"machines/{machine}")[1])
        for number in sorted((int(name[1]) for name in names if name), reverse=True):
            try:
                self._read(batch_name((machine, number)))
            except (MissingError, DamagedError):
                continue
            return number
        return 0

    def batch(self, batch: Batch) -> list[dict[str, Any]]:
        return [json.loads(line) for line in self._read(batch_name(batch)).splitlines()]

    def put_batch(self, batch: Batch, records: Sequence[dict[str, Any]]) -> None:
        self._write(batch_name(batch), "".join(json.dumps(record) + "\n" for record in records).encode())

    def drop_copies(self, batches: Sequence[Batch]) -> None:
        """Such as `00000012 (conflicted copy).batch`, which a program that carries the folder has made."""
        for machine in {machine for machine, _ in batches}:
            numbers = tuple(f"{number:08}" for owner, number in batches if owner == machine)
            for name in self._storage.children(f"machines/{machine}")[1]:
                if name.startswith(numbers) and not _BATCH.fullmatch(name):
                    self._storage.delete(f"machines/{machine}/{name}")

    def _read(self, name: str) -> bytes:
        sealed = self._storage.get(name)
        if sealed is None:
            raise MissingError
        try:
            return zlib.decompress(self._sealer.unseal(sealed, f"{_VERSION}/{name}"))
        except BrokenSealError:
            raise DamagedError from None

    def _write(self, name: str, content: bytes) -> None:
        self._storage.put(name, self._sealer.seal(zlib.compress(content), f"{_VERSION}/{name}"))


def batch_name(batch: Batch) -> str:
    return f"machines/{batch[0]}/{batch[1]:08}.batch"

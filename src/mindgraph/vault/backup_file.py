"""The backup file, format 1. It is written and read a megabyte at a time.

    MindGraph backup\\n
    {"format": 1, "key_id": …, "salt": …}\\n
    frames, each a length of four bytes and that many sealed bytes

The first frame is the details as JSON, the last is empty, and each between is a zstd frame of the database.
A frame is sealed to the header and to its own number, so none can be changed, moved or left out unnoticed.
"""

import hashlib
import itertools
import json
import os
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import BinaryIO

import zstandard

from mindgraph.model.errors import BackupError, NewerDataError
from mindgraph.model.private_files import replacing
from mindgraph.vault.sealing import BrokenSealError, Sealer, key_id_of

_MAGIC = b"MindGraph backup\n"
_FORMAT = 1
_CHUNK = 1024 * 1024
_LONGEST_HEADER = 4096
_LENGTH_BYTES = 4


@dataclass(frozen=True, slots=True)
class Details:
    profile: str
    made_at: str
    version: str


def write_backup(destination: Path, database: Path, secret: bytes, details: Details) -> None:
    """The destination appears only once it is whole. Nothing may write to the database meanwhile."""
    fields = {"format": _FORMAT, "key_id": key_id_of(secret), "salt": os.urandom(16).hex()}
    header, sealer = json.dumps(fields).encode() + b"\n", Sealer(secret)
    compressor = zstandard.ZstdCompressor(level=1)
    with database.open("rb") as source, replacing(destination) as file:
        chunks = map(compressor.compress, iter(lambda: source.read(_CHUNK), b""))
        frames = itertools.chain([json.dumps(asdict(details)).encode()], chunks, [b""])
        file.write(_MAGIC + header)
        for frame, place in zip(frames, _places(header), strict=False):
            sealed = sealer.seal(frame, place)
            file.write(len(sealed).to_bytes(_LENGTH_BYTES) + sealed)


def is_backup(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_MAGIC)) == _MAGIC


class BackupReader:
    """`key_id` says which secret it needs."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        if file.read(len(_MAGIC)) != _MAGIC:
            raise BackupError(f"{file.name} is not a MindGraph backup: `mindgraph import` reads exports")
        self._header = file.readline(_LONGEST_HEADER)
        try:
            fields = json.loads(self._header)
            if fields["format"] > _FORMAT:
                raise NewerDataError(f"{file.name} was made by a newer MindGraph: upgrade to restore it")
            self.key_id = str(fields["key_id"])
        except (ValueError, KeyError, TypeError, RecursionError):
            raise self._damaged() from None

    def extract(self, secret: bytes, database: BinaryIO) -> Details:
        """What has been written is good only if this returns."""
        frames, decompressor = self._frames(Sealer(secret)), zstandard.ZstdDecompressor()
        saved = json.loads(next(frames))
        database.writelines(map(decompressor.decompress, frames))
        return Details(saved["profile"], saved["made_at"], saved["version"])

    def _frames(self, sealer: Sealer) -> Iterator[bytes]:
        for place in _places(self._header):
            length = int.from_bytes(self._file.read(_LENGTH_BYTES))
            try:
                frame = sealer.unseal(self._file.read(min(length, 2 * _CHUNK)), place)
            except BrokenSealError:
                raise self._damaged() from None
            if not frame:
                return
            yield frame

    def _damaged(self) -> BackupError:
        return BackupError(f"the backup {self._file.name} is damaged or cut short: use another copy")


def _places(header: bytes) -> Iterator[str]:
    digest = hashlib.sha256(header).hexdigest()
    return (f"backup/{digest}/{number}" for number in itertools.count())

"""DuckDB's failures as sentences that name the cause and the remedy."""

import errno
import os
from pathlib import Path

from mindgraph.model.errors import NewerDataError, StoreError

_NO_ROOM = (
    *(os.strerror(code) for code in (errno.ENOSPC, errno.EFBIG, getattr(errno, "EDQUOT", errno.ENOSPC))),
    "not enough space on the disk",  # Windows
)
_LOCKED = ("Could not set lock", "used by another process")
_OUT_OF_REACH = (os.strerror(errno.EACCES), os.strerror(errno.EROFS), "Access is denied")
_DAMAGED = ("corrupt", "checksum", "not a valid duckdb", "replaying wal", "serializ", "could not read")


def explained(path: Path, error: Exception) -> StoreError:
    said = str(error)
    cause = said.splitlines()[0][:300] if said else type(error).__name__
    if "created with a newer version of DuckDB" in said:
        return NewerDataError(f"{path} was written by a newer MindGraph: upgrade to open it")
    if any(sign in said for sign in _NO_ROOM):
        return StoreError(f"the disk that holds {path} is full: free some space and try again")
    if any(sign in said for sign in _LOCKED):
        return StoreError(f"another program has {path} open: close it and try again")
    if any(sign in said for sign in _OUT_OF_REACH):
        return StoreError(f"the database {path} may not be read or written: check its permissions")
    if any(sign in said.lower() for sign in _DAMAGED):
        return StoreError(
            f"the database {path} is damaged ({cause}): "
            "bring back a backup with `mindgraph restore --replace FILE`"
        )
    return StoreError(f"the database {path} failed ({cause}): check the disk and try again")

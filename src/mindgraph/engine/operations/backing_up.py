"""Backing the profile up. Restoring needs no owner, and is in `engine/safekeeping/restoring.py`."""

from pathlib import Path

from mindgraph.engine.caller import Caller
from mindgraph.engine.engine import Engine
from mindgraph.engine.operations import operation
from mindgraph.engine.records import Json
from mindgraph.engine.safekeeping.backups import back_up
from mindgraph.model.errors import InvalidInputError
from mindgraph.vault.manifest import Manifest


@operation
def backup(engine: Engine, caller: Caller, *, path: Path) -> Json:
    """To a file, or into a folder. It holds every write that had been acknowledged when it began."""
    if not path.is_absolute() or "\0" in str(path):
        raise InvalidInputError("path: give an absolute path")
    written = back_up(engine.profile, engine.store, engine.unlocked.secret, path)
    return {
        "path": str(written),
        "bytes": written.stat().st_size,
        "recovery_key_shown": Manifest.read(engine.profile).recovery_key_shown,
    }

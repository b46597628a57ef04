"""Backing a profile up to one sealed file, while it is in use."""

import threading
from pathlib import Path

from mindgraph import __version__
from mindgraph.model.errors import BackupError
from mindgraph.model.places import BACKUP_SUFFIX, Profile
from mindgraph.model.times import format_time, now
from mindgraph.store import Store
from mindgraph.vault.backup_file import Details, is_backup, write_backup

_one_at_a_time = threading.Lock()


def back_up(profile: Profile, store: Store, secret: bytes, path: Path) -> Path:
    """To `path`, or into it if it is a folder. Returns the file."""
    draft = draft_of(profile)
    try:
        destination = _destination(profile, path)
        with _one_at_a_time:
            try:
                store.copy_to(draft)
                seal_database(draft, destination, profile, secret)
            finally:
                draft.unlink(missing_ok=True)
    except OSError as error:
        raise BackupError(f"cannot write {path} ({error.strerror}): choose another place") from None
    return destination


def seal_database(database: Path, destination: Path, profile: Profile, secret: bytes) -> None:
    write_backup(destination, database, secret, Details(profile.name, format_time(now()), __version__))


def draft_of(profile: Profile) -> Path:
    """The database's copy, as sealed as the database is, that a backup is made from."""
    return profile.folder / "backup.draft"


def _destination(profile: Profile, path: Path) -> Path:
    if path.is_dir():
        path /= f"MindGraph-{profile.name}-{now():%Y-%m-%d-%H%M%S}{BACKUP_SUFFIX}"
    if path.resolve().is_relative_to(profile.folder.parent.resolve()):
        raise BackupError("a backup in a profile's folder would be lost with it: choose another place")
    if path.exists() and not (path.is_file() and (is_backup(path) or not path.stat().st_size)):
        raise BackupError(f"{path} exists and is not a backup: choose another name")
    return path

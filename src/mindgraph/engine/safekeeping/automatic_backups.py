"""The backups that are made before a migration. They lie in the profile's folder."""

import shutil
from contextlib import suppress
from pathlib import Path

from mindgraph.engine.safekeeping.backups import seal_database
from mindgraph.model.errors import BackupError, StoreError
from mindgraph.model.places import BACKUP_SUFFIX, Profile
from mindgraph.model.private_files import make_private_folder
from mindgraph.store.inspection import settle_database
from mindgraph.vault.profiles import Unlocked

_KEPT = 3


def automatic_backups(profile: Profile) -> list[Path]:
    """The oldest first."""
    return sorted(profile.backups.glob(f"*{BACKUP_SUFFIX}"))


def back_up_before(migration: str, profile: Profile, unlocked: Unlocked) -> None:
    """The database must not be open. A migration that keeps failing replaces its own backup, and no other."""
    settle_database(profile.database)
    try:
        make_private_folder(profile.backups)
        destination = profile.backups / f"before-{migration}{BACKUP_SUFFIX}"
        seal_database(profile.database, destination, profile, unlocked.secret)
        for old in [path for path in automatic_backups(profile) if path != destination][: 1 - _KEPT]:
            old.unlink()
    except OSError as error:
        raise BackupError(
            f"the profile has not been upgraded, since no backup can be written in {profile.backups} "
            f"({error.strerror}): make room there and try again"
        ) from None


def drop_automatic_backups(profile: Profile) -> None:
    """Delete them all, with the drafts of any backup that was cut short."""
    try:
        with suppress(FileNotFoundError):
            shutil.rmtree(profile.backups)
    except OSError as error:
        raise StoreError(f"cannot delete {profile.backups} ({error.strerror}): delete it yourself") from None

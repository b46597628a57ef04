"""The backups that are made before a migration. They lie in the profile's folder."""

import shutil
from contextlib import suppress

from mindgraph.model.errors import StoreError
from mindgraph.model.places import Profile


def drop_automatic_backups(profile: Profile) -> int:
    """Delete them all, with the drafts of any backup that was cut short. Returns how many there were."""
    count = len(list(profile.backups.glob("*.mgbackup")))
    try:
        with suppress(FileNotFoundError):
            shutil.rmtree(profile.backups)
    except OSError as error:
        raise StoreError(f"cannot delete {profile.backups} ({error.strerror}): delete it yourself") from None
    return count

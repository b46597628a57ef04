"""Listing, making and shredding profiles. These run outside any owner, so they work where none can start."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from mindgraph.client import Client
from mindgraph.client.locking import FileLock, is_held
from mindgraph.client.spool import Spool
from mindgraph.client.starting import start_lock
from mindgraph.model.errors import (
    InvalidInputError,
    LostKeyError,
    MindGraphError,
    NotFoundError,
    OwnerError,
    VaultError,
)
from mindgraph.model.places import Profile
from mindgraph.vault.keepers import keeper_of
from mindgraph.vault.manifest import Manifest, how_to_recover
from mindgraph.vault.profiles import has_data, unlock
from mindgraph.vault.shredding import destroy_secret

_PATIENCE = 120  # seconds, for an owner that is starting


def exists(profile: Profile) -> bool:
    return profile.manifest.exists() or has_data(profile)


def require(profile: Profile) -> None:
    if not exists(profile):
        raise NotFoundError(f"there is no profile {profile.name!r}: `mindgraph profile list` shows them")


def list_profiles(current: Profile) -> list[dict[str, Any]]:
    """`key` is null for one whose manifest cannot be read."""
    return [
        {
            "name": profile.name,
            "current": profile == current,
            "folder": str(profile.folder),
            "key": keeper_of(manifest) if (manifest := manifest_if_sound(profile)) else None,
            "running": is_held(profile.lock),
        }
        for profile in current.siblings()
    ]


def create_profile(profile: Profile) -> str | None:
    """Returns a notice for the person."""
    if exists(profile):
        raise InvalidInputError(f"the profile {profile.name!r} exists already: choose another name")
    return unlock(profile).notice


def shred_profile(profile: Profile) -> dict[str, Any]:
    """The secret goes first and the manifest last, so that one cut short can be run again."""
    require(profile)
    try:
        manifest = Manifest.read(profile)
    except LostKeyError:
        raise LostKeyError(
            f"{profile.manifest}, which says where the key is, is missing or damaged: "
            f"{how_to_recover(profile)} first, or delete {profile.folder} yourself"
        ) from None
    doomed = [profile, *folder_copies(profile)]
    sharing = [other.name for other in holders_of(manifest.key_id, profile) if other not in doomed]
    try:
        with vacated(profile) as release:
            warnings = destroy_secret(manifest)
            Spool(profile).wipe()
            if profile.backups.exists():
                shutil.rmtree(profile.backups)
            profile.database.unlink(missing_ok=True)
            shutil.rmtree(profile.folder, ignore_errors=True)
            release()  # Windows deletes no file that is open
            shutil.rmtree(profile.folder, ignore_errors=True)
    except OSError as error:
        raise VaultError(
            f"cannot delete {error.filename or profile.folder} ({error.strerror}): "
            "put that right, and shred again"
        ) from None
    if profile.folder.exists():
        warnings.append(f"Some files in {profile.folder} could not be deleted.")
    return {"shredded": profile.name, "same_key": sharing, "warnings": warnings}


def folder_copies(profile: Profile) -> list[Profile]:
    """Profiles that were made by copying its folder, or it by copying theirs. They go when it is shredded."""
    own = manifest_if_sound(profile)
    return [
        other
        for other in profile.siblings()
        if own
        and (manifest := manifest_if_sound(other))
        and manifest.id == own.id
        and not other.folder.samefile(profile.folder)
    ]


def holders_of(key_id: str, beside: Profile) -> list[Profile]:
    """The profiles in the same data folder that have this secret."""
    return [
        profile
        for profile in beside.siblings()
        if (manifest := manifest_if_sound(profile)) and manifest.key_id == key_id
    ]


def manifest_if_sound(profile: Profile) -> Manifest | None:
    try:
        return Manifest.read(profile)
    except MindGraphError:
        return None


@contextmanager
def vacated(profile: Profile) -> Iterator[Callable[[], None]]:
    """Stops the owner and lets no other start, until the end or until what it yields is called."""
    starting, owning = start_lock(profile), FileLock(profile.lock)

    def release() -> None:
        owning.release()
        starting.release()

    try:
        if starting.acquire(_PATIENCE):
            Client(profile).stop()
            if owning.acquire(timeout=2):
                yield release
                return
        raise OwnerError(f"profile {profile.name!r} is in use: run `{profile.command('stop')}` and try again")
    finally:
        release()

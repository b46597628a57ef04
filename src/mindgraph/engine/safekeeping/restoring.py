"""Making a profile of a backup. It runs outside any owner, and deletes nothing that was there."""

import itertools
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from mindgraph.client import Client
from mindgraph.client.locking import FileLock
from mindgraph.engine.safekeeping.profiles import exists, holders_of, vacated
from mindgraph.model.errors import (
    BackupError,
    MindGraphError,
    NewerDataError,
    PassphraseError,
    RecoveryKeyError,
    StoreError,
    VaultError,
)
from mindgraph.model.places import Profile
from mindgraph.model.private_files import make_private_folder, replacing
from mindgraph.store.inspection import inspect_database
from mindgraph.vault.backup_file import BackupReader, Details
from mindgraph.vault.keepers import keeper_of, passphrase_from_environment
from mindgraph.vault.manifest import Manifest
from mindgraph.vault.profiles import install_secret, new_manifest, unlock
from mindgraph.vault.recovery import from_recovery_key
from mindgraph.vault.sealing import key_id_of

# Gives the recovery key, or the passphrase of the profile that it is told of, which has the same secret.
AskKey = Callable[[Profile | None], str]

_LONGEST_STEM = 48  # of a name that is to take a suffix


@dataclass(frozen=True, slots=True, repr=False)
class _Key:
    secret: bytes
    passphrase: str | None = None  # a secret that was under one stays under it
    was_shown: bool = True


def restore(path: Path, profile: Profile, ask_key: AskKey, *, displace: bool = False) -> dict[str, Any]:
    """As `profile` if that is empty or is to be displaced, and else beside it, under a name of its own."""
    try:
        with path.open("rb") as file:
            backup = BackupReader(file)
            key = _find_key(backup.key_id, profile, ask_key)
            with _staging(profile) as staged:
                details = _unpack(backup, key, staged, path)
                restored, notice = _settle(staged, _unused(profile, "restored"), key)
    except OSError as error:
        raise BackupError(
            f"cannot restore {path} ({error.strerror}): check {error.filename or 'the room on the disk'}"
        ) from None
    set_aside = None
    if displace or _is_empty(profile):
        set_aside = _take_place(restored, profile)
        notice = notice and notice.replace(repr(restored.name), repr(profile.name))
        restored = profile
    return {
        "profile": restored.name,
        "set_aside": set_aside and set_aside.name,
        "backup": {"profile": details.profile, "made_at": details.made_at, "version": details.version},
        "warnings": [notice] if notice else [],
    }


def _find_key(key_id: str, profile: Profile, ask_key: AskKey) -> _Key:
    locked = None
    for holder in holders_of(key_id, profile):
        try:
            secret = unlock(holder).secret
        except PassphraseError:
            locked = locked or holder
        except VaultError:
            continue
        else:
            return _key_of(holder, secret, passphrase_from_environment())
    answer = ask_key(locked)
    if not answer.strip():
        either = f", or the passphrase of profile {locked.name!r}" if locked else ""
        raise RecoveryKeyError(f"this backup is sealed: give the recovery key of its profile{either}")
    try:
        secret = from_recovery_key(answer)
    except RecoveryKeyError:
        if locked is None:
            raise
        return _key_of(locked, unlock(locked, answer).secret, answer)
    if key_id_of(secret) != key_id:
        raise RecoveryKeyError("that recovery key is another profile's: give the one that made this backup")
    return _Key(secret)


def _key_of(holder: Profile, secret: bytes, passphrase: str | None) -> _Key:
    manifest = Manifest.read(holder)
    is_wrapped = keeper_of(manifest) == "passphrase"
    return _Key(secret, passphrase if is_wrapped else None, manifest.recovery_key_shown)


@contextmanager
def _staging(beside: Profile) -> Iterator[Profile]:
    """Under a name that no profile can have. What a crash has left there is thrown away."""
    staged = Profile(".restoring", beside.home)
    staged.folder.parent.mkdir(parents=True, exist_ok=True)
    turn = FileLock(staged.folder.with_name(".restoring.lock"))
    if not turn.acquire():
        raise BackupError("another backup is being restored: try again when that is done")
    try:
        shutil.rmtree(staged.folder, ignore_errors=True)
        make_private_folder(staged.folder)
        yield staged
    finally:
        shutil.rmtree(staged.folder, ignore_errors=True)
        turn.release()


def _unpack(backup: BackupReader, key: _Key, staged: Profile, path: Path) -> Details:
    with replacing(staged.database) as database:
        details = backup.extract(key.secret, database)
    try:
        inspect_database(staged.database)
    except NewerDataError:
        raise NewerDataError(
            f"{path} was made by a newer MindGraph ({details.version}): upgrade to restore it"
        ) from None
    except StoreError:
        raise BackupError(f"the database in {path} was damaged when it was made: use another") from None
    return details


def _settle(staged: Profile, restored: Profile, key: _Key) -> tuple[Profile, str | None]:
    """It is a profile before it gets a copy of the secret, so that no copy is out of shredding's sight."""
    manifest = replace(new_manifest(key.secret, is_copy=True), recovery_key_shown=key.was_shown)
    manifest.write(staged)
    staged.folder.rename(restored.folder)
    try:
        return restored, install_secret(restored, manifest, key.secret, key.passphrase)
    except MindGraphError:
        shutil.rmtree(restored.folder, ignore_errors=True)
        raise


def _is_empty(profile: Profile) -> bool:
    """An owner whose profile holds something is left running."""
    if not exists(profile):
        return True
    client = Client(profile)
    try:
        if client.running() and (status := client.call("status"))["conversations"] + status["memories"]:
            return False
        with vacated(profile):
            return inspect_database(profile.database).is_empty
    except MindGraphError:
        return False


def _take_place(restored: Profile, profile: Profile) -> Profile | None:
    """Returns where the profile that stood there has gone. An empty one is kept too, for its key."""
    try:
        make_private_folder(profile.folder)
        with vacated(profile) as release:
            aside = _unused(profile, "replaced") if exists(profile) else None
            if profile.address.exists():  # so that agents which have its port and token go on working
                shutil.copy(profile.address, restored.address)
            release()  # Windows moves no folder in which a file is open
            if aside:
                profile.folder.rename(aside.folder)
                aside.address.unlink(missing_ok=True)
            else:
                shutil.rmtree(profile.folder)
            restored.folder.rename(profile.folder)
    except (OSError, MindGraphError):
        raise BackupError(
            f"the backup is restored as profile {restored.name!r}, but cannot take the name "
            f"{profile.name!r}, which is in use: open it under its own"
        ) from None
    return aside


def _unused(profile: Profile, suffix: str) -> Profile:
    stem = f"{profile.name[:_LONGEST_STEM]}-{suffix}"
    names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    return next(one for name in names if not (one := Profile(name, profile.home)).folder.exists())

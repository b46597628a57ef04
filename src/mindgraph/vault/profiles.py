"""A profile's secret: making it on first use, fetching it, and moving it from one keeper to another.

The secret itself never changes. All this may be done beside a running owner.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from mindgraph.client.locking import FileLock
from mindgraph.model.errors import InvalidInputError, KeyringLockedError, LostKeyError, VaultError
from mindgraph.model.places import Profile
from mindgraph.model.private_files import make_private_folder
from mindgraph.vault.credentials import (
    Credentials,
    move_credentials_from_keyring,
    move_credentials_to_keyring,
)
from mindgraph.vault.keepers import (
    fetch_secret,
    keeper_of,
    key_file,
    passphrase_from_environment,
    write_key_file,
)
from mindgraph.vault.manifest import Manifest, how_to_recover
from mindgraph.vault.recovery import to_recovery_key
from mindgraph.vault.sealing import Sealer, key_id_of
from mindgraph.vault.system_keyring import delete_entry, write_entry

_SHORTEST_PASSPHRASE = 8
_PATIENCE = 120  # seconds: a keyring may be asking for its password


@dataclass(frozen=True, slots=True)
class Unlocked:
    profile_id: str
    secret: bytes = field(repr=False)
    sealer: Sealer
    credentials: Credentials
    notice: str | None = None  # for the person, only when the secret has just been made


def unlock(profile: Profile, passphrase: str | None = None) -> Unlocked:
    """Makes the secret if the profile is new, and never if it has data."""
    notice = None if profile.manifest.exists() else _create(profile)
    manifest = Manifest.read(profile)
    secret = fetch_secret(profile, manifest, passphrase or passphrase_from_environment())
    if not is_secret_of(manifest, secret):
        raise LostKeyError(
            f"the key found for profile {profile.name!r} is not its own: {how_to_recover(profile)}"
        )
    sealer = Sealer(secret)
    return Unlocked(manifest.id, secret, sealer, Credentials(profile, manifest.id, sealer), notice)


def is_secret_of(manifest: Manifest, secret: bytes) -> bool:
    return Sealer(secret).fingerprint(manifest.id) == manifest.check


def has_data(profile: Profile) -> bool:
    return any(profile.folder.glob(f"{profile.database.name}*")) or any(profile.backups.glob("*"))


def reveal_recovery_key(profile: Profile, unlocked: Unlocked) -> str:
    """From then on, the person is no longer reminded of it."""
    if not Manifest.read(profile).recovery_key_shown:
        with _changing_keys(profile):
            replace(Manifest.read(profile), recovery_key_shown=True).write(profile)
    return to_recovery_key(unlocked.secret)


def set_passphrase(profile: Profile, unlocked: Unlocked, passphrase: str | None) -> str | None:
    """None removes it. Returns a notice for the person, if there is one."""
    if passphrase is not None:
        check_passphrase(passphrase)
    with _changing_keys(profile):
        return _keep(profile, Manifest.read(profile), unlocked.secret, passphrase, fallback=None)


def check_passphrase(passphrase: str) -> None:
    if len(passphrase) < _SHORTEST_PASSPHRASE:
        raise InvalidInputError(
            f"a passphrase needs at least {_SHORTEST_PASSPHRASE} characters: use a few unrelated words"
        )


def install_secret(profile: Profile, manifest: Manifest, secret: bytes, passphrase: str | None) -> str | None:
    """For a secret that the caller has found to be the data's own. Returns a notice, if there is one."""
    with _changing_keys(profile):
        return _keep(profile, manifest, secret, passphrase, passphrase_from_environment())


def new_manifest(secret: bytes, *, is_copy: bool) -> Manifest:
    """An original's id follows from its secret, so that its entries are found again if the manifest is lost.

    A copy has an id and entries of its own, so that shredding one leaves the other.
    """
    key_id = key_id_of(secret)
    profile_id = os.urandom(16).hex() if is_copy else key_id
    return Manifest(profile_id, key_id, Sealer(secret).fingerprint(profile_id), "file")


def _create(profile: Profile) -> str | None:
    with _changing_keys(profile):
        if profile.manifest.exists() or has_data(profile):
            return None
        secret = os.urandom(32)
        manifest = new_manifest(secret, is_copy=False)
        try:
            notice = _keep(profile, manifest, secret, None, passphrase_from_environment())
        except KeyringLockedError as error:
            raise KeyringLockedError(f"{error}, or set MINDGRAPH_PASSPHRASE") from None
    offer = (
        f"Profile {profile.name!r} has a new key. Run `{profile.command('key show')}` and write down its "
        "recovery key: nothing else opens it or its backups if this computer's copy is lost."
    )
    return f"{notice}\n{offer}" if notice else offer


def _keep(
    profile: Profile, manifest: Manifest, secret: bytes, passphrase: str | None, fallback: str | None
) -> str | None:
    """The old place is emptied last, so that a crash at any step leaves the secret within reach.

    `fallback` is the passphrase to use if there is no keyring.
    """
    path = key_file(manifest.id)
    if not passphrase and _keyring_takes(manifest.id, secret, may_be_locked=bool(fallback)):
        replace(manifest, keeper="keyring").write(profile)
        path.unlink(missing_ok=True)
        move_credentials_to_keyring(manifest.id)
        return None
    keeper = write_key_file(manifest.id, secret, passphrase or fallback)
    notices = []
    if keeper == "file":
        notices.append(
            f"There is no system keyring, so the key to profile {profile.name!r} is kept in {path}, "
            "which only you can read."
        )
    if manifest.keeper == "keyring":
        try:
            move_credentials_from_keyring(manifest.id)
            delete_entry(manifest.id)
        except KeyringLockedError:
            keeper = "keyring"
            notices.append(f"The keyring that held the key may still do so, as its entry {manifest.id}.")
    replace(manifest, keeper=keeper).write(profile)
    return " ".join(notices) or None


def _keyring_takes(profile_id: str, secret: bytes, *, may_be_locked: bool) -> bool:
    """Over SSH there may be no way to unlock it. A passphrase may then stand in, but never a plain file."""
    try:
        return write_entry(profile_id, secret.hex())
    except KeyringLockedError:
        if may_be_locked:
            return False
        raise


@contextmanager
def _changing_keys(profile: Profile) -> Iterator[None]:
    turn = FileLock(profile.folder / "keys.lock")
    try:
        make_private_folder(profile.folder)
        if not turn.acquire(_PATIENCE):
            raise VaultError("another MindGraph is changing this profile's key: try again")
        yield
    except OSError as error:
        raise VaultError(
            f"cannot use {error.filename or profile.folder} ({error.strerror}): check that folder"
        ) from None
    finally:
        turn.release()


def describe_key(profile: Profile) -> dict[str, Any]:
    manifest = Manifest.read(profile)
    return {"key": keeper_of(manifest), "recovery_key_shown": manifest.recovery_key_shown}

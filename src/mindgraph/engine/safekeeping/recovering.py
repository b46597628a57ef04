"""Giving a profile its secret back from the recovery key."""

from dataclasses import replace

from mindgraph.client.locking import is_held
from mindgraph.engine.safekeeping.profiles import exists, manifest_if_sound, vacated
from mindgraph.model.errors import LostKeyError, NotFoundError, RecoveryKeyError
from mindgraph.model.places import Profile
from mindgraph.store.inspection import inspect_database
from mindgraph.vault.manifest import Manifest
from mindgraph.vault.profiles import check_passphrase, install_secret, is_secret_of, new_manifest
from mindgraph.vault.recovery import from_recovery_key
from mindgraph.vault.sealing import Sealer, key_id_of


def require_recoverable(profile: Profile) -> None:
    if not exists(profile):
        raise NotFoundError(
            f"there is no profile {profile.name!r} to recover: `mindgraph restore` makes one of a backup"
        )


def recover(profile: Profile, recovery_key: str, passphrase: str | None = None) -> str | None:
    """An earlier passphrase is dropped. A wrong key changes nothing. Returns a notice, if there is one."""
    require_recoverable(profile)
    secret = from_recovery_key(recovery_key)
    if passphrase is not None:
        check_passphrase(passphrase)
    try:
        manifest = Manifest.read(profile)
    except LostKeyError:
        manifest = None
    if manifest is None or not is_secret_of(manifest, secret):
        _require_opens(profile, secret, has_other_key=manifest is not None)
        taken = {found.id for found in map(manifest_if_sound, profile.siblings()) if found}
        manifest = new_manifest(secret, is_copy=key_id_of(secret) in taken)
    return install_secret(profile, replace(manifest, recovery_key_shown=True), secret, passphrase)


def _require_opens(profile: Profile, secret: bytes, *, has_other_key: bool) -> None:
    """The manifest is lost, or the database was copied in from another profile, so the data decides."""
    opens: bool | None = False
    if not is_held(profile.lock):  # an owner runs only with the right key
        with vacated(profile):
            opens = inspect_database(profile.database, Sealer(secret)).opens
    if opens is False or (opens is None and has_other_key):
        raise RecoveryKeyError(f"that recovery key is another profile's: give the one of {profile.name!r}")

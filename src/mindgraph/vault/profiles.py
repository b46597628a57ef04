"""Unlocking a profile, and making its secret on first use."""

import json
import os
from dataclasses import dataclass, field

from mindgraph.model.errors import VaultError
from mindgraph.model.places import Profile
from mindgraph.model.private_files import write_private
from mindgraph.vault.credentials import Credentials
from mindgraph.vault.keepers import BEST_FIRST, PlainFile, key_file
from mindgraph.vault.sealing import Sealer


@dataclass(frozen=True, slots=True)
class Unlocked:
    profile_id: str
    secret: bytes = field(repr=False)
    sealer: Sealer
    credentials: Credentials
    keeper: str
    notice: str | None = None  # for the person, only when the secret has just been made


def unlock(profile: Profile) -> Unlocked:
    """The caller holds the profile's lock."""
    if not profile.manifest.exists():
        return _create(profile)
    try:
        manifest = json.loads(profile.manifest.read_bytes())
        profile_id, check = manifest["id"], manifest["check"]
        keeper = {keeper.name: keeper for keeper in BEST_FIRST}[manifest["keeper"]]
    except (ValueError, KeyError, TypeError):
        raise VaultError(f"{profile.manifest} is damaged: put back a good copy") from None
    secret = keeper.fetch(profile_id)
    sealer = Sealer(secret)
    if sealer.fingerprint(profile_id) != check:
        raise VaultError(f"the key found for profile {profile.name!r} is not its own: put back the right one")
    credentials = Credentials(profile_id, sealer, in_keyring=keeper.name == "keyring")
    return Unlocked(profile_id, secret, sealer, credentials, keeper.name)


def _create(profile: Profile) -> Unlocked:
    if profile.database.exists():
        raise VaultError(
            f"{profile.manifest} is missing, and a new key would not open the data beside it: put it back"
        )
    profile_id, secret = os.urandom(16).hex(), os.urandom(32)
    keeper = next(keeper for keeper in BEST_FIRST if keeper.keep(profile_id, secret))
    sealer = Sealer(secret)
    manifest = {"id": profile_id, "keeper": keeper.name, "check": sealer.fingerprint(profile_id)}
    write_private(profile.manifest, json.dumps(manifest))
    notice = None
    if isinstance(keeper, PlainFile):
        notice = (
            f"There is no system keyring, so the key to profile {profile.name!r} is kept in "
            f"{key_file(profile_id)}, which only you can read."
        )
    credentials = Credentials(profile_id, sealer, in_keyring=keeper.name == "keyring")
    return Unlocked(profile_id, secret, sealer, credentials, keeper.name, notice)

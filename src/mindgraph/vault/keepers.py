"""The three places where a profile's secret can be kept. None is inside the data folder."""

import json
import os
import unicodedata
from pathlib import Path

from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

from mindgraph.model.errors import LostKeyError, PassphraseError, VaultError
from mindgraph.model.places import Profile, config_folder
from mindgraph.model.private_files import write_private
from mindgraph.vault.manifest import Keeper, Manifest, how_to_recover
from mindgraph.vault.sealing import BrokenSealError, Sealer
from mindgraph.vault.system_keyring import read_entry

_SCRYPT_COST = 2**17  # key files do not record it, so it cannot change


def key_file(profile_id: str) -> Path:
    return config_folder() / "keys" / f"{profile_id}.json"


def passphrase_from_environment() -> str | None:
    return os.environ.get("MINDGRAPH_PASSPHRASE") or None


def keeper_of(manifest: Manifest) -> Keeper:
    """The key file is believed before the manifest, since the two cannot be changed in one step."""
    try:
        return "passphrase" if b'"wrapped"' in key_file(manifest.id).read_bytes() else "file"
    except OSError:
        return manifest.keeper


def fetch_secret(profile: Profile, manifest: Manifest, passphrase: str | None) -> bytes:
    recover = how_to_recover(profile)
    if manifest.keeper == "keyring" and not key_file(manifest.id).exists():
        try:
            return bytes.fromhex(read_entry(manifest.id) or "?")
        except ValueError:
            raise LostKeyError(f"the system keyring has no key for this profile: {recover}") from None
    content = _read_key_file(key_file(manifest.id), recover)
    if "wrapped" not in content:
        return content["secret"]
    if not passphrase:
        raise PassphraseError(
            f"profile {profile.name!r} is locked with a passphrase: run `{profile.command('unlock')}`, "
            "or set MINDGRAPH_PASSPHRASE"
        )
    try:
        return _wrapper(passphrase, content["salt"]).unseal(content["wrapped"], manifest.id)
    except BrokenSealError:
        raise PassphraseError(f"the passphrase is wrong: try again, or {recover}") from None


def write_key_file(profile_id: str, secret: bytes, passphrase: str | None) -> Keeper:
    content = {"secret": secret}
    if passphrase:
        salt = os.urandom(16)
        content = {"salt": salt, "wrapped": _wrapper(passphrase, salt).seal(secret, profile_id)}
    write_private(key_file(profile_id), json.dumps({name: value.hex() for name, value in content.items()}))
    return "passphrase" if passphrase else "file"


def _read_key_file(path: Path, recover: str) -> dict[str, bytes]:
    try:
        content = json.loads(path.read_bytes())
        names = ("salt", "wrapped") if "wrapped" in content else ("secret",)
        return {name: bytes.fromhex(content[name]) for name in names}
    except FileNotFoundError:
        raise LostKeyError(f"the key file {path} is missing: put it back, or {recover}") from None
    except OSError as error:
        raise VaultError(f"cannot read the key file {path} ({error.strerror}): check that file") from None
    except (ValueError, KeyError, TypeError):
        raise LostKeyError(f"the key file {path} is damaged: put back a good copy, or {recover}") from None


def _wrapper(passphrase: str, salt: bytes) -> Sealer:
    # A terminal and a window may spell the same accent differently.
    typed = unicodedata.normalize("NFC", passphrase).encode(errors="surrogateescape")
    return Sealer(Scrypt(salt=salt, length=32, n=_SCRYPT_COST, r=8, p=1).derive(typed))

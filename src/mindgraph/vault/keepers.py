"""The three places where a profile's secret can be kept. None is inside the data folder."""

import contextlib
import json
import os
from pathlib import Path
from typing import Protocol

import keyring
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt
from keyring.errors import KeyringLocked, PasswordDeleteError

from mindgraph.model.errors import VaultError
from mindgraph.model.places import config_folder
from mindgraph.model.private_files import write_private
from mindgraph.vault.sealing import BrokenSealError, Sealer

_SERVICE = "MindGraph"
_LOCKED = "the system keyring is locked: unlock it and try again"


class Keeper(Protocol):
    name: str

    def keep(self, profile_id: str, secret: bytes) -> bool:
        """Store the secret, or say that this keeper is not available."""

    def fetch(self, profile_id: str) -> bytes: ...


def key_file(profile_id: str) -> Path:
    return config_folder() / "keys" / f"{profile_id}.json"


def _read_key_file(profile_id: str, *fields: str) -> list[bytes]:
    path = key_file(profile_id)
    try:
        content = json.loads(path.read_bytes())
        return [bytes.fromhex(content[field]) for field in fields]
    except OSError as error:
        raise VaultError(f"cannot read the key file {path} ({error.strerror}): put it back") from None
    except (ValueError, KeyError, TypeError):
        raise VaultError(f"the key file {path} is damaged: put back a good copy") from None


class SystemKeyring:
    name = "keyring"

    def keep(self, profile_id: str, secret: bytes) -> bool:
        try:
            keyring.set_password(_SERVICE, profile_id, secret.hex())
            # The null backend accepts a secret and discards it.
            if keyring.get_password(_SERVICE, profile_id) == secret.hex():
                return True
            with contextlib.suppress(PasswordDeleteError):
                keyring.delete_password(_SERVICE, profile_id)
        except KeyringLocked:
            raise VaultError(_LOCKED) from None
        except Exception:  # each backend fails in its own way when its service is absent
            return False
        return False

    def fetch(self, profile_id: str) -> bytes:
        try:
            stored = keyring.get_password(_SERVICE, profile_id)
        except KeyringLocked:
            raise VaultError(_LOCKED) from None
        except Exception as error:
            raise VaultError(
                f"the system keyring, which holds this profile's key, is out of reach "
                f"({type(error).__name__}): start MindGraph from your desktop session"
            ) from None
        try:
            return bytes.fromhex(stored or "?")
        except ValueError:
            raise VaultError(
                f"the system keyring has no key for this profile: restore its {_SERVICE} entry {profile_id}"
            ) from None


class PassphraseFile:
    name = "passphrase"

    @staticmethod
    def _wrapper(passphrase: str, salt: bytes) -> Sealer:
        stretch = Scrypt(salt=salt, length=32, n=2**17, r=8, p=1)
        return Sealer(stretch.derive(passphrase.encode(errors="surrogateescape")))

    def keep(self, profile_id: str, secret: bytes) -> bool:
        passphrase = os.environ.get("MINDGRAPH_PASSPHRASE")
        if not passphrase:
            return False
        salt = os.urandom(16)
        wrapped = self._wrapper(passphrase, salt).seal(secret, profile_id)
        write_private(key_file(profile_id), json.dumps({"salt": salt.hex(), "wrapped": wrapped.hex()}))
        return True

    def fetch(self, profile_id: str) -> bytes:
        passphrase = os.environ.get("MINDGRAPH_PASSPHRASE")
        if not passphrase:
            raise VaultError("this profile is locked with a passphrase: set MINDGRAPH_PASSPHRASE")
        salt, wrapped = _read_key_file(profile_id, "salt", "wrapped")
        try:
            return self._wrapper(passphrase, salt).unseal(wrapped, profile_id)
        except BrokenSealError:
            raise VaultError("the passphrase is wrong: correct MINDGRAPH_PASSPHRASE") from None


class PlainFile:
    name = "file"

    def keep(self, profile_id: str, secret: bytes) -> bool:
        write_private(key_file(profile_id), json.dumps({"secret": secret.hex()}))
        return True

    def fetch(self, profile_id: str) -> bytes:
        return _read_key_file(profile_id, "secret")[0]


BEST_FIRST: tuple[Keeper, ...] = (SystemKeyring(), PassphraseFile(), PlainFile())

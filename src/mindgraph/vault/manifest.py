"""`profile.json`: which secret is the profile's, and where it is kept. It holds nothing secret."""

import json
import re
from dataclasses import asdict, dataclass
from typing import Literal, get_args

from mindgraph.model.errors import LostKeyError, NewerDataError, VaultError
from mindgraph.model.places import Profile
from mindgraph.model.private_files import write_private

Keeper = Literal["keyring", "passphrase", "file"]

_FORMAT = 1
_ID = re.compile("[0-9a-f]{32}")


def how_to_recover(profile: Profile) -> str:
    return f"run `{profile.command('key recover')}` with the recovery key"


@dataclass(frozen=True, slots=True)
class Manifest:
    id: str  # names the keyring's entries and the key file
    key_id: str  # the same for all that share a secret: a profile, its backups, and those restored from them
    check: str
    keeper: Keeper  # a key file overrules it, so "keyring" says only that the keyring may hold the secret
    recovery_key_shown: bool = False

    @classmethod
    def read(cls, profile: Profile) -> "Manifest":
        path, remedy = profile.manifest, f"put back a good copy, or {how_to_recover(profile)}"
        try:
            saved = json.loads(path.read_bytes())
            if saved.get("format", _FORMAT) > _FORMAT:
                raise NewerDataError(f"{path} was written by a newer MindGraph: upgrade to open it")
            if not _ID.fullmatch(saved["id"]) or saved["keeper"] not in get_args(Keeper):
                raise ValueError
            key_id, shown = saved.get("key_id", saved["id"]), saved.get("recovery_key_shown", False)
            return cls(saved["id"], key_id, saved["check"], saved["keeper"], shown)
        except FileNotFoundError:
            raise LostKeyError(
                f"{path} is missing, and a new key would not open the data beside it: {remedy}"
            ) from None
        except OSError as error:
            raise VaultError(f"cannot read {path} ({error.strerror}): check that file") from None
        except (ValueError, KeyError, TypeError, AttributeError):
            raise LostKeyError(f"{path} is damaged: {remedy}") from None

    def write(self, profile: Profile) -> None:
        write_private(profile.manifest, json.dumps({"format": _FORMAT} | asdict(self)))

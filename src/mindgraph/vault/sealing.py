"""AES-256-GCM for what is stored, and a keyed hash for what must be looked up."""

import hmac
import json
import os
from typing import Any

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from mindgraph.model.errors import VaultError

_NONCE_BYTES = 12


class BrokenSealError(VaultError):
    """The bytes were changed, moved from another record, or sealed with another secret."""


def _derive(secret: bytes, purpose: str) -> bytes:
    return HKDF(SHA256(), length=32, salt=None, info=f"mindgraph/1/{purpose}".encode()).derive(secret)


def key_id_of(secret: bytes) -> str:
    """Names a secret without giving it away."""
    return _derive(secret, "id")[:16].hex()


class Sealer:
    """`place` names the record that the bytes belong to, so that they open nowhere else."""

    def __init__(self, secret: bytes) -> None:
        self._cipher = AESGCM(_derive(secret, "seal"))
        self._lookup_key = _derive(secret, "lookup")

    def seal(self, data: bytes, place: str) -> bytes:
        nonce = os.urandom(_NONCE_BYTES)
        return nonce + self._cipher.encrypt(nonce, data, place.encode())

    def unseal(self, sealed: bytes, place: str) -> bytes:
        try:
            return self._cipher.decrypt(sealed[:_NONCE_BYTES], sealed[_NONCE_BYTES:], place.encode())
        except (InvalidTag, ValueError):
            raise BrokenSealError(
                f"the record {place} is damaged or was tampered with: "
                "run `mindgraph repair`, or restore a backup"
            ) from None

    def seal_json(self, value: Any, place: str) -> bytes:
        return self.seal(json.dumps(value, ensure_ascii=False).encode(errors="surrogatepass"), place)

    def unseal_json(self, sealed: bytes, place: str) -> Any:
        return json.loads(self.unseal(sealed, place).decode(errors="surrogatepass"))

    def fingerprint(self, text: str) -> str:
        return hmac.digest(self._lookup_key, text.encode(errors="surrogatepass"), "sha256")[:8].hex()

"""What a browser seals for a profile, so that its queue is of no use to anyone else.

An envelope is gzip under AES-256-GCM, with a key that HKDF-SHA256 derives from ECDH on P-256 between the
profile's key and one made for that envelope alone. The sealing half is app/extension/worker/envelope.js.
"""

import zlib

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from mindgraph.model.errors import InvalidInputError

_CURVE = ec.SECP256R1()
_PURPOSE = b"mindgraph browser envelope 1"
_POINT_BYTES = 65
_NONCE = bytes(12)  # no key is used twice
_LARGEST_CONTENT = 64 * 2**20


def new_envelope_key() -> str:
    return f"{ec.generate_private_key(_CURVE).private_numbers().private_value:x}"


def public_half(key: str) -> bytes:
    return _private(key).public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)


def open_envelope(key: str, envelope: bytes) -> bytes:
    """The envelope is the sender's public key, then the sealed content."""
    unpacking = zlib.decompressobj(wbits=31)
    try:
        sender = ec.EllipticCurvePublicKey.from_encoded_point(_CURVE, envelope[:_POINT_BYTES])
        secret = HKDF(SHA256(), 32, None, _PURPOSE).derive(_private(key).exchange(ec.ECDH(), sender))
        packed = AESGCM(secret).decrypt(_NONCE, envelope[_POINT_BYTES:], None)
        content = unpacking.decompress(packed, _LARGEST_CONTENT)
    except (ValueError, InvalidTag, zlib.error):
        raise InvalidInputError("this chat was sealed for another profile: open it again") from None
    if not unpacking.eof:
        raise InvalidInputError(f"this chat is over {_LARGEST_CONTENT // 2**20} MB: import it from an export")
    return content


def _private(key: str) -> ec.EllipticCurvePrivateKey:
    return ec.derive_private_key(int(key, 16), _CURVE)

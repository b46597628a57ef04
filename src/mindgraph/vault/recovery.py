"""A profile's secret as a key that a person can write down: 14 groups of four, in Crockford's base 32."""

import hashlib
import re
import unicodedata

from mindgraph.model.errors import RecoveryKeyError

_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_LOOKALIKES = str.maketrans("OILU", "011V")
_SECRET_BYTES, _CHECKSUM_BYTES = 32, 3
_LENGTH = (_SECRET_BYTES + _CHECKSUM_BYTES) * 8 // 5
_GROUP = 4
_PRINTED = re.compile(r"\b[0-9A-Z]{4}(?:-[0-9A-Z]{4}){13}\b")


def to_recovery_key(secret: bytes) -> str:
    number = int.from_bytes(secret + _checksum(secret))
    symbols = "".join(_ALPHABET[number >> 5 * place & 31] for place in reversed(range(_LENGTH)))
    return "-".join(symbols[start : start + _GROUP] for start in range(0, _LENGTH, _GROUP))


def from_recovery_key(text: str) -> bytes:
    """Forgives case, spacing, punctuation and lookalike letters, and finds a printed key among other words.

    Its errors never repeat the key.
    """
    text = unicodedata.normalize("NFKC", text).upper()
    printed = _PRINTED.search(text)
    symbols = "".join(filter(str.isalnum, printed[0] if printed else text)).translate(_LOOKALIKES)
    if len(symbols) != _LENGTH:
        raise RecoveryKeyError(
            f"a recovery key has {_LENGTH} letters and digits, and this has {len(symbols)}: give all of it"
        )
    if (secret := _decode(symbols)) is None:
        group = _miscopied_group(symbols)
        remedy = f"check group {group} of 14" if group else "check it group by group"
        raise RecoveryKeyError(f"the recovery key is miscopied: {remedy}")
    return secret


def _checksum(secret: bytes) -> bytes:
    return hashlib.sha256(b"mindgraph/1/recovery" + secret).digest()[:_CHECKSUM_BYTES]


def _decode(symbols: str) -> bytes | None:
    number = 0
    for symbol in symbols:
        if symbol not in _ALPHABET:
            return None
        number = number << 5 | _ALPHABET.index(symbol)
    content = number.to_bytes(_SECRET_BYTES + _CHECKSUM_BYTES)
    secret = content[:_SECRET_BYTES]
    return secret if content[_SECRET_BYTES:] == _checksum(secret) else None


def _miscopied_group(symbols: str) -> int | None:
    """Where one wrong symbol would explain the checksum, counting from 1."""
    for place in range(_LENGTH):
        if any(_decode(symbols[:place] + other + symbols[place + 1 :]) for other in _ALPHABET):
            return place // _GROUP + 1
    return None

"""MindGraph's entries in the system keyring. Each backend fails in its own way when its service is absent."""

from contextlib import suppress

import keyring
from keyring.errors import KeyringLocked

from mindgraph.model.errors import KeyringLockedError

_SERVICE = "MindGraph"
_LOCKED = "the system keyring is locked: unlock it and try again"
_MOST_COPIES = 10


def read_entry(name: str) -> str | None:
    try:
        return keyring.get_password(_SERVICE, name)
    except KeyringLocked:
        raise KeyringLockedError(_LOCKED) from None
    except Exception as error:
        raise KeyringLockedError(
            f"the system keyring, which holds this profile's key, is out of reach "
            f"({type(error).__name__}): start MindGraph from your desktop session"
        ) from None


def write_entry(name: str, value: str) -> bool:
    """False where there is no keyring that keeps it."""
    try:
        keyring.set_password(_SERVICE, name, value)
        # The null backend accepts a value and discards it.
        return keyring.get_password(_SERVICE, name) == value
    except KeyringLocked:
        raise KeyringLockedError(_LOCKED) from None
    except Exception:
        return False


def delete_entry(name: str) -> None:
    # Only reading tells whether it has gone. Secret Service deletes just the first match, a chain of
    # backends asks just its first, and macOS raises the same error for "absent" as for "denied".
    for _ in range(_MOST_COPIES):
        if read_entry(name) is None:
            return
        with suppress(Exception):
            keyring.delete_password(_SERVICE, name)
    raise KeyringLockedError(
        f"the system keyring will not let go of its {_SERVICE} entry {name}: delete it there, and try again"
    )

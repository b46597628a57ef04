"""A keyring in memory that can be locked, and what else the tests of keys share."""

from contextlib import contextmanager

import keyring
from keyring.backend import KeyringBackend
from keyring.errors import KeyringLocked, PasswordDeleteError, PasswordSetError

from mindgraph.model.places import config_folder

_LONGEST = 1280  # as on Windows


class Keychain(KeyringBackend):
    priority = 0

    def __init__(self):
        super().__init__()
        self.entries, self.locked = {}, False

    def _open(self):
        if self.locked:
            raise KeyringLocked
        return self.entries

    def get_password(self, service, username):
        return self._open().get((service, username))

    def set_password(self, service, username, password):
        if len(password) > _LONGEST:
            raise PasswordSetError
        self._open()[service, username] = password

    def delete_password(self, service, username):
        if self._open().pop((service, username), None) is None:
            raise PasswordDeleteError


@contextmanager
def keyring_in_use(backend):
    before = keyring.get_keyring()
    keyring.set_keyring(backend)
    try:
        yield backend
    finally:
        keyring.set_keyring(before)


def key_files():
    return list(config_folder().glob("keys/*"))


def contents(folder):
    """Every file's bytes but the locks', by name."""
    files = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock")
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}

"""Destroying a profile's secret and credentials, wherever they are kept."""

import os
from pathlib import Path

from mindgraph.model.errors import KeyringLockedError
from mindgraph.vault.credentials import credentials_entry
from mindgraph.vault.keepers import key_file
from mindgraph.vault.manifest import Manifest
from mindgraph.vault.system_keyring import delete_entry, read_entry


def destroy_secret(manifest: Manifest) -> list[str]:
    """Returns warnings for the person. If the secret's own keyring is locked, nothing is destroyed."""
    path, warnings = key_file(manifest.id), []
    if manifest.keeper == "keyring":
        try:
            if read_entry(manifest.id) is None and not path.exists():
                warnings.append(f"This session's keyring had no key for it. Another may, as {manifest.id}.")
            delete_entry(credentials_entry(manifest.id))
            delete_entry(manifest.id)
        except KeyringLockedError:
            if not path.exists():
                raise
            warnings.append(f"A keyring that is out of reach may still hold the key, as {manifest.id}.")
    for file in path.parent.glob(f"*{manifest.id}.*"):  # also the drafts that a crash has left
        _overwrite(file)
        file.unlink()
    return warnings


def _overwrite(path: Path) -> None:
    """Flash storage and snapshots may keep the old blocks even so."""
    path.chmod(0o600)
    with path.open("r+b") as file:
        file.write(bytes(path.stat().st_size))
        file.flush()
        os.fsync(file.fileno())

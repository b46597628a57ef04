"""Hook events that found no owner. They lie in the clear, outside the data folder, until one takes them."""

import hashlib
import os
import shutil
from pathlib import Path

from mindgraph.model.places import Profile, config_folder
from mindgraph.model.private_files import make_private_folder, write_private


class Spool:
    def __init__(self, profile: Profile) -> None:
        self.folder = config_folder() / "spool" / hashlib.sha256(os.fsencode(profile.folder)).hexdigest()[:16]

    def put(self, request_id: str, text: str) -> None:
        make_private_folder(self.folder.parent)
        write_private(self.folder / f"{request_id}.json", text)

    def waiting(self) -> list[Path]:
        """The oldest first. Each file's stem is its request id."""
        try:
            names = os.listdir(self.folder)  # noqa: PTH208 (the owner asks very often)
        except OSError:
            return []
        return [self.folder / name for name in sorted(names) if name.endswith(".json")]

    def wipe(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

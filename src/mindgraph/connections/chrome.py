"""Unpacks the browser extension."""

import json
import shutil
from functools import cache
from pathlib import Path

from mindgraph.model.errors import MindGraphError
from mindgraph.model.places import data_folder


def extension_folder() -> Path:
    """Chrome knows an unpacked extension by its path, so there is one for all versions and profiles."""
    return data_folder() / "chrome-extension"


def unpack_extension() -> Path:
    shipped, folder = _shipped(), extension_folder()
    try:
        wanted = {file.relative_to(shipped) for file in shipped.rglob("*") if file.is_file()}
        for name in wanted:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(shipped / name, folder / name)
        for file in list(folder.rglob("*")):
            if file.is_file() and file.relative_to(folder) not in wanted:
                file.unlink()
    except OSError as error:
        raise MindGraphError(
            f"cannot unpack the extension into {folder} ({error.strerror}): check that folder"
        ) from None
    return folder


@cache
def extension_version() -> str:
    return str(json.loads((_shipped() / "manifest.json").read_bytes())["version"])


def _shipped() -> Path:
    """A wheel carries it inside the package; a checkout has it in app/."""
    package = Path(__file__).resolve().parents[1]
    packaged = package / "extension"
    return packaged if packaged.is_dir() else package.parents[1] / "app" / "extension"

"""How another program starts this installation: from a venv, from `uv tool` or as the packaged app.

Paths are absolute and arguments are lists, since clients have their own PATH and no shell is involved.
"""

import os
import sys
from pathlib import Path

from mindgraph.model.places import DEFAULT_PROFILE, Profile, models_folder

HOOK_MODULE = "mindgraph.agents.hook"
# Clients start their servers with few variables. Without these, MindGraph would look in other folders.
_FOLDER_VARIABLES = ("XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME")
_KEYRING_BUS = "DBUS_SESSION_BUS_ADDRESS"
VARIABLES = ("MINDGRAPH_HOME", "MINDGRAPH_PROFILE", "MINDGRAPH_MODELS", *_FOLDER_VARIABLES, _KEYRING_BUS)


def is_packaged() -> bool:
    return bool(getattr(sys, "frozen", False))


def leave_bundle_environment() -> None:
    """For the packaged programs, as they start: what they run in turn must not load their libraries."""
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # an owner sets itself up anew, and outlives them
    if sys.platform == "linux":
        os.environ.pop("LD_LIBRARY_PATH", None)
        if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
            os.environ["LD_LIBRARY_PATH"] = original


def main_program() -> str:
    """The packaged `mindgraph`, also when the hook beside it is asking, or else this Python."""
    return _beside("mindgraph") if is_packaged() else sys.executable


def mindgraph_command(*arguments: str) -> list[str]:
    return [main_program(), *arguments] if is_packaged() else [*_module("mindgraph"), *arguments]


def hook_command() -> list[str]:
    return [_beside("mindgraph-hook")] if is_packaged() else _module(HOOK_MODULE)


def variables_for(profile: Profile) -> dict[str, str]:
    """What a program needs in order to reach this profile. Never the passphrase."""
    variables = {name: os.environ[name] for name in _FOLDER_VARIABLES if os.environ.get(name)}
    if os.environ.get(_KEYRING_BUS, "").startswith("unix:path=/run/user/"):  # others change at each login
        variables[_KEYRING_BUS] = os.environ[_KEYRING_BUS]
    if os.environ.get("MINDGRAPH_HOME"):
        variables["MINDGRAPH_HOME"] = str(profile.home)
    if os.environ.get("MINDGRAPH_MODELS"):
        variables["MINDGRAPH_MODELS"] = str(models_folder())
    if profile.name != DEFAULT_PROFILE:
        variables["MINDGRAPH_PROFILE"] = profile.name
    return variables


def _module(name: str) -> list[str]:
    # pythonw opens no console window. -P keeps the agent's folder off the import path.
    return [_beside("pythonw") if sys.platform == "win32" else sys.executable, "-P", "-m", name]


def _beside(name: str) -> str:
    # Not resolved: a venv's Python is a link to one that lacks its packages.
    return str(Path(sys.executable).with_name(f"{name}.exe" if sys.platform == "win32" else name))

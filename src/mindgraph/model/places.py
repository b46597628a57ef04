"""Where MindGraph keeps things on each system."""

import os
import re
import sys
from dataclasses import dataclass
from pathlib import Path

from mindgraph.model.errors import InvalidInputError

DEFAULT_PROFILE = "default"
BACKUP_SUFFIX = ".mgbackup"
_PROFILE_NAME = re.compile(r"\w[\w .-]{0,63}(?<![ .])")


def _from_environment(variable: str) -> Path | None:
    value = os.environ.get(variable)
    return Path(value).expanduser().resolve() if value else None


def _system_folder(*, xdg: str, linux: str, macos: str, windows: str) -> Path:
    if sys.platform == "win32":
        return (_from_environment("LOCALAPPDATA") or Path.home() / "AppData/Local") / "MindGraph" / windows
    if sys.platform == "darwin":
        return Path.home() / "Library" / macos
    return (_from_environment(xdg) or Path.home() / linux) / "mindgraph"


def data_folder() -> Path:
    return _from_environment("MINDGRAPH_HOME") or _system_folder(
        xdg="XDG_DATA_HOME", linux=".local/share", macos="Application Support/MindGraph", windows="Data"
    )


def config_folder() -> Path:
    """Apart from the data folder, so that a copy of the data never carries a key file with it."""
    return _system_folder(
        xdg="XDG_CONFIG_HOME", linux=".config", macos="Preferences/MindGraph", windows="Config"
    )


def models_folder() -> Path:
    cache = _system_folder(xdg="XDG_CACHE_HOME", linux=".cache", macos="Caches/MindGraph", windows="Cache")
    return _from_environment("MINDGRAPH_MODELS") or cache / "models"


def asset(name: str) -> Path:
    """A shipped file. A wheel carries assets/ inside the package; a checkout has it at the top."""
    package = Path(__file__).resolve().parents[1]
    packaged = package / "assets"
    return (packaged if packaged.is_dir() else package.parents[1] / "assets") / name


@dataclass(frozen=True, slots=True)
class Profile:
    """One person's memory: a folder with its own database, secret and owner process."""

    name: str
    home: Path

    @classmethod
    def named(cls, name: str | None = None) -> "Profile":
        name = name or os.environ.get("MINDGRAPH_PROFILE") or DEFAULT_PROFILE
        if not _PROFILE_NAME.fullmatch(name):
            raise InvalidInputError(
                f"{name[:70]!r} cannot name a profile: use letters, digits, spaces, '.', '-' and '_'"
            )
        return cls(name, data_folder())

    def command(self, words: str) -> str:
        """What a person would type to run a command on this profile."""
        name = f'"{self.name}"' if " " in self.name else self.name
        return f"mindgraph {words}" + ("" if name == DEFAULT_PROFILE else f" --profile {name}")

    def siblings(self) -> list["Profile"]:
        """Every profile that has been made in this data folder, by name."""
        folders = {
            path.parent.name
            for file in (self.manifest, self.database)
            for path in self.folder.parent.glob(f"*/{file.name}")
        }
        return [Profile(name, self.home) for name in sorted(folders) if _PROFILE_NAME.fullmatch(name)]

    @property
    def folder(self) -> Path:
        return self.home / "profiles" / self.name

    @property
    def database(self) -> Path:
        return self.folder / "memory.duckdb"

    @property
    def manifest(self) -> Path:
        return self.folder / "profile.json"

    @property
    def backups(self) -> Path:
        """Where the automatic backups lie."""
        return self.folder / "backups"

    @property
    def address(self) -> Path:
        """The owner's port and token."""
        return self.folder / "owner.json"

    @property
    def lock(self) -> Path:
        return self.folder / "owner.lock"

    @property
    def log(self) -> Path:
        return self.folder / "owner.log"

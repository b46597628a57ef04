"""Starting a profile's owner at login, so that watched folders are read and no agent waits for it."""

import importlib
import plistlib
import re
import subprocess
import sys
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path
from typing import Any

from mindgraph.client.programs import is_packaged, mindgraph_command, variables_for
from mindgraph.connections.files import Edit, read_text
from mindgraph.model.errors import InvalidInputError
from mindgraph.model.places import DEFAULT_PROFILE, Profile
from mindgraph.sources.tool_folders import application_settings

_RUN_KEY = r"Software\Microsoft\Windows\CurrentVersion\Run"
_APPROVED_KEY = r"Software\Microsoft\Windows\CurrentVersion\Explorer\StartupApproved\Run"
_LONGEST_RUN_VALUE = 260


class LoginItem(ABC):
    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self._name = "mindgraph" if profile.name == DEFAULT_PROFILE else f"mindgraph-{profile.name}"

    @property
    @abstractmethod
    def place(self) -> str: ...

    @abstractmethod
    def is_on(self) -> bool: ...

    @abstractmethod
    def turn(self, *, on: bool) -> None: ...

    def describe(self) -> dict[str, object]:
        return {"on": self.is_on(), "place": self.place}


def login_item(profile: Profile) -> LoginItem:
    kinds: dict[str, type[LoginItem]] = {"win32": RunValue, "darwin": LaunchAgent}
    return kinds.get(sys.platform, DesktopEntry)(profile)


class _LoginFile(LoginItem):
    @abstractmethod
    def _path(self) -> Path: ...

    @abstractmethod
    def _content(self) -> str: ...

    @property
    def place(self) -> str:
        return str(self._path())

    def is_on(self) -> bool:
        text = read_text(self._path())
        # A desktop's own settings switch an entry off by marking it.
        return text is not None and not re.search(r"(?m)^(Hidden=true|X-GNOME-Autostart-enabled=false)", text)

    def turn(self, *, on: bool) -> None:
        before, after = read_text(self._path()), self._content() if on else None
        if before != after:
            Edit(self._path(), before, after, "start at login").apply()


class DesktopEntry(_LoginFile):
    def _path(self) -> Path:
        return application_settings() / "autostart" / f"{self._name}.desktop"

    def _content(self) -> str:
        variables = [f"{name}={value}" for name, value in variables_for(self._profile).items()]
        # In the foreground, since systemd ends whatever an autostarted program leaves behind.
        command = (["env", *variables] if variables else []) + mindgraph_command("serve")
        line = " ".join(map(_desktop_argument, command))
        return f"[Desktop Entry]\nType=Application\nName=MindGraph\nExec={line}\nTerminal=false\n"


def _desktop_argument(argument: str) -> str:
    """Escaped twice: as an argument, and as a string value."""
    quoted = '"' + re.sub(r'(["`$\\])', r"\\\1", argument) + '"'
    return quoted.replace("\\", "\\\\").replace("\n", "\\n").replace("%", "%%")


class LaunchAgent(_LoginFile):
    def _path(self) -> Path:
        return Path.home() / "Library" / "LaunchAgents" / f"app.{self._name}.plist"

    def _content(self) -> str:
        agent = {
            "Label": self._path().stem,
            "ProgramArguments": mindgraph_command("serve"),
            "EnvironmentVariables": variables_for(self._profile),
            "RunAtLoad": True,
        }
        return plistlib.dumps(agent).decode()


class RunValue(LoginItem):
    @property
    def place(self) -> str:
        return rf"HKEY_CURRENT_USER\{_RUN_KEY}\{self._name}"

    def is_on(self) -> bool:
        # Task Manager switches an item off by making the first byte of its approval odd.
        return self._value(_RUN_KEY) is not None and not (self._value(_APPROVED_KEY) or b"\0")[0] % 2

    def turn(self, *, on: bool) -> None:
        registry = _registry()
        line = self._command_line() if on else None
        for path in (_APPROVED_KEY, _RUN_KEY):
            with suppress(FileNotFoundError), registry.CreateKey(registry.HKEY_CURRENT_USER, path) as key:
                if line and path == _RUN_KEY:
                    registry.SetValueEx(key, self._name, 0, registry.REG_SZ, line)
                else:
                    registry.DeleteValue(key, self._name)

    def _command_line(self) -> str:
        """The value cannot carry variables: Windows gives it those of the account."""
        chosen = [] if self._profile.name == DEFAULT_PROFILE else ["--profile", self._profile.name]
        command = mindgraph_command("serve", *chosen)
        if is_packaged():  # that is a console program, which gets no window from a headless console host
            command = ["conhost.exe", "--headless", *command]
        line = subprocess.list2cmdline(command)
        if len(line) > _LONGEST_RUN_VALUE:
            raise InvalidInputError("MindGraph's path is too long to start at login: install it higher up")
        return line

    def _value(self, path: str) -> Any:
        registry = _registry()
        try:
            with registry.OpenKey(registry.HKEY_CURRENT_USER, path) as key:
                return registry.QueryValueEx(key, self._name)[0]
        except FileNotFoundError:
            return None


def _registry() -> Any:
    return importlib.import_module("winreg")

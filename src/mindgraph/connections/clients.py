"""The AI clients that can be set up, where each keeps its servers, and the plan for connecting them."""

import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mindgraph.connections.claude_code import Plugin
from mindgraph.connections.files import Edit
from mindgraph.connections.servers import ServerList, TomlServerList
from mindgraph.model.errors import InvalidInputError
from mindgraph.model.places import Profile
from mindgraph.sources import tool_folders


@dataclass(frozen=True, slots=True)
class AgentClient:
    name: str
    label: str
    servers: ServerList
    folder: Path  # there once the client has been run
    program: str | None
    plugin: Plugin | None = None

    @property
    def is_installed(self) -> bool:
        return self.folder.is_dir() or bool(self.program and shutil.which(self.program))

    def describe(self) -> dict[str, Any]:
        """`state` is `connected`, `broken`, `available` or `absent`."""
        try:
            entry, problem = self.servers.entry(), None
        except InvalidInputError as error:
            entry, problem = None, str(error)
        if entry and "command" in entry and not shutil.which(str(entry["command"])):
            problem = f"{self.label} starts a MindGraph that is gone: run `mindgraph connect {self.name}`"
        idle = "available" if self.is_installed else "absent"
        return {
            "client": self.name,
            "label": self.label,
            "path": str(self.plugin.folder if self.plugin else self.servers.path),
            "state": idle if entry is None else "broken" if problem else "connected",
            "problem": problem,
        }


def known_clients() -> list[AgentClient]:
    def listing(name: str, label: str, program: str | None, servers: ServerList) -> AgentClient:
        return AgentClient(name, label, servers, servers.path.parent, program)

    plugin, settings = Plugin(), tool_folders.application_settings()
    desktop = ServerList(_claude_desktop_folder(settings) / "claude_desktop_config.json")
    vscode = ServerList(settings / "Code" / "User" / "mcp.json", "servers", {"type": "stdio"})
    # Codex waits 10 s by default, which the first start of the day can exceed.
    codex = TomlServerList(
        tool_folders.codex_folder() / "config.toml", "mcp_servers", {"startup_timeout_sec": 60}
    )
    claude = tool_folders.claude_code_folder()
    return [
        AgentClient("claude-code", "Claude Code", plugin.servers, claude, "claude", plugin),
        listing("claude-desktop", "Claude Desktop", None, desktop),
        listing("cursor", "Cursor", "cursor", ServerList(tool_folders.cursor_agent_folder() / "mcp.json")),
        listing("vscode", "VS Code", "code", vscode),
        listing("codex", "Codex", "codex", codex),
        listing(
            "gemini-cli",
            "Gemini CLI",
            "gemini",
            ServerList(tool_folders.gemini_cli_folder() / "settings.json"),
        ),
    ]


def _claude_desktop_folder(settings: Path) -> Path:
    if sys.platform == "win32":  # the Store's build reads a copy of its own
        packages = Path(os.environ.get("LOCALAPPDATA") or Path.home() / "AppData/Local") / "Packages"
        return next(packages.glob("Claude_*/LocalCache/Roaming/Claude"), settings / "Claude")
    return settings / "Claude"


class Plan:
    """What connecting or removing would change. One client's trouble does not hold up the others."""

    def __init__(
        self, profile: Profile, name: str | None, *, remove: bool, prompt_hook: bool | None = None
    ) -> None:
        """With no `name`, every client that is installed."""
        known = known_clients()
        self._clients = [c for c in known if (c.name == name if name else c.is_installed)]
        if name and not self._clients:
            names = ", ".join(client.name for client in known)
            raise InvalidInputError(f"{name[:40]!r} is no client that MindGraph knows: choose from {names}")
        self._remove = remove
        self._edits: dict[str, list[Edit]] = {}
        self._errors: dict[str, str] = {}
        self._is_applied = False
        for client in self._clients:
            try:
                if remove:
                    edits = (client.plugin or client.servers).disconnecting()
                elif client.plugin:
                    edits = client.plugin.connecting(profile, prompt_hook)
                else:
                    edits = client.servers.connecting(profile)
            except InvalidInputError as error:
                edits, self._errors[client.name] = [], str(error)
            self._edits[client.name] = edits

    @property
    def has_changes(self) -> bool:
        return any(self._edits.values())

    def apply(self) -> None:
        for client in self._clients:
            try:
                for edit in self._edits[client.name]:
                    edit.apply()
            except InvalidInputError as error:
                self._errors[client.name] = str(error)
            if self._remove and client.plugin and self._edits[client.name]:
                client.plugin.remove_empty_folders()
        self._is_applied = True

    def report(self) -> dict[str, Any]:
        clients = [
            client.describe()
            | {
                "changes": [{"path": str(e.path), "summary": e.summary} for e in self._edits[client.name]],
                "error": self._errors.get(client.name),
            }
            for client in self._clients
        ]
        return {"applied": self._is_applied, "clients": clients}

"""Claude Code gets a plugin folder with the server and the hooks, so its own settings are never edited."""

import json
from contextlib import suppress
from pathlib import Path

from mindgraph.client.hook_events import ANSWERED, CAPTURED, PROMPT_EVENT, PROMPT_VARIABLE, SECONDS_TO_CAPTURE
from mindgraph.client.programs import hook_command, variables_for
from mindgraph.connections.files import Edit, read_text
from mindgraph.connections.servers import NAME, ServerList
from mindgraph.model.places import Profile
from mindgraph.sources.tool_folders import claude_code_folder

_SPARE_SECONDS = 5  # the hook leaves by itself before Claude Code would report it as timed out
_MANIFEST = {"name": NAME, "description": "Briefings and capture for MindGraph, your local memory"}


class Plugin:
    def __init__(self) -> None:
        self.folder = claude_code_folder() / "skills" / NAME
        self.servers = ServerList(self.folder / ".mcp.json")
        self._manifest = self.folder / ".claude-plugin" / "plugin.json"
        self.hooks = self.folder / "hooks" / "hooks.json"

    def hook(self, event: str) -> list[str] | None:
        """The command that the plugin runs for an event."""
        try:
            hook = json.loads(read_text(self.hooks) or "")["hooks"][event][0]["hooks"][0]
            return [str(part) for part in (hook["command"], *hook["args"])]
        except (ValueError, LookupError, TypeError):
            return None

    def connecting(self, profile: Profile, prompt_hook: bool | None) -> list[Edit]:
        """`prompt_hook` None leaves that choice as it is."""
        variables = variables_for(profile)
        seconds = ANSWERED | dict.fromkeys(CAPTURED, SECONDS_TO_CAPTURE)
        if self.hook(PROMPT_EVENT) if prompt_hook is None else prompt_hook:
            variables[PROMPT_VARIABLE] = "1"
        else:
            del seconds[PROMPT_EVENT]
        command, *arguments = [*hook_command(), *(f"{name}={value}" for name, value in variables.items())]
        run = {"type": "command", "command": command, "args": arguments}
        hooks = {
            event: [{"hooks": [run | {"timeout": limit + _SPARE_SECONDS}]}]
            for event, limit in seconds.items()
        }
        return [
            *self.servers.connecting(profile),
            *_writing(self.hooks, {"hooks": hooks}, f"run the hook on {', '.join(hooks)}"),
            *_writing(self._manifest, _MANIFEST, "declare the plugin"),
        ]

    def disconnecting(self) -> list[Edit]:
        files = {self._manifest: "remove the plugin", self.hooks: "remove the hooks"}
        own = [Edit(path, read_text(path), None, summary) for path, summary in files.items() if path.exists()]
        return own + self.servers.disconnecting()

    def remove_empty_folders(self) -> None:
        for folder in (self._manifest.parent, self.hooks.parent, self.folder, self.folder.parent):
            with suppress(OSError):
                folder.rmdir()


def _writing(path: Path, content: object, summary: str) -> list[Edit]:
    before, after = read_text(path), json.dumps(content, indent=2) + "\n"
    return [] if before == after else [Edit(path, before, after, summary)]

"""MindGraph's entry in a client's list of MCP servers, in JSON or TOML."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mindgraph.client.programs import VARIABLES, mindgraph_command, variables_for
from mindgraph.connections import jsonc
from mindgraph.connections.files import Edit, read_text
from mindgraph.model.errors import InvalidInputError
from mindgraph.model.places import Profile

NAME = "mindgraph"
_HTTP_KEYS = ("type", "url", "httpUrl", "headers", "http_headers", "bearer_token_env_var")


@dataclass(frozen=True)
class ServerList:
    path: Path
    section: str = "mcpServers"
    extras: dict[str, Any] = field(default_factory=dict)

    def entry(self) -> dict[str, Any] | None:
        return self._entry(read_text(self.path) or "")

    def connecting(self, profile: Profile) -> list[Edit]:
        """Over stdio: that can start the owner, tells it the agent's folder, and puts no token in a file."""
        before = read_text(self.path)
        old = self._entry(before or "")
        command, *arguments = mindgraph_command("mcp")
        # What the person has added, such as tools to approve, stays.
        entry = {key: value for key, value in (old or {}).items() if key not in (*_HTTP_KEYS, "env")}
        entry = self.extras | entry | {"command": command, "args": arguments}
        own = (old or {}).get("env")
        kept = {k: v for k, v in own.items() if k not in VARIABLES} if isinstance(own, dict) else {}
        if variables := kept | variables_for(profile):
            entry["env"] = variables
        if entry == old:
            return []
        summary = f"{'update' if old else 'add'} the server “{NAME}”: {' '.join([command, *arguments])}"
        return [Edit(self.path, before, self._with(before or "", entry), summary)]

    def disconnecting(self) -> list[Edit]:
        before = read_text(self.path)
        if before is None or self._entry(before) is None:
            return []
        after = self._without(before)
        is_spent = "".join(after.split()) in ("", "{}") and not self.path.is_symlink()
        return [Edit(self.path, before, None if is_spent else after, f"remove the server “{NAME}”")]

    def _entry(self, text: str) -> dict[str, Any] | None:
        try:
            servers = self._parse(text).get(self.section) or {}
            if not isinstance(servers, dict):
                raise ValueError("the servers are not listed by name")
        except (ValueError, RecursionError):
            raise InvalidInputError(
                f"{self.path} cannot be understood, so it was left alone: mend it and try again"
            ) from None
        entry = servers.get(NAME)
        return entry if isinstance(entry, dict) else None

    def _parse(self, text: str) -> dict[str, Any]:
        return jsonc.parse(text)

    def _with(self, text: str, entry: dict[str, Any]) -> str:
        return jsonc.with_member(text, self.section, NAME, entry)

    def _without(self, text: str) -> str:
        return jsonc.without_member(text, self.section, NAME)


class TomlServerList(ServerList):
    def _parse(self, text: str) -> dict[str, Any]:
        import tomllib

        return tomllib.loads(text.removeprefix("\ufeff"))

    def _with(self, text: str, entry: dict[str, Any]) -> str:
        import tomlkit

        # Appended as text where TOML allows, so that taking it out again leaves the file as it was.
        rest = self._without(text) if self._entry(text) is not None else text
        newline = "\r\n" if "\r\n" in text else "\n"
        added = tomlkit.dumps({self.section: {NAME: entry}}).replace("\n", newline)
        gap = "" if not rest.strip() else newline if rest.endswith("\n") else newline * 2
        try:
            self._parse(rest + gap + added)
        except ValueError:  # the servers are an inline table
            document = tomlkit.parse(rest.removeprefix("\ufeff"))
            document[self.section][NAME] = entry  # type: ignore[index, unused-ignore]
            return tomlkit.dumps(document)
        return rest + gap + added

    def _without(self, text: str) -> str:
        import tomlkit

        body = text.removeprefix("\ufeff")
        document = tomlkit.parse(body)
        del document[self.section][NAME]  # type: ignore[union-attr, unused-ignore]
        after = tomlkit.dumps(document)
        if not body.startswith(after):
            after = _with_lost_comments(body, after)
        elif comments := _closing_comments(body[len(after) :]):
            after += comments
        elif after.endswith(("\n\n", "\r\n\r\n")):
            after = after.removesuffix("\n").removesuffix("\r")
        return text[: len(text) - len(body)] + after


def _closing_comments(table: str) -> str:
    """tomlkit counts the comments below a table as its own, though they head whatever comes next."""
    lines = table.splitlines(keepends=True)
    first = len(lines)
    while first and lines[first - 1].strip()[:1] in ("", "#"):
        first -= 1
    return "".join(lines[first:]).lstrip("\r\n")


def _with_lost_comments(before: str, after: str) -> str:
    import difflib

    old, new = before.splitlines(keepends=True), after.splitlines(keepends=True)
    return "".join(
        _closing_comments("".join(old[a:b])) if change == "delete" else "".join(new[c:d])
        for change, a, b, c, d in difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    )

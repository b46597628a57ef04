"""Finds the AI tools whose history is on this machine."""

import os
from dataclasses import dataclass
from pathlib import Path

from mindgraph.sources import tool_folders
from mindgraph.sources.walking import walk


@dataclass(frozen=True, slots=True)
class InstalledTool:
    source: str
    label: str
    path: Path  # a folder or one file, to import or watch
    files: int  # counted by name, without opening them


def find_tools() -> list[InstalledTool]:
    """The places that exist. An empty one is listed too, since it is worth watching."""
    claude = tool_folders.claude_code_folder()
    codex = tool_folders.codex_folder()
    cursor = tool_folders.cursor_editor_folder()
    rollouts = (".jsonl", ".jsonl.zst")
    places: list[tuple[str, str, Path | None, str, tuple[str, ...]]] = [
        # The source, a label, the path, and what a counted file's path holds and ends with.
        ("claude-code", "Claude Code", claude / "projects", "", (".jsonl", ".md")),
        ("claude-code-memory", "Claude Code instructions", claude / "CLAUDE.md", "", ()),
        ("claude-code-memory", "Claude Code memory", tool_folders.claude_code_memory_folder(), "", (".md",)),
        ("codex", "Codex", codex / "sessions", "", rollouts),
        ("codex", "Codex archive", codex / "archived_sessions", "", rollouts),
        (
            "gemini-cli",
            "Gemini CLI",
            tool_folders.gemini_cli_folder() / "tmp",
            "session-",
            (".json", ".jsonl"),
        ),
        # The database comes before the transcripts that repeat it, since only it has times.
        ("cursor", "Cursor", cursor / "globalStorage" / "state.vscdb", "", ()),
        ("cursor", "Cursor workspaces", cursor / "workspaceStorage", "", ("state.vscdb",)),
        (
            "cursor",
            "Cursor agent",
            tool_folders.cursor_agent_folder() / "projects",
            "agent-transcripts",
            (".jsonl", ".txt"),
        ),
    ]
    tools = []
    for source, label, path, within, endings in places:
        if path and os.path.isfile(path):  # noqa: PTH113 (never raises)
            tools.append(InstalledTool(source, label, path, 1))
        elif path and os.path.isdir(path):  # noqa: PTH112
            files = sum(within in name and name.endswith(endings) for name, _ in walk(path))
            tools.append(InstalledTool(source, label, path, files))
    return tools

"""Notices an agent that has been working without MindGraph, which nothing else would show."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from mindgraph.connections.claude_code import Plugin
from mindgraph.connections.clients import known_clients
from mindgraph.engine.capture import Capture
from mindgraph.sources.tool_folders import claude_code_folder
from mindgraph.store import Store
from mindgraph.store.terminals import Terminals

_RECENT_SECONDS = 3 * 24 * 3600
_LONGEST_TURN_SECONDS = 3600  # a transcript grows during a turn, and is captured only at its end


def agent_warnings(store: Store) -> list[str]:
    broken = [found["problem"] for c in known_clients() if (found := c.describe())["state"] == "broken"]
    return broken + list(_about_claude_code(store))


def _about_claude_code(store: Store) -> Iterator[str]:
    """Only its latest session counts, so the warning goes as soon as one works."""
    written, transcript = max(_transcripts(), default=(0.0, ""))
    if written < time.time() - _RECENT_SECONDS:
        return
    terminal, plugin = store.table(Terminals).get(Path(transcript).stem), Plugin()
    has_hooks = plugin.hooks.is_file()
    if has_hooks and written < plugin.hooks.stat().st_mtime:
        return  # connected since
    capture = Capture.load(store)
    is_watched = any(Path(transcript).is_relative_to(folder) for folder in capture.watched)
    heard = max(terminal.briefed_at, terminal.captured_at) / 1e6
    lacks = {
        "a briefing": not terminal.briefed_at,
        "capture": not (is_watched or capture.paused) and written > heard + _LONGEST_TURN_SECONDS,
    }
    if missing := " or ".join(what for what, is_lacking in lacks.items() if is_lacking):
        remedy = (
            "restart it, or run `mindgraph doctor`" if has_hooks else "run `mindgraph connect claude-code`"
        )
        yield f"Claude Code has been running without {missing}: {remedy}"


def _transcripts() -> Iterator[tuple[float, str]]:
    with suppress(OSError):
        for project in (claude_code_folder() / "projects").iterdir():
            with suppress(OSError), os.scandir(project) as entries:
                for entry in entries:
                    if entry.name.endswith(".jsonl") and not entry.name.startswith("agent-"):
                        yield entry.stat().st_mtime, entry.path

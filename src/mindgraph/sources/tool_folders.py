"""Where each tool keeps its files on this machine."""

import json
import os
import sys
from pathlib import Path

from mindgraph.sources import limits
from mindgraph.sources.fields import Json, as_object, as_text
from mindgraph.sources.files import UnreadableError, decode_document


def _folder(variable: str, default: Path) -> Path:
    value = os.environ.get(variable)
    return Path(value).expanduser() if value else default


def claude_code_folder() -> Path:
    return _folder("CLAUDE_CONFIG_DIR", Path.home() / ".claude")


def claude_code_memory_folder() -> Path | None:
    """Set if the person has moved auto memory out of the projects folder."""
    setting = as_text(small_json(claude_code_folder() / "settings.json").get("autoMemoryDirectory"))
    return Path(os.path.expanduser(setting)) if setting else None  # noqa: PTH111 (never raises)


def codex_folder() -> Path:
    return _folder("CODEX_HOME", Path.home() / ".codex")


def gemini_cli_folder() -> Path:
    return _folder("GEMINI_CLI_HOME", Path.home()) / ".gemini"


def cursor_agent_folder() -> Path:
    return _folder("CURSOR_CONFIG_DIR", Path.home() / ".cursor")


def cursor_editor_folder() -> Path:
    return application_settings() / "Cursor" / "User"


def application_settings() -> Path:
    if sys.platform == "win32":
        return _folder("APPDATA", Path.home() / "AppData/Roaming")
    if sys.platform == "darwin":
        return Path.home() / "Library/Application Support"
    return _folder("XDG_CONFIG_HOME", Path.home() / ".config")


def small_text(path: Path) -> str:
    """A side file's text, or nothing if it is missing or odd."""
    try:
        if path.is_file() and path.stat().st_size <= limits.TEXT_BYTES:
            return decode_document(path.read_bytes())
    except (OSError, ValueError, UnreadableError):
        pass
    return ""


def small_json(path: Path) -> Json:
    try:
        return as_object(json.loads(small_text(path)))
    except (ValueError, RecursionError):
        return {}

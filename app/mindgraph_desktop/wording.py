"""Dates, counts and names as a person says them. Times are shown in the local zone."""

import re
from datetime import UTC, datetime, timedelta
from pathlib import PurePath

from mindgraph.model.times import now, parse_time
from mindgraph_desktop.remedies import for_the_window, held_purges
from mindgraph_desktop.runner import Json

GENERAL = "General"

_SOURCES = {
    "chatgpt": "ChatGPT",
    "claude-code": "Claude Code",
    "claude-code-memory": "Claude Code memory",
    "gemini-cli": "Gemini CLI",
    "mindgraph": "MindGraph export",
    "imported": "MindGraph export",
    "person": "Written by you",
    "agent": "Saved by an agent",
    "distilled": "A removed chat",
}


def source_name(source: str) -> str:
    return _SOURCES.get(source) or source[:1].upper() + source[1:].replace("-", " ")


def count(number: int, noun: str) -> str:
    plural = noun[:-1] + "ies" if noun.endswith("ry") else noun + ("es" if noun.endswith("ch") else "s")
    return f"{number:,} {noun if number == 1 else plural}"


def times(number: int) -> str:
    return {1: "once", 2: "twice"}.get(number, f"{number:,} times")


def amounts(counts: Json) -> str:
    return f"{count(counts['conversations'], 'chat')} and {count(counts['memories'], 'memory')}"


def sentence(message: str) -> str:
    """One of the owner's one-line messages."""
    message = for_the_window(message)
    first = message.split(" ", 1)[0]
    message = message[:1].upper() + message[1:] if first.isalpha() else message
    return re.sub("`([^`]*)`", r"“\1”", message) + ("" if message.endswith((".", "?", "!")) else ".")


def dotted(*parts: str | None) -> str:
    return " · ".join(filter(None, parts))


def file_names(paths: list[str]) -> str:
    first = PurePath(paths[0]).name or paths[0]
    return first if len(paths) == 1 else f"{first} and {len(paths) - 1} more"


def file_problem(problem: Json) -> str:
    return f"{PurePath(problem['path']).name}: {sentence(problem['reason'])}"


def local(moment: str | float) -> datetime:
    utc = (
        parse_time(moment)
        if isinstance(moment, str)
        else datetime.fromtimestamp(0, UTC) + timedelta(0, moment)
    )
    try:
        return utc.astimezone()
    except (OSError, OverflowError, ValueError):  # Windows knows no zones before 1970
        return utc


def day(moment: str | float) -> str:
    when = local(moment)
    return f"{when.day} {when:%B} {when.year}"


def short_day(moment: str | float) -> str:
    when = local(moment)
    return f"{when.day} {when:%b}" + ("" if when.year == now().year else f" {when.year}")


def day_and_time(moment: str) -> str:
    return f"{short_day(moment)}, {local(moment):%H:%M}"


def validity(memory: Json) -> str:
    start = short_day(memory["valid_from"])
    if not memory["valid_to"]:
        return f"Since {start}"
    end = short_day(memory["valid_to"])
    return f"Only on {start}" if start == end else f"{start} to {end}"


def speaker(message: Json) -> str:
    names = {"user": "You", "saved": "Saved memory"}
    return str(message.get("speaker") or names.get(message["role"]) or message["role"].capitalize())


def folder_state(folder: Json) -> str:
    if folder["state"] != "watching":
        return {"missing": "Not found", "paused": "Paused", "reading": "Reading…"}[folder["state"]]
    unreadable = sum(not held_purges(problem["reason"]) for problem in folder["problems"])
    return f"{count(unreadable, 'file')} unreadable" if unreadable else "Up to date"

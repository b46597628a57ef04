"""Finds the working directory behind a folder name such as "-home-ana-my-app"."""

import re
from pathlib import Path

_MOST_LISTINGS = 50


def _slug(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")


def folder_of(slug: str) -> str | None:
    """A dash may stand for any punctuation, so only this machine's own folders can tell."""
    rest, top = _slug(slug), Path("/")
    if Path.home().drive:
        drive, _, rest = rest.partition("-")
        top = Path(f"{drive.upper()}:/")
    pending = [(top, rest)]
    for _ in range(_MOST_LISTINGS):
        if not pending:
            break
        folder, rest = pending.pop()
        try:
            for child in sorted(folder.iterdir()):
                name = _slug(child.name)
                if name and f"{rest}-".startswith(f"{name}-") and child.is_dir():
                    if name == rest:
                        return str(child)
                    pending.append((child, rest[len(name) + 1 :]))
        except OSError:
            continue
    return None

"""Which files under a folder count. Reading, watching and counting share this one answer."""

import os
import stat
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

_SKIPPED_FOLDERS = frozenset(
    {
        *(".git", ".hg", ".svn", ".jj"),
        *("node_modules", "bower_components", "site-packages", "__pycache__", ".venv", "venv", ".tox"),
        *(".mypy_cache", ".pytest_cache", ".ruff_cache", ".cache", ".next", ".gradle", ".terraform"),
        *("__MACOSX", ".Trash", ".Trashes", ".trash", "$RECYCLE.BIN", ".obsidian", ".stversions"),
        *("tool-results", "file-history", "shell-snapshots", "agent-tools"),  # agents' scratch output
    }
)
DATABASE_LOG = "-wal"
# Unfinished downloads, editors' copies and a database's side files.
_SKIPPED_ENDINGS = (".crdownload", ".part", ".download", ".swp", "~", DATABASE_LOG, "-shm", "-journal")


def is_skipped(parts: Iterable[str]) -> bool:
    """For a file's path below the folder or zip that was named."""
    *folders, name = parts
    return (
        not _SKIPPED_FOLDERS.isdisjoint(folders)
        or name.startswith(("._", ".#"))
        or name.endswith(_SKIPPED_ENDINGS)
    )


def walk(
    root: Path,
    *,
    excluded: Callable[[Path], bool] | None = None,
    on_error: Callable[[str, OSError], None] | None = None,
) -> Iterator[tuple[str, os.stat_result]]:
    """The regular files in a folder, by name and before its subfolders. Each folder is entered once."""
    pending = [str(root)]
    entered = set()
    while pending:
        folder = pending.pop()
        try:
            status = os.stat(folder)  # noqa: PTH116 (a rescan makes no Path objects)
            identity = (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(folder)
            if identity in entered:
                continue
            entered.add(identity)
            with os.scandir(folder) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except OSError as error:
            if on_error:
                on_error(folder, error)
            continue
        folders = []
        for entry in entries:
            try:
                # Not entry.stat(): on Windows the listing's size lags while a file is open for writing.
                status = os.stat(entry.path)  # noqa: PTH116
                linked = entry.is_symlink()
            except OSError:
                continue  # a broken link, or gone since the listing
            if excluded and (excluded(Path(entry.path)) or (linked and excluded(Path(entry.path).resolve()))):
                continue
            if stat.S_ISREG(status.st_mode) and not is_skipped([entry.name]):
                yield entry.path, status
            elif stat.S_ISDIR(status.st_mode) and entry.name not in _SKIPPED_FOLDERS:
                # A link to a folder above would bring in everything beside the root.
                leads_up = linked and root.resolve().is_relative_to(Path(entry.path).resolve())
                if not leads_up:
                    folders.append(entry.path)
        pending.extend(reversed(folders))

"""Which project a working directory belongs to: worktrees and second clones are one, namesakes are two."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

_HOME = re.compile(r"(?:[a-z]:)?(?:/(?:home|users)(?:/[^/]+)?|/root|/tmp)?", re.IGNORECASE)
_AGENT_WORKTREE = re.compile(r"/\.claude/worktrees/.*")


@dataclass(frozen=True, slots=True)
class Workspace:
    name: str
    parent: str  # tells it from a namesake
    aliases: tuple[str, ...]  # the most telling first
    is_repository: bool


def identify(folder: str) -> Workspace | None:
    """None for a folder that is no project's, such as the home folder. It need not exist here."""
    written = _AGENT_WORKTREE.sub("", folder.replace("\\", "/")).rstrip("/")
    if _is_home(written):
        return None
    common = _git(folder, "rev-parse", "--path-format=absolute", "--git-common-dir")
    top = common and common.removesuffix("/.git")
    if not top or _is_home(top):  # a repository of dotfiles does not make all of home one project
        place = PurePosixPath(written)
        return Workspace(place.name or written, place.parent.name, _folder_aliases(written), False)
    # The remote comes first, since two clients' copies of one template share their root commit.
    remote = _git(folder, "config", "--get", "remote.origin.url")
    roots = None if remote else _git(folder, "rev-list", "--max-parents=0", "HEAD")
    identity = (
        [f"remote:{_plain_remote(remote)}"] if remote else [f"root:{min(roots.split())}"] if roots else []
    )
    place = PurePosixPath(top)
    aliases = dict.fromkeys([*identity, *_folder_aliases(top), f"folder:{written}"])
    return Workspace(place.name.removesuffix(".git"), place.parent.name, tuple(aliases), True)


def _folder_aliases(folder: str) -> tuple[str, ...]:
    """Also by its place in the home folder, which is the same on machines whose paths differ."""
    within = folder.removeprefix(f"{Path.home().as_posix()}/")
    return (f"folder:{folder}",) if within == folder else (f"folder:{folder}", f"home:{within}")


def _is_home(folder: str) -> bool:
    return bool(_HOME.fullmatch(folder)) or folder == Path.home().as_posix()


def _plain_remote(url: str) -> str:
    """The same for SSH and HTTPS, and without credentials."""
    host_and_path = re.sub(r"^(?:[a-z+]+://)?(?:[^/]*@)?", "", url, flags=re.IGNORECASE)
    return re.sub(r":(?:\d+/)?", "/", host_and_path, count=1).rstrip("/").removesuffix(".git").casefold()


def _git(folder: str, *arguments: str) -> str | None:
    # A path from a transcript must not make Windows call on a network share.
    if folder.startswith(("\\\\", "//")) or not Path(folder).is_absolute():
        return None
    try:
        done = subprocess.run(
            ["git", *arguments],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=10,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except (OSError, ValueError, subprocess.TimeoutExpired):
        return None
    return done.stdout.strip() if done.returncode == 0 else None

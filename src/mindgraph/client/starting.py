"""Starting an owner in the background."""

import json
import os
import subprocess
import sys
import threading
import time
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import Any

from mindgraph.client.locking import FileLock, is_held
from mindgraph.client.programs import is_packaged, main_program
from mindgraph.model.errors import OwnerError, error_named
from mindgraph.model.places import Profile, models_folder
from mindgraph.model.private_files import make_private_folder

OWNER_ARGUMENT = "--run-owner"  # how a frozen build, which has no `-m`, is told to be the owner
PASSPHRASE_ARGUMENT = "--passphrase-on-stdin"  # where no other program can read it, as it can a variable
_SECONDS_BETWEEN_ATTEMPTS = 30
_SECONDS_TO_LEAVE = 5


def start_owner(profile: Profile, timeout: float, passphrase: str | None = None) -> str | None:
    """Return once an owner holds the profile, with its notice for the person if it has one."""
    turn, had_manifest = start_lock(profile), profile.manifest.exists()
    try:
        make_private_folder(profile.folder)
        if not turn.acquire(timeout):
            raise OwnerError(f"another MindGraph is still starting: see {profile.log}")
        if is_held(profile.lock):
            return None
        if had_manifest and not profile.manifest.exists():  # an owner would make it anew
            raise OwnerError(f"the profile {profile.name!r} has been removed: try again to start it afresh")
        report = _spawn(profile, passphrase).result(timeout)
    except TimeoutError:
        raise OwnerError(f"MindGraph did not start in time: see {profile.log}") from None
    except OSError as error:
        raise OwnerError(f"cannot use {profile.folder} ({error.strerror}): check MINDGRAPH_HOME") from None
    finally:
        turn.release()
    if "error" in report:
        raise error_named(report["type"])(report["error"])
    notice: str | None = report.get("notice")
    return notice


def start_owner_soon(profile: Profile) -> None:
    """Start an owner without waiting for it, unless one is on its way or has only just failed."""
    make_private_folder(profile.folder)
    turn, attempt = start_lock(profile), attempt_mark(profile)
    if not turn.acquire():
        return
    try:
        is_recent = (
            attempt.exists() and abs(time.time() - attempt.stat().st_mtime) < _SECONDS_BETWEEN_ATTEMPTS
        )
        if not (is_recent or is_held(profile.lock)):
            attempt.touch()
            _launch(profile, subprocess.DEVNULL)
    finally:
        turn.release()


def start_lock(profile: Profile) -> FileLock:
    """Held by whoever is starting an owner, or must see to it that none starts."""
    return FileLock(profile.folder / "start.lock")


def attempt_mark(profile: Profile) -> Path:
    """Left by `start_owner_soon`, and taken away by an owner that has started."""
    return profile.folder / "start.attempt"


def _launch(profile: Profile, stdout: int, *options: str) -> "subprocess.Popen[bytes]":
    detached: dict[str, Any] = {"start_new_session": True}
    if sys.platform == "win32":
        detached = {"creationflags": subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP}
    # -P keeps the working folder off the import path.
    arguments = [OWNER_ARGUMENT] if is_packaged() else ["-P", "-m", "mindgraph.server"]
    return subprocess.Popen(
        [main_program(), *arguments, *options],
        stdin=subprocess.PIPE if PASSPHRASE_ARGUMENT in options else subprocess.DEVNULL,
        stdout=stdout,
        stderr=subprocess.DEVNULL,
        cwd=profile.home.anchor,  # so that it keeps no folder of the caller's busy
        env={
            **os.environ,
            "MINDGRAPH_HOME": str(profile.home),
            "MINDGRAPH_PROFILE": profile.name,
            "MINDGRAPH_MODELS": str(models_folder()),
        },
        **detached,
    )


def _spawn(profile: Profile, passphrase: str | None) -> "Future[dict[str, Any]]":
    process = _launch(profile, subprocess.PIPE, *([PASSPHRASE_ARGUMENT] if passphrase else []))
    if process.stdin:
        with suppress(OSError), process.stdin:  # an owner that has gone already is reported below
            process.stdin.write(json.dumps(passphrase).encode())
    report: Future[dict[str, Any]] = Future()

    def listen() -> None:
        assert process.stdout is not None
        with process.stdout:
            line = process.stdout.readline()
        try:
            said = json.loads(line)
        except ValueError:
            said = {"error": f"MindGraph stopped while starting: see {profile.log}", "type": "OwnerError"}
        if "error" in said:
            with suppress(subprocess.TimeoutExpired):
                process.wait(_SECONDS_TO_LEAVE)  # or a second attempt would take it for a running owner
        report.set_result(said)
        process.wait()  # or it would linger as a zombie under a long-lived client

    threading.Thread(target=listen, daemon=True).start()
    return report

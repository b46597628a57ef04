"""What is noted about a file, to skip it while it is unchanged and to carry on when it has grown."""

import copy
import hashlib
import os
from pathlib import Path
from typing import IO, Any

from mindgraph.sources.files import Options, SourceFile, stamp

State = dict[str, Any]

# Raise this when readers take more from the same files, so that those are read again.
_READERS_VERSION = 1
_SAMPLE_BYTES = 4096


def _terms(options: Options) -> list[int]:
    return [_READERS_VERSION, int(options.scripted), int(options.notes)]


def usable(state: State | None, options: Options) -> State:
    return state if state and state.get("terms") == _terms(options) else {}


def is_unchanged(state: State, status: os.stat_result) -> bool:
    return (
        state.get("finished", False)
        and (state["size"], state["mtime"]) == (status.st_size, status.st_mtime_ns)
        and all(stamp(Path(path)) == before for path, before in state["companions"].items())
    )


def fingerprint(stream: IO[bytes], offset: int) -> str:
    """Of the head and of the last bytes read, which differ if the file was rewritten and not added to."""
    position = stream.tell()
    digest = hashlib.sha256()
    for start in (0, max(0, offset - _SAMPLE_BYTES)):
        stream.seek(start)
        digest.update(stream.read(min(offset, _SAMPLE_BYTES)))
    stream.seek(position)
    return digest.hexdigest()[:32]


def can_resume(state: State, file: SourceFile) -> bool:
    return "offset" in state and state["fingerprint"] == fingerprint(file.stream, state["offset"])


def place(file: SourceFile, format_name: str, offset: int) -> State:
    return {
        "format": format_name,
        "offset": offset,
        "fingerprint": fingerprint(file.stream, offset),
        "context": copy.deepcopy(file.context),
    }


def state_of(file: SourceFile, status: os.stat_result, *, finished: bool, **more: Any) -> State:
    """`status` is from before the reading, so that what was written meanwhile shows as a change."""
    return {
        "terms": _terms(file.options),
        "size": status.st_size,
        "mtime": status.st_mtime_ns,
        "companions": dict(file.companions),
        "finished": finished,
        **more,
    }

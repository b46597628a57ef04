"""Reads a file, folder or zip of any known format."""

import copy
import os
import stat
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path, PurePath

from mindgraph.sources import advice, archives, limits
from mindgraph.sources import bookmarks as marks
from mindgraph.sources.bookmarks import State
from mindgraph.sources.fields import as_time
from mindgraph.sources.files import (
    STILL_READING,
    Checkpoint,
    Findings,
    Format,
    Options,
    SourceFile,
    UnreadableError,
    UnrecognisedError,
)
from mindgraph.sources.findings import Bookmark, Finding, Problem, Progress, Tally
from mindgraph.sources.formats import FORMATS
from mindgraph.sources.text import valid_unicode
from mindgraph.sources.walking import walk

UNKNOWN_FILES = "files of no known format"


def read(
    path: Path,
    *,
    bookmarks: Callable[[str], State | None] | None = None,
    excluded: Callable[[Path], bool] | None = None,
    scripted: bool = False,
    notes: bool = True,
    named: bool = True,
) -> Iterator[Finding]:
    """Yield all that a path holds. Bad input gives a Problem and never raises.

    `bookmarks` returns the state last kept for a Bookmark's path. `excluded` is asked about every file and
    folder on disk. `scripted` takes in transcripts of programs that drove an agent. Pass `named=False`
    for a file that the watcher met: then it is no problem if it is of no known format, or has gone.
    """
    options = Options(scripted=scripted, notes=notes, excluded=excluded or (lambda _: False))
    label = valid_unicode(str(path))
    problems: list[Problem] = []
    try:
        root = Path(os.path.abspath(path))  # noqa: PTH100 (resolving would rename a linked CLAUDE.md)
        status = root.stat()
    except (OSError, ValueError) as error:
        if named or not isinstance(error, FileNotFoundError):
            yield Problem(label, _reason(error), fatal=True)
        return
    if options.excluded(root) or options.excluded(root.resolve()):
        yield Tally("excluded paths")
        return
    if stat.S_ISDIR(status.st_mode):

        def note(folder: str, error: OSError) -> None:
            problems.append(Problem(valid_unicode(folder), _reason(error), fatal=True))

        files = [(Path(name), found) for name, found in walk(root, excluded=excluded, on_error=note)]
    elif stat.S_ISREG(status.st_mode):
        files = [(root, status)]
    else:
        yield Problem(label, "it is not a regular file or a folder: save it to a file first", fatal=True)
        return

    yield from problems
    recognised, why_not = bool(problems), ""
    done, total = 0, sum(found.st_size for _, found in files)
    yield Progress(done, total)
    for file, found in files:
        reading = _FileReading(file, options, alone=file == root)
        state = marks.usable(bookmarks(reading.label) if bookmarks else None, options)
        for finding in reading.read(state, found):
            if isinstance(finding, Progress):
                yield Progress(done + min(finding.done, found.st_size), total)
            else:
                yield finding
        recognised |= reading.outcome.recognised
        why_not = why_not or reading.outcome.advice
        done += found.st_size
        yield Progress(done, total)
    if named and not recognised:
        yield Problem(label, why_not or advice.NOTHING_KNOWN, fatal=True)


@dataclass
class _Outcome:
    recognised: bool = False
    advice: str = ""  # why not


class _FileReading:
    """One file on disk, with any files packed inside it."""

    def __init__(self, path: Path, options: Options, *, alone: bool) -> None:
        self.label = valid_unicode(str(path))
        self.outcome = _Outcome()
        self._path = path
        self._options = options
        self._alone = alone
        self._format: Format | None = None

    def read(self, state: State, listed: os.stat_result) -> Iterator[Finding]:
        """Progress counts within this file."""
        if marks.is_unchanged(state, listed):
            self.outcome = _Outcome(state["recognised"], state["advice"])
            return
        try:
            with self._path.open("rb") as stream:
                status = os.fstat(stream.fileno())
                modified = as_time(status.st_mtime) or datetime.now(UTC)
                file = SourceFile(
                    self.label, self._path, stream, modified, self._options, _exists, self._path
                )
                yield from self._read_open(file, status, state)
        except FileNotFoundError:
            pass  # gone since the listing
        except OSError as error:
            self.outcome.recognised = True
            yield Problem(self.label, _reason(error), fatal=True)

    def _read_open(self, file: SourceFile, status: os.stat_result, state: State) -> Iterator[Finding]:
        place: State = {}
        if file.magic and marks.can_resume(state, file):
            self._format = next((known for known in FORMATS if known.name == state["format"]), None)
            if self._format:
                file.offset, file.context = state["offset"], copy.deepcopy(state["context"])
        allowance = archives.Allowance(limits.most_unpacked(status.st_size))
        failed = False
        shown = 0
        for finding in self._contents(file, status.st_size, allowance, depth=0):
            if isinstance(finding, Checkpoint):
                assert self._format
                place = marks.place(file, self._format.name, finding.offset)
                if 0 < finding.offset < status.st_size and not failed:
                    yield Bookmark(self.label, marks.state_of(file, status, finished=False, **place))
            elif finding is not STILL_READING:
                failed |= isinstance(finding, Problem) and finding.fatal
                yield finding
            if finding is STILL_READING or file.stream.tell() - shown >= limits.MB:
                shown = max(shown, file.stream.tell())
                yield Progress(shown, status.st_size)
        if not failed:  # or else the next import would pass over the damage in silence
            outcome = vars(self.outcome)
            yield Bookmark(self.label, marks.state_of(file, status, finished=True, **outcome, **place))

    def _contents(self, file: SourceFile, size: int, allowance: archives.Allowance, depth: int) -> Findings:
        try:
            if archives.is_zip(file) or archives.is_zstandard(file):
                yield from self._unpack(file, size, allowance, depth + 1)
            else:
                yield from self._parse(file, size)
            return
        except UnrecognisedError as error:
            reason = advice.advice_on_export(file) or str(error)
            if self._alone and depth == 0:
                reason = reason or advice.advice_on_file(file)
            self.outcome.advice = self.outcome.advice or reason
            yield Tally(UNKNOWN_FILES)
            return
        except Exception as error:  # one file, however strange, must not end the import of the rest
            reason = _reason(error)
        self.outcome.recognised = True
        yield file.problem(reason, fatal=True)

    def _unpack(self, file: SourceFile, size: int, allowance: archives.Allowance, depth: int) -> Findings:
        if depth > limits.ZIP_DEPTH:
            raise UnreadableError(f"archives are nested over {limits.ZIP_DEPTH} deep: unpack the outer ones")
        if archives.is_zip(file):
            for member in archives.members(file, size, allowance):
                if isinstance(member, tuple):
                    yield from self._contents(*member, allowance, depth)
                    yield STILL_READING
                else:
                    yield member
        elif file.path.suffix == ".zst" and file.has(file.path.with_suffix("")):
            self.outcome.recognised = True
            yield Tally("compressed copies")
        else:
            yield from self._parse(archives.decompressed(file, size), size)

    def _parse(self, file: SourceFile, size: int) -> Findings:
        found = self._format or next((known for known in FORMATS if known.recognises(file)), None)
        if not found:
            raise UnrecognisedError
        if file.on_disk:
            self._format = found
        if file.is_text and size > limits.FILE_BYTES:
            raise UnreadableError(f"it is over the limit of {limits.FILE_BYTES // limits.MB:,} MB")
        problems = 0
        for finding in found.read(file):
            if isinstance(finding, Problem) and not finding.fatal:
                problems += 1
                yield finding if problems <= limits.PROBLEMS_PER_FILE else STILL_READING
            elif file.on_disk or not isinstance(finding, Checkpoint):
                yield finding
        if problems > limits.PROBLEMS_PER_FILE:
            yield file.problem(f"{problems - limits.PROBLEMS_PER_FILE:,} more records could not be read")
        self.outcome.recognised = True


def _exists(path: PurePath) -> bool:
    return os.path.exists(path)  # noqa: PTH110 (Path.exists raises for a name that is too long)


def _reason(error: Exception) -> str:
    if isinstance(error, UnreadableError):
        return str(error)
    if isinstance(error, archives.DAMAGE):
        return archives.DAMAGED
    if isinstance(error, FileNotFoundError):
        return "there is no such file or folder: check the path"
    if isinstance(error, PermissionError):
        return "permission to read it was denied: check its owner and permissions"
    if isinstance(error, OSError) and error.strerror:
        return f"it cannot be read: {error.strerror}"
    # The error's own message could quote the file.
    return f"its content is not as expected ({type(error).__name__})"

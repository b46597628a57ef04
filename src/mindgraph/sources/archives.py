"""Opens zips and Zstandard files as streams. Nothing is unpacked to disk, and media not at all."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import PurePosixPath

import zstandard

from mindgraph.sources import limits
from mindgraph.sources.files import SourceFile, UnreadableError, UnrecognisedError
from mindgraph.sources.findings import Problem, Tally
from mindgraph.sources.text import valid_unicode
from mindgraph.sources.walking import is_skipped

DAMAGE = (zipfile.BadZipFile, zlib.error, zstandard.ZstdError, EOFError)
DAMAGED = "it is damaged or incomplete: download or copy it again"

_MEDIA = re.compile(
    r"\.(dat|png|jpe?g|gif|webp|heic|avif|svg|bmp|tiff?|wav|mp3|m4a|ogg|flac|aac|mp4|mov|webm|mkv|avi"
    r"|pdf|docx?|xlsx?|pptx?|epub|jar|whl|apk|exe|dll|so|dmg|iso)$",
    re.IGNORECASE,
)
_EXPORT_NAME = re.compile(r"conversations|chat\.html|users?\.json|takeout|chatgpt|batch-\d{4}", re.IGNORECASE)
_IN_MEMORY_BYTES = 64 * limits.MB
_ENCRYPTED = 0x1
_UTF8_NAME = 0x800
_TOO_DENSE = f"it unpacks to over {limits.RATIO} times its size, which no export does"


@dataclass
class Allowance:
    """What one file on disk may still unpack to, over all the archives within it."""

    size: int
    members: int = limits.ZIP_MEMBERS


def is_zip(file: SourceFile) -> bool:
    return file.magic.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def is_zstandard(file: SourceFile) -> bool:
    return file.magic.startswith(b"\x28\xb5\x2f\xfd")


def decompressed(file: SourceFile, size: int) -> SourceFile:
    file.stream.seek(0)
    stream = zstandard.ZstdDecompressor().stream_reader(file.stream, read_across_frames=True, closefd=False)
    most_bytes = min(limits.FILE_BYTES, limits.most_unpacked(size))
    content = replace(file, stream=stream, on_disk=None, most_bytes=most_bytes)
    if not content.magic:  # the decoder is silent about a frame that was cut short
        raise UnreadableError(DAMAGED) if ".jsonl" in file.path.suffixes else UnrecognisedError(DAMAGED)
    return content


def members(
    file: SourceFile, size: int, allowance: Allowance
) -> Iterator[tuple[SourceFile, int] | Problem | Tally]:
    """Each file of a zip with its size, open until the next is asked for."""
    with _open(file, size) as archive:
        # In the order stored: going back in a zip within a zip unpacks that from its start.
        entries = [
            (entry, _path(entry)) for entry in sorted(archive.infolist(), key=lambda e: e.header_offset)
        ]
        paths = {path for _, path in entries}
        entries = [
            (e, path) for e, path in entries if path.name and not e.is_dir() and not is_skipped(path.parts)
        ]
        _charge(allowance, len(paths), [entry for entry, path in entries if not _MEDIA.search(path.name)])
        for entry, path in entries:
            label = f"{file.label}/{path}"
            if _MEDIA.search(path.name):
                yield Tally("media files")
                continue
            if entry.flag_bits & _ENCRYPTED:
                raise _refusal(file, "it has a password: unzip it and import the folder")
            try:
                stream = archive.open(entry)
            except NotImplementedError:
                raise _refusal(file, "its compression is unusual: unzip it and import the folder") from None
            except (*DAMAGE, ValueError, OSError):
                yield Problem(label, DAMAGED, fatal=True)
                continue
            with stream:
                modified = _modified(entry) or file.modified
                yield (
                    SourceFile(label, path, stream, modified, file.options, paths.__contains__),
                    entry.file_size,
                )


def _open(file: SourceFile, size: int) -> zipfile.ZipFile:
    stream = file.stream
    if not file.on_disk and size <= _IN_MEMORY_BYTES:
        stream = io.BytesIO(file.whole(_IN_MEMORY_BYTES))
    try:
        return zipfile.ZipFile(stream)
    except (*DAMAGE, ValueError, NotImplementedError):
        raise _refusal(file, DAMAGED) from None


def _refusal(file: SourceFile, reason: str) -> Exception:
    """Someone's other downloads are none of our business, whatever state they are in."""
    is_export = _EXPORT_NAME.search(file.path.name) or _EXPORT_NAME.search(file.magic.decode("latin-1"))
    return UnreadableError(reason) if is_export else UnrecognisedError(reason)


def _charge(allowance: Allowance, count: int, wanted: list[zipfile.ZipInfo]) -> None:
    allowance.members -= count
    allowance.size -= sum(entry.file_size for entry in wanted)
    if allowance.members < 0:
        raise UnreadableError(f"it holds more than the limit of {limits.ZIP_MEMBERS:,} files")
    if allowance.size < 0 or any(e.file_size > limits.most_unpacked(e.compress_size) for e in wanted):
        raise UnreadableError(_TOO_DENSE)


def _path(entry: zipfile.ZipInfo) -> PurePosixPath:
    name = entry.filename
    if not entry.flag_bits & _UTF8_NAME:
        # macOS writes UTF-8 names without saying so.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return PurePosixPath(valid_unicode(name).replace("\\", "/"))


def _modified(entry: zipfile.ZipInfo) -> datetime | None:
    try:
        # 1980 is the format's "no date".
        return datetime(*entry.date_time, tzinfo=UTC) if entry.date_time[0] > 1980 else None
    except ValueError:
        return None

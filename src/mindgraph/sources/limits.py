"""Bounds on input, set well above real exports. docs/sources.md states them."""

MB = 1024 * 1024

FILE_BYTES = 16 * 1024 * MB  # one file, unpacked; a database on disk is exempt
RECORD_BYTES = 128 * MB  # one conversation of a JSON export, or one line of a transcript
TEXT_BYTES = 16 * MB  # a note or a Markdown chat, which is read whole
PACKED_DATABASE_BYTES = 256 * MB  # a database in a zip has to be opened in memory
ZIP_DEPTH = 4
ZIP_MEMBERS = 500_000
PROBLEMS_PER_FILE = 10

RATIO = 500
_ANY_RATIO_BYTES = 64 * MB


def most_unpacked(packed_bytes: int) -> int:
    """The most that this many compressed bytes may honestly hold."""
    return max(_ANY_RATIO_BYTES, packed_bytes * RATIO)

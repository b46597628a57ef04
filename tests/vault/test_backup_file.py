import io
import random
from pathlib import Path

import pytest

from mindgraph.model.errors import BackupError, NewerDataError
from mindgraph.vault.backup_file import BackupReader, Details, write_backup

SECRET = bytes(range(32))
DETAILS = Details("private-name", "2026-01-02T03:04:05Z", "0.1.0")
DATA = random.Random(1).randbytes(2_500_000)


def read(path):
    with path.open("rb") as file:
        details = BackupReader(file).extract(SECRET, found := io.BytesIO())
    return details, found.getvalue()


@pytest.fixture
def path(tmp_path):
    (tmp_path / "database").write_bytes(DATA)
    write_backup(tmp_path / "backup", tmp_path / "database", SECRET, DETAILS)
    return tmp_path / "backup"


def split(content):
    start = content.index(b"}\n") + 2
    parts = [content[:start]]
    while start < len(content):
        end = start + 4 + int.from_bytes(content[start : start + 4])
        parts.append(content[start:end])
        start = end
    return parts


def test_it_comes_back_whole_and_shows_nothing(path):
    assert read(path) == (DETAILS, DATA)
    assert not any(telling in path.read_bytes() for telling in (b"private-name", b"2026-", DATA[:32]))


def test_format_1_is_read_for_good():
    assert read(Path(__file__).with_name("format-1.mgbackup")) == (DETAILS, b"the database")


def test_no_change_goes_unnoticed(path):
    whole, chance = path.read_bytes(), random.Random(2)
    head, details, one, two, three, end = split(whole)
    changed = [
        b"".join([head, details, one, two, three]),
        b"".join([head, details, two, one, three, end]),
        b"".join([head, details, one, three, end]),
        *(whole[:length] for length in (0, 5, 30, len(head), len(head) + 2, len(whole) - 1)),
    ]
    for place in [*range(0, len(head) + 8, 9), *chance.sample(range(len(whole)), 5)]:
        changed.append(whole[:place] + bytes([whole[place] ^ 0x40]) + whole[place + 1 :])
    for content in changed:
        path.write_bytes(content)
        with pytest.raises(BackupError):
            read(path)


def test_a_newer_format_is_told_from_damage(path):
    path.write_bytes(path.read_bytes().replace(b'"format": 1', b'"format": 2', 1))
    with pytest.raises(NewerDataError, match="upgrade"):
        read(path)

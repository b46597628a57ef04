"""What a released version stored opens, whole. Never make an archive here again: add one."""

import json
import shutil
import zipfile
from pathlib import Path

import pytest

from mindgraph.engine.caller import Caller
from mindgraph.engine.safekeeping.restoring import restore
from mindgraph.model.places import Profile
from released.layout import BACKUP, EXPORT, KEYS, RECOVERY_KEY, STORAGE, keys_folder

FIELDS = {
    "conversation": ("id", "title", "project"),
    "message": ("id", "conversation", "role", "text", "at"),
    "memory": ("id", "text", "kind", "project", "valid_from", "valid_to", "superseded_by", "sources"),
    "decision": ("id", "action", "at"),
    "handoff": ("id", "active_work", "next_actions"),
    "entry": ("id", "lesson"),
    "purge": ("id", "marks"),
}


def essence(records):
    found = {name: [] for name in FIELDS}
    for record in records:
        if record["type"] in FIELDS:
            found[record["type"]].append([record.get(field) for field in FIELDS[record["type"]]])
    return {name: sorted(rows, key=str) for name, rows in found.items()}


@pytest.fixture(params=sorted(Path(__file__).parent.glob("format-*.zip")), ids=lambda path: path.stem)
def kept(request, home):
    with zipfile.ZipFile(request.param) as archive:
        archive.extractall(home / "kept")
    return home / "kept"


def assert_whole(mind, kept):
    mind.settle()
    expected = essence(map(json.loads, (kept / EXPORT).read_text().splitlines()))
    assert all(expected.values())
    assert essence(mind.call("export")) == expected
    assert "SQLite" in mind.recall("which database do I use?", scope="memories")[0]
    assert "Postgres" in mind.recall("which database do I use?", scope="memories", as_of="2026-04-15")[0]
    assert mind.recall("surprise party boathouse")
    assert not mind.recall("surprise party boathouse", caller=Caller(is_agent=True))


def test_the_profile_opens(kept, home, open_mind):
    shutil.copytree(kept / "data", home / "data")
    shutil.copytree(kept / KEYS, keys_folder())
    assert_whole(open_mind(), kept)


def test_the_backup_is_restored_with_the_recovery_key(kept, open_mind):
    restore(kept / BACKUP, Profile.named(), lambda _: (kept / RECOVERY_KEY).read_text())
    assert_whole(open_mind(), kept)


def test_the_sync_storage_is_joined(kept, mind):
    mind.call("sync_join", url=kept / STORAGE, recovery_key=(kept / RECOVERY_KEY).read_text())
    mind.call("sync")
    assert_whole(mind, kept)


def test_the_export_is_imported(kept, mind):
    mind.import_paths(kept / EXPORT)
    assert_whole(mind, kept)

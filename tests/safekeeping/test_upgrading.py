"""Before a migration, and data from a newer version."""

import struct
import subprocess
import sys

import pytest

from keychain import contents
from mindgraph.engine.safekeeping.automatic_backups import back_up_before, drop_automatic_backups
from mindgraph.engine.safekeeping.restoring import restore
from mindgraph.model.errors import BackupError, NewerDataError
from mindgraph.model.places import Profile
from mindgraph.store import migrations
from mindgraph.store.inspection import inspect_database
from mindgraph.vault.profiles import unlock


def write_and_die(profile, sql, *parameters):
    """Leaves the change in the log beside the database, as a crash does."""
    script = (
        "import duckdb, os, sys; c = duckdb.connect(sys.argv[1]); "
        "c.execute(sys.argv[2], sys.argv[3:]); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", script, profile.database, sql, *parameters], check=True)
    assert profile.database.with_suffix(".duckdb.wal").stat().st_size


def test_a_backup_of_all_that_was_written_precedes_a_migration(outdated, open_mind):
    sealed = unlock(outdated).sealer.seal_json("adieu", "settings/parting")
    write_and_die(outdated, "INSERT INTO settings VALUES ('parting', from_hex(?))", sealed.hex())
    mind = open_mind()
    mind.restart()
    (backup,) = outdated.backups.iterdir()
    assert backup.name == "before-m002_positions.mgbackup"

    earlier = Profile.named("earlier")
    restore(backup, earlier, None)
    assert inspect_database(earlier.database).pending == migrations.known_migrations()[1:]
    settings = open_mind("earlier").engine.store.settings
    assert (settings.get("greeting", None), settings.get("parting", None)) == ("héllo", "adieu")
    for _ in range(2):
        drop_automatic_backups(outdated)
        assert not outdated.backups.exists()


def test_a_new_profile_needs_none(mind):
    assert not mind.profile.backups.exists()


def test_the_last_three_are_kept(outdated):
    for number in (2, 3, 4, 5, 5):
        back_up_before(f"m00{number}", outdated, unlock(outdated))
    assert sorted(path.stem for path in outdated.backups.iterdir()) == [f"before-m00{n}" for n in (3, 4, 5)]


def test_without_a_backup_there_is_no_migration(outdated, open_mind):
    outdated.backups.write_text("in the way")
    with pytest.raises(BackupError, match="not been upgraded"):
        open_mind()
    assert inspect_database(outdated.database).pending == migrations.known_migrations()[1:]


def test_newer_data_is_refused_and_not_a_byte_of_it_changes(outdated, open_mind):
    write_and_die(outdated, "INSERT INTO migrations VALUES ('m999_future', 0)")
    (outdated.folder / "memory.duckdb.new").write_text("the newer version's own")
    before = contents(outdated.folder)
    with pytest.raises(NewerDataError, match="upgrade"):
        open_mind()
    assert contents(outdated.folder) == before


def test_a_newer_duckdb_file_is_not_called_damaged(outdated, open_mind):
    content, checksum = bytearray(outdated.database.read_bytes()), 5381
    struct.pack_into("<Q", content, 12, 500)  # its storage version
    for (word,) in struct.iter_unpack("<Q", content[8:4096]):
        checksum ^= word * 0xBF58476D1CE4E5B9 % 2**64
    struct.pack_into("<Q", content, 0, checksum)
    outdated.database.write_bytes(content)
    with pytest.raises(NewerDataError, match="upgrade"):
        open_mind()
    assert outdated.database.read_bytes() == content

import shutil
import threading

import duckdb
import pytest

from keychain import contents, key_files
from mindgraph.engine.safekeeping.backups import seal_database
from mindgraph.engine.safekeeping.profiles import list_profiles
from mindgraph.engine.safekeeping.restoring import restore
from mindgraph.model.errors import (
    BackupError,
    KeyringLockedError,
    NewerDataError,
    PassphraseError,
    RecoveryKeyError,
)
from mindgraph.model.places import Profile
from mindgraph.vault.profiles import set_passphrase, unlock
from mindgraph.vault.recovery import to_recovery_key

pytestmark = pytest.mark.usefixtures("quick_passphrases")


@pytest.fixture
def backup(filled, tmp_path):
    profile = filled()
    seal_database(profile.database, tmp_path / "backup", profile, unlock(profile).secret)
    return tmp_path / "backup"


def names():
    return [one["name"] for one in list_profiles(Profile.named())]


def test_a_backup_made_among_writes_opens_on_another_machine(mind, open_mind, change_machine, tmp_path):
    mind.call("remember", text="The spare key is with Ana", project="Household")
    mind.settle()
    acknowledged, done = [], threading.Event()

    def write():
        while not done.is_set():
            work = f"Step {len(acknowledged)}"
            mind.call("handoff", active_work=work)
            acknowledged.append(work)

    (writer := threading.Thread(target=write)).start()
    while len(before := set(acknowledged)) < 2:
        done.wait(0.01)
    reply = mind.call("backup", path=tmp_path)
    done.set()
    writer.join()
    (path,) = tmp_path.glob("MindGraph-default-*.mgbackup")
    assert (reply["path"], reply["bytes"]) == (str(path), path.stat().st_size)
    assert not list(mind.profile.folder.glob("backup*"))
    key, memories = to_recovery_key(mind.engine.unlocked.secret), mind.export("memory")

    change_machine()
    for wrong in ("", to_recovery_key(bytes(32))):
        with pytest.raises(RecoveryKeyError):
            restore(path, Profile.named(), lambda _, wrong=wrong: wrong)
    assert (names(), key_files()) == ([], [])
    assert restore(path, Profile.named(), lambda _: key.lower())["profile"] == "default"
    there = open_mind()
    assert there.export("memory") == memories
    assert there.recall("spare key")[0] == "The spare key is with Ana"
    assert before <= {handoff["active_work"] for handoff in there.export("handoff")}


def test_a_backup_replaces_only_a_backup_and_names_a_place_that_will_not_do(mind, tmp_path):
    (tmp_path / "thesis.txt").write_text("three years")
    for path, message in [
        (tmp_path / "thesis.txt", "not a backup"),
        (tmp_path / "absent" / "backup", "cannot write"),
        (mind.profile.folder, "lost with it"),
    ]:
        with pytest.raises(BackupError, match=message):
            mind.call("backup", path=path)
    for _ in range(2):
        mind.call("backup", path=tmp_path / "it's mine")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["it's mine", "thesis.txt"]


def test_restoring_never_destroys_what_is_there(backup, filled, work_in):
    profile = filled(work="Grouting")
    before = contents(profile.folder)
    assert [restore(backup, profile, None)["profile"] for _ in range(2)] == [
        "default-restored",
        "default-restored-2",
    ]
    assert contents(profile.folder) == before

    profile.address.write_text("port and token")
    assert restore(backup, profile, None, displace=True)["set_aside"] == "default-replaced"
    assert contents(Profile.named("default-replaced").folder) == before
    assert profile.address.read_text() == "port and token"
    assert work_in() == ["Tiling the bathroom"]
    assert "Grouting" in work_in("default-replaced")


def test_an_empty_profile_gives_up_its_name_and_a_damaged_one_does_not(backup, work_in):
    assert work_in("fresh") == []
    assert restore(backup, Profile.named("fresh"), None)["set_aside"] == "fresh-replaced"
    Profile.named().database.write_bytes(b"no database" * 1000)
    assert restore(backup, Profile.named(), None)["profile"] == "default-restored"


def test_a_secret_under_a_passphrase_stays_under_it(backup):
    profile = Profile.named()
    set_passphrase(profile, unlock(profile), "open sesame")
    with pytest.raises(PassphraseError, match="wrong"):
        restore(backup, profile, lambda _: "open barley")
    restore(backup, profile, lambda locked: "open sesame" if locked == profile else "")
    assert {one["key"] for one in list_profiles(profile)} == {"passphrase"}


def test_a_restore_that_fails_leaves_nothing(keychain, backup, tmp_path):
    profile = Profile.named()
    key, before = to_recovery_key(unlock(profile).secret), contents(profile.home)
    (tmp_path / "short").write_bytes(backup.read_bytes()[:-40])
    (tmp_path / "export").write_text('{"type": "memory"}\n')
    shutil.copy(profile.database, tmp_path / "newer.duckdb")
    with duckdb.connect(str(tmp_path / "newer.duckdb")) as connection:
        connection.execute("INSERT INTO migrations VALUES ('m999_future', 0)")
    seal_database(tmp_path / "newer.duckdb", tmp_path / "newer", profile, unlock(profile).secret)
    for name, error, message in [
        ("short", BackupError, "cut short"),
        ("export", BackupError, "not a MindGraph backup"),
        ("absent", BackupError, "cannot restore"),
        ("newer", NewerDataError, "newer MindGraph"),
    ]:
        with pytest.raises(error, match=message):
            restore(tmp_path / name, profile, None, displace=True)
    keychain.locked = True
    with pytest.raises(KeyringLockedError):
        restore(backup, profile, lambda _: key, displace=True)
    assert (contents(profile.home), len(keychain.entries)) == (before, 1)

import shutil

import pytest

from keychain import contents, key_files
from mindgraph.client.spool import Spool
from mindgraph.engine.safekeeping.profiles import create_profile, list_profiles, shred_profile
from mindgraph.engine.safekeeping.restoring import restore
from mindgraph.model.errors import (
    InvalidInputError,
    KeyringLockedError,
    LostKeyError,
    NotFoundError,
    RecoveryKeyError,
)
from mindgraph.model.places import Profile, config_folder
from mindgraph.vault.profiles import set_passphrase, unlock

pytestmark = pytest.mark.usefixtures("quick_passphrases")


@pytest.mark.parametrize("keeper", ["keyring", "passphrase", "file"])
def test_every_copy_becomes_unreadable_and_other_profiles_are_untouched(
    keeper, request, open_mind, filled, work_in, tmp_path
):
    entries = {} if keeper == "file" else request.getfixturevalue("keychain").entries
    other = filled("other", "Pruning the roses")
    Spool(other).put("event", "kept")
    before = contents(other.folder), contents(config_folder()), dict(entries)

    mind = open_mind()
    profile, unlocked = mind.profile, mind.engine.unlocked
    backup = mind.call("backup", path=tmp_path / "backup")["path"]
    mind.close()
    unlocked.credentials.put("bucket", "hunter2")
    if keeper == "passphrase":
        set_passphrase(profile, unlocked, "open sesame")
    Spool(profile).put("event", "in the clear")
    shutil.copytree(profile.folder, tmp_path / "copy")

    assert shred_profile(profile) == {"shredded": "default", "same_key": [], "warnings": []}
    assert not profile.folder.exists()
    assert (contents(other.folder), contents(config_folder()), entries) == before
    shutil.copytree(tmp_path / "copy", profile.folder)
    with pytest.raises(LostKeyError):
        unlock(profile, "open sesame")
    with pytest.raises(RecoveryKeyError):
        restore(tmp_path / backup, profile, lambda _: "")
    assert work_in("other") == ["Pruning the roses"]


def test_with_a_locked_keyring_nothing_is_deleted(keychain, filled):
    profile = filled()
    before, keychain.locked = contents(profile.folder), True
    with pytest.raises(KeyringLockedError):
        shred_profile(profile)
    assert contents(profile.folder) == before


def test_a_keyring_that_keeps_the_entry_is_not_taken_at_its_word(keychain, monkeypatch):
    unlock(profile := Profile.named())
    monkeypatch.setattr(keychain, "delete_password", lambda *_: None)
    with pytest.raises(KeyringLockedError, match="will not let go"):
        shred_profile(profile)
    assert profile.manifest.exists()


def test_a_key_that_was_not_found_is_not_said_to_be_destroyed(keychain):
    unlocked = unlock(profile := Profile.named())
    keychain.entries.clear()
    assert unlocked.profile_id in shred_profile(profile)["warnings"][0]


def test_a_restored_profile_outlives_its_original_and_is_named(open_mind, work_in, tmp_path):
    mind = open_mind()
    mind.call("handoff", active_work="Tiling the bathroom")
    mind.call("backup", path=tmp_path / "backup")
    mind.close()
    restore(tmp_path / "backup", Profile.named("twin"), None)
    assert shred_profile(mind.profile)["same_key"] == ["twin"]
    assert work_in("twin") == ["Tiling the bathroom"]


def test_profiles_are_made_once_listed_and_shredded_once():
    work = Profile.named("work")
    assert "key show --profile work" in create_profile(work)
    with pytest.raises(InvalidInputError, match="exists"):
        create_profile(work)
    assert [(one["name"], one["key"], one["current"]) for one in list_profiles(work)] == [
        ("work", "file", True)
    ]
    shred_profile(work)
    with pytest.raises(NotFoundError):
        shred_profile(work)
    assert (list_profiles(work), key_files()) == ([], [])

import shutil

import pytest

from keychain import contents, key_files
from mindgraph.engine.safekeeping.profiles import shred_profile
from mindgraph.engine.safekeeping.recovering import recover
from mindgraph.model.errors import LostKeyError, NotFoundError, PassphraseError, RecoveryKeyError
from mindgraph.model.places import Profile
from mindgraph.vault.profiles import reveal_recovery_key, set_passphrase, unlock
from mindgraph.vault.recovery import to_recovery_key

pytestmark = pytest.mark.usefixtures("quick_passphrases")

ANOTHER_KEY = to_recovery_key(bytes(32))


def key_of(profile):
    return reveal_recovery_key(profile, unlock(profile))


@pytest.mark.parametrize("loss", ["keyring", "manifest", "damaged manifest"])
def test_the_recovery_key_makes_up_for_a_loss_and_no_other_key_does(keychain, filled, work_in, loss):
    profile = filled()
    key = key_of(profile)
    if loss == "keyring":
        keychain.entries.clear()
    elif loss == "manifest":
        profile.manifest.unlink()
    else:
        profile.manifest.write_text("[]")
    before = contents(profile.folder), dict(keychain.entries)
    with pytest.raises(LostKeyError, match="key recover"):
        unlock(profile)
    with pytest.raises(RecoveryKeyError, match="another profile's"):
        recover(profile, ANOTHER_KEY)
    assert (contents(profile.folder), keychain.entries) == before

    recover(profile, key)
    assert work_in() == ["Tiling the bathroom"]
    shred_profile(profile)
    assert (keychain.entries, key_files()) == ({}, [])


def test_a_forgotten_passphrase_is_dropped_or_replaced():
    profile = Profile.named()
    first, key = unlock(profile), key_of(profile)
    first.credentials.put("bucket", "hunter2")
    recover(profile, key, "second thoughts")
    with pytest.raises(PassphraseError):
        unlock(profile)
    set_passphrase(profile, unlock(profile, "second thoughts"), "soon forgotten")
    assert "no system keyring" in recover(profile, key)
    assert unlock(profile).credentials.get("bucket") == "hunter2"


def test_a_database_copied_over_a_new_profile_is_not_written_to_with_the_new_key(filled, work_in):
    old, new = filled("old"), Profile.named()
    unlock(new)
    shutil.copy(old.database, new.database)
    with pytest.raises(LostKeyError, match="another key"):
        work_in()
    assert new.database.read_bytes() == old.database.read_bytes()
    recover(new, key_of(old))
    shred_profile(old)
    assert work_in() == ["Tiling the bathroom"]


def test_a_key_alone_makes_no_profile():
    with pytest.raises(NotFoundError, match="restore"):
        recover(Profile.named(), ANOTHER_KEY)
    assert key_files() == []

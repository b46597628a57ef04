import os
import shutil
import stat

import keyring.backends.null
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from keychain import key_files, keyring_in_use
from mindgraph.model.errors import InvalidInputError, VaultError
from mindgraph.model.places import Profile
from mindgraph.vault.profiles import describe_key, unlock
from mindgraph.vault.sealing import BrokenSealError, Sealer


@settings(derandomize=True, max_examples=50, deadline=None, database=None)
@given(st.text(), st.data())
def test_a_seal_opens_only_whole_in_its_place_and_with_its_secret(text, data):
    sealer = Sealer(b"a" * 32)
    sealed = sealer.seal_json(text, "messages/1")
    assert sealer.unseal_json(sealed, "messages/1") == text
    assert sealer.seal_json(text, "messages/1") != sealed
    flipped = bytearray(sealed)
    flipped[data.draw(st.integers(0, len(sealed) - 1))] ^= 1
    for opener, content, place in [
        (sealer, bytes(flipped), "messages/1"),
        (sealer, sealed[:5], "messages/1"),
        (sealer, sealed, "messages/2"),
        (Sealer(b"b" * 32), sealed, "messages/1"),
    ]:
        with pytest.raises(BrokenSealError):
            opener.unseal(content, place)


def test_the_secret_goes_to_the_keyring_and_nowhere_else(keychain):
    profile = Profile.named()
    first = unlock(profile)
    (secret,) = keychain.entries.values()
    assert (describe_key(profile)["key"], key_files()) == ("keyring", [])
    assert "`mindgraph key show`" in first.notice
    assert secret not in profile.manifest.read_text()
    assert unlock(profile).sealer.unseal(first.sealer.seal(b"hello", "x"), "x") == b"hello"


def test_a_locked_or_emptied_keyring_is_reported_and_no_new_key_is_made(keychain):
    profile = Profile.named()
    unlock(profile)
    keychain.locked = True
    with pytest.raises(VaultError, match="locked"):
        unlock(profile)
    keychain.locked, keychain.entries = False, {}
    with pytest.raises(VaultError, match="no key"):
        unlock(profile)
    assert (keychain.entries, key_files()) == ({}, [])


def test_a_keyring_that_discards_secrets_is_not_trusted():
    with keyring_in_use(keyring.backends.null.Keyring()):
        unlock(Profile.named())
    assert describe_key(Profile.named())["key"] == "file"


def test_without_a_keyring_the_key_is_a_private_file_outside_the_data_and_that_is_said_once():
    profile = Profile.named()
    first = unlock(profile)
    (path,) = key_files()
    assert str(path) in first.notice
    assert not path.is_relative_to(profile.home)
    assert os.name == "nt" or stat.S_IMODE(path.stat().st_mode) == 0o600
    assert unlock(profile).notice is None


def test_a_passphrase_wraps_the_secret(monkeypatch):
    profile = Profile.named()
    monkeypatch.setenv("MINDGRAPH_PASSPHRASE", "cörrect horse")
    first = unlock(profile)
    assert unlock(profile).sealer.fingerprint("x") == first.sealer.fingerprint("x")
    monkeypatch.setenv("MINDGRAPH_PASSPHRASE", "wrong")
    with pytest.raises(VaultError, match="wrong"):
        unlock(profile)
    monkeypatch.delenv("MINDGRAPH_PASSPHRASE")
    with pytest.raises(VaultError, match="MINDGRAPH_PASSPHRASE"):
        unlock(profile)


def test_another_profiles_key_is_refused():
    unlock(Profile.named("work"))
    (work,) = key_files()
    unlock(Profile.named("play"))
    (play,) = set(key_files()) - {work}
    shutil.copy(work, play)
    with pytest.raises(VaultError, match="not its own"):
        unlock(Profile.named("play"))


@pytest.mark.parametrize("file", ["memory.duckdb", "memory.duckdb.wal", "backups/before-m002.mgbackup"])
def test_no_key_is_made_over_existing_data(file):
    profile = Profile.named()
    (profile.folder / file).parent.mkdir(parents=True)
    (profile.folder / file).write_bytes(b"data")
    with pytest.raises(VaultError, match="missing"):
        unlock(profile)
    assert key_files() == []


@pytest.mark.parametrize("name", ["..", "../other", "a/b", "a\\b", "trailing.", "x" * 65])
def test_a_profile_name_cannot_leave_the_data_folder(name):
    with pytest.raises(InvalidInputError):
        Profile.named(name)

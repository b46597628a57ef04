"""Moving the secret between the keyring, a passphrase and a file, with the credentials behind it."""

import json

import keyring.backends.fail
import pytest

from keychain import contents, key_files, keyring_in_use
from mindgraph.model.errors import InvalidInputError, KeyringLockedError, NewerDataError, PassphraseError
from mindgraph.model.places import Profile, config_folder
from mindgraph.vault.manifest import Manifest
from mindgraph.vault.profiles import describe_key, set_passphrase, unlock

pytestmark = pytest.mark.usefixtures("quick_passphrases")


def test_a_passphrase_takes_the_secret_out_of_the_keyring_and_gives_it_back(keychain):
    profile = Profile.named("my work")
    first = unlock(profile)
    first.credentials.put("bucket", "hunter2")
    assert (len(keychain.entries), key_files()) == (2, [])
    with pytest.raises(InvalidInputError, match="at least 8"):
        set_passphrase(profile, first, "short")

    assert set_passphrase(profile, first, "caf\u00e9 au lait") is None
    first.credentials.put("region", "north")  # as an owner that was running meanwhile would
    assert keychain.entries == {}
    kept = b"".join(contents(config_folder()).values())
    assert first.secret.hex().encode() not in kept
    assert b"hunter2" not in kept
    with pytest.raises(PassphraseError, match='mindgraph unlock --profile "my work"'):
        unlock(profile)
    again = unlock(profile, "cafe\u0301 au lait")
    assert (again.secret, again.credentials.get("bucket")) == (first.secret, "hunter2")

    set_passphrase(profile, again, None)
    assert (len(keychain.entries), key_files()) == (2, [])
    assert unlock(profile).credentials.get("region") == "north"


def test_a_change_cut_short_leaves_the_secret_within_reach(monkeypatch):
    profile = Profile.named()
    first = unlock(profile)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(Manifest, "write", lambda *_: 1 / 0)
        set_passphrase(profile, first, "open sesame")
    assert describe_key(profile)["key"] == "passphrase"
    assert unlock(profile, "open sesame").secret == first.secret


def test_a_keyring_that_cannot_be_emptied_is_named_and_remembered(keychain):
    profile = Profile.named()
    first = unlock(profile)
    keychain.locked = True
    assert first.profile_id in set_passphrase(profile, first, "open sesame")
    assert (describe_key(profile)["key"], Manifest.read(profile).keeper) == ("passphrase", "keyring")


def test_a_keyring_that_is_locked_or_out_of_reach_is_not_replaced_by_a_file(keychain):
    keychain.locked = True
    with pytest.raises(KeyringLockedError, match="locked"):
        unlock(Profile.named())
    keychain.locked = False
    unlock(Profile.named())
    with keyring_in_use(keyring.backends.fail.Keyring()), pytest.raises(KeyringLockedError, match="reach"):
        unlock(Profile.named())
    assert key_files() == []


def test_a_passphrase_stands_in_for_a_locked_keyring_at_first_run(keychain, monkeypatch):
    keychain.locked = True
    monkeypatch.setenv("MINDGRAPH_PASSPHRASE", "open sesame")
    unlock(Profile.named())
    assert describe_key(Profile.named())["key"] == "passphrase"


def test_credentials_too_long_for_the_keyring_go_to_a_file(keychain):
    profile = Profile.named()
    credentials = unlock(profile).credentials
    credentials.put("id", "short")
    credentials.put("token", "x" * 2000)
    assert unlock(profile).credentials.get("token") == "x" * 2000
    credentials.drop("token")
    fresh = unlock(profile).credentials
    assert (fresh.get("id"), fresh.get("token"), key_files()) == ("short", None, [])


def test_a_newer_manifest_is_refused():
    profile = Profile.named()
    unlock(profile)
    profile.manifest.write_text(json.dumps({"format": 2}))
    with pytest.raises(NewerDataError):
        unlock(profile)

"""The recovery key, the passphrase, backups and shredding, from the window."""

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLineEdit

from desktop.driving import choose, click_row, drop, message, pick_path, press, prompt, read, until, words
from keychain import key_files
from mindgraph.client import Client
from mindgraph.model.places import Profile
from mindgraph.vault.profiles import describe_key, unlock
from mindgraph.vault.recovery import to_recovery_key


def answer(window, verb, *texts):
    dialog = prompt(window)
    for field, text in zip(dialog.findChildren(QLineEdit), texts, strict=True):
        field.setText(text)
    press(dialog, verb)
    return dialog


def test_a_profile_from_its_lost_key_to_its_shredding(open_window, tmp_path):
    profile = Profile.named()
    key = to_recovery_key(unlock(profile).secret)
    key_files()[0].unlink()
    window = open_window(profile)
    read(window, "This profile needs its key")
    assert not drop(window, tmp_path)
    offered = {action.text() for action in window.actions() if action.isEnabled()}
    assert "Restore a backup…" in offered and "New memory…" not in offered
    press(window, "Use the recovery key…")
    read(answer(window, "Recover", key[:-5]), "has 52")
    answer(window, "Recover", key.lower())
    press(message(window, "Recovered"), "Done")
    read(window, "Drop a ChatGPT")
    assert all(action.isEnabled() for action in window.actions())

    window.state.settings_wanted.emit("Keys and backups")
    settings = window.settings
    press(settings, "Set…")
    read(answer(settings, "Set", "open sesame", "open barley"), "twice")
    answer(settings, "Set", "open sesame", "open sesame")
    press(settings, "Remove…")
    read(answer(settings, "Remove", "open barley"), "wrong")
    answer(settings, "Remove", "open sesame")
    press(message(settings, "The passphrase is removed"), "Done")
    assert describe_key(profile)["key"] == "file"

    click_row(settings.sections, "Profiles")
    press(settings, "Shred default")
    assert "synced computers" in words(prompt(settings))
    read(answer(settings, "Shred", "yes"), "Nothing was shredded")
    answer(settings, "Shred", "default")
    read(window, "has been removed")
    assert (profile.folder.exists(), key_files(), Client(profile).running()) == (False, [], None)


def test_the_key_is_offered_and_a_backup_is_restored_beside_the_profile(window, tmp_path):
    read(window, "Save your recovery key")
    press(window, "Show it")
    shown = message(window, "Your recovery key")
    key = to_recovery_key(unlock(window.state.profile).secret)
    assert key.replace("-", "\n") in words(shown)
    press(shown, "Copy")
    assert QGuiApplication.clipboard().text() == key
    QGuiApplication.clipboard().clear()
    press(shown, "Done")
    until(lambda: "Save your recovery key" not in words(window))

    menu, wanted = window.workspace.top_bar.menu.menu(), []
    window.state.profile_wanted.connect(wanted.append)
    choose(menu, "File", "Back up…")
    pick_path(window, tmp_path / "all.mgbackup")
    press(message(window, "Backed up"), "Done")
    choose(menu, "File", "Restore a backup…")
    pick_path(window, tmp_path / "all.mgbackup")
    answer(window, "Restore", "")
    press(message(window, "Restored"), "Open it")
    assert [profile.name for profile in wanted] == ["window-restored"]

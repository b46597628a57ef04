"""The commands themselves, with answers on stdin and at a terminal."""

import os
import shutil
import subprocess
import sys

import pytest

from mindgraph.client import Client
from mindgraph.model.places import Profile
from mindgraph.vault.profiles import set_passphrase, unlock
from product import COMMAND, run, run_json


def test_from_first_run_to_shredding_and_on_to_another_machine(change_machine, tmp_path):
    assert "mindgraph key show" in run("profile", "create").stderr
    key = run("key", "show").stdout
    assert run_json("passphrase", "set", stdin="open sesame\n")["key"] == "passphrase"
    assert "mindgraph unlock" in run("status", code=1).stderr
    assert "wrong" in run("unlock", stdin="open barley\n", code=1).stderr
    run("unlock", stdin="open sesame\n")
    client = Client(Profile.named())
    client.call("handoff", active_work="Tiling the bathroom")
    assert "locked" in run("key", "show", code=1).stderr
    path = run_json("backup", tmp_path)["path"]

    assert "--yes" in run("profile", "shred", stdin="y\n", code=1).stderr
    (copy := Profile.named("copy").folder).mkdir()
    shutil.copy(client.profile.manifest, copy)
    assert "unreadable too" in run("profile", "shred", "copy", stdin="copy\n", code=1).stderr
    shutil.rmtree(copy)
    assert "cannot name" in run("profile", "shred", "", "--yes", code=1).stderr
    assert [one["running"] for one in run_json("profile", "list")["profiles"]] == [True]
    assert "recovery key and synced machines" in run("profile", "shred", "default", "--yes").stderr
    assert (client.running(), client.profile.folder.exists()) == (None, False)

    change_machine()
    assert "as profile default." in run("restore", path, stdin=key).stdout
    assert run_json("key", "recover", "--passphrase", stdin=f"{key}new passphrase\n")["key"] == "passphrase"
    assert run_json("passphrase", "remove", stdin="new passphrase")["key"] == "file"


@pytest.mark.skipif(sys.platform == "win32", reason="it has no pseudo-terminals")
def test_a_terminal_is_asked_for_the_passphrase_until_it_is_right():
    profile = Profile.named()
    set_passphrase(profile, unlock(profile), "open sesame")
    ours, theirs = os.openpty()
    streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    with subprocess.Popen([COMMAND, "key", "show"], start_new_session=True, **streams) as process:
        os.close(theirs)
        shown = b""
        for awaited, count, typed in [
            (b"'default':", 1, b"open barley\n"),
            (b"'default':", 2, b"open sesame\n"),
            (b"wrapped with a passphrase", 1, b""),
        ]:
            while shown.count(awaited) < count:
                shown += os.read(ours, 4096)
            os.write(ours, typed)
    os.close(ours)
    assert process.returncode == 0
    assert b"That passphrase is wrong" in shown
    assert b"sesame" not in shown

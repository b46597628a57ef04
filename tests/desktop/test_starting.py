"""Opening, opening twice, and losing the owner."""

import os
import subprocess
import sys
import threading

import pytest
from PySide6.QtCore import QSize
from PySide6.QtTest import QTest

import mindgraph_desktop
from desktop.driving import keys, press, read, titles, until
from mindgraph.client import Client
from mindgraph.model.errors import MindGraphError
from mindgraph.model.places import Profile, config_folder
from mindgraph.model.private_files import make_private_folder
from mindgraph.vault.profiles import unlock
from mindgraph_desktop import workspace
from mindgraph_desktop.launch import Windows
from mindgraph_desktop.tray import Tray
from product import run

only_linux = pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")


def test_importing_the_package_loads_no_qt():
    check = "import sys, mindgraph_desktop; sys.exit(bool({'PySide6', 'numpy'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


@only_linux
def test_no_display_is_one_line(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(MindGraphError, match="no display"):
        mindgraph_desktop.run(Profile.named())
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    (line,) = run(code=1).stderr.splitlines()
    assert "cannot open on this display" in line


def test_a_profile_has_one_window_which_keeps_its_size(themed, owner, monkeypatch):
    monkeypatch.setattr(workspace, "opengl_available", lambda: False)
    windows = Windows()
    first = windows.open(owner.profile)
    first.setGeometry(0, 0, 1040, 640)
    first.hide()
    assert Windows().open(owner.profile) is None
    until(first.isVisible)
    first.close()
    second = windows.open(owner.profile)
    assert second.size().boundedTo(QSize(1040, 640)) == second.size()
    second.close()
    saved = (config_folder() / "window.ini").read_text().splitlines()
    assert [line.partition("=")[0] for line in saved] == ["[General]", "geometry"]


def test_the_owner_is_never_called_on_the_ui_thread(open_window, owner, monkeypatch):
    threads, address = set(), Client.address
    monkeypatch.setattr(
        Client, "address", lambda self: threads.add(threading.current_thread()) or address(self)
    )
    window = open_window(owner.profile)
    until(lambda: window.state.scene.count)
    window.state.select("sqlite")
    for page in window.workspace.pages:
        window.workspace.open_page(page)
        until(lambda: window.state.runner.is_idle)
    assert threads
    assert threading.main_thread() not in threads


def test_the_tray_pauses_capture(window, owner):
    tray = Tray(window, window.state, window.come_forward)
    pause = next(action for action in tray.contextMenu().actions() if action.isCheckable())
    pause.trigger()
    until(lambda: "paused" in tray.toolTip())
    pause.trigger()
    until(lambda: not owner.call("watched")["paused"])


def test_a_locked_profile_is_unlocked_and_outlives_its_owner(open_window, monkeypatch, home):
    (home / ".codex/sessions").mkdir(parents=True)
    client = Client(Profile.named())
    monkeypatch.setenv("MINDGRAPH_PASSPHRASE", "open sesame")
    make_private_folder(client.profile.folder)
    unlock(client.profile)
    del os.environ["MINDGRAPH_PASSPHRASE"]
    window = open_window(client.profile)
    read(window, "This profile is locked")
    QTest.keyClicks(window.focusWidget(), "open sesame")
    press(window, "Unlock")
    read(window, "Codex")

    client.stop()
    until(client.running)  # only the window has the passphrase
    client.call("remember", text="The spare key is with Ana")
    until(lambda: titles(window.workspace.memories.list) == ["The spare key is with Ana"])
    read(window, "No agent is connected yet")
    keys(window, "Ctrl+Q")
    assert not window.isVisible()

"""The settings of sync."""

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from desktop.driving import click_row, keys, press, prompt, read, until
from sync.machines import connect, key_of


def fill(dialog, name, text):
    field = next(field for field in dialog.findChildren(QLineEdit) if field.accessibleName() == name)
    field.clear()
    QTest.keyClicks(field, str(text))


def test_a_project_is_kept_here_and_another_machine_is_joined_and_left(window, owner, open_mind, tmp_path):
    desktop = open_mind("studio")
    connect(desktop, url=tmp_path)
    desktop.call("sync")
    keys(window, "Ctrl+,")
    settings = window.settings
    click_row(settings.sections, "Sync")
    press(settings, "Choose a project…")
    press(prompt(window, "Garden"), "Keep here")
    read(settings, "Garden")

    press(settings, "Join…")
    dialog = prompt(window)
    fill(dialog, "Folder", tmp_path)
    fill(dialog, "Recovery key", key_of(desktop)[:-1])
    press(dialog, "Join")
    read(dialog, "give all of it")
    fill(dialog, "Recovery key", key_of(desktop))
    press(dialog, "Join")
    read(settings, "studio\nLast synced")
    press(settings, "Stop syncing…")
    press(prompt(window), "Stop syncing")
    read(settings, "This is my first computer")
    press(settings, "Sync it")
    until(lambda: not owner.call("sync_status")["kept"])

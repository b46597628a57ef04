"""Pairing a browser from the settings, hearing that its capture has stopped, and revoking it."""

import http.client
import json
import re
from contextlib import closing

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication

from desktop.driving import click_row, message, press, prompt, read, until, words


def as_extension(owner, route, body, token=""):
    headers = {"Origin": "chrome-extension://" + "a" * 32, "Authorization": f"Bearer {token}"}
    with closing(http.client.HTTPConnection("127.0.0.1", owner.address().port)) as connection:
        connection.request("POST", f"/browser/{route}", json.dumps({"version": "0.1.0"} | body), headers)
        return json.load(connection.getresponse())["result"]


def test_a_browser_is_paired_warned_about_and_revoked(window, owner):
    press(window.workspace.top_bar, "Settings")
    settings = window.settings
    click_row(settings.sections, "Browser")
    read(settings, "No browser is paired")
    press(settings, "Connect Chrome…")
    guide = message(settings, "Connect Chrome")
    press(guide, "Copy the code")
    code = QGuiApplication.clipboard().text()
    assert code in words(guide)

    letters = re.sub(r"^\d+|-", "", code)
    token = as_extension(owner, "pair", {"code": letters, "name": "Chrome on Linux"})["token"]
    read(settings, "no capture yet")
    until(lambda: not QApplication.activeModalWidget())

    as_extension(owner, "report", {"broken": ["claude"]}, token)
    read(window.workspace, "Capture has stopped working")
    read(settings, "It cannot read chats on Claude")

    press(settings, "Revoke…")
    press(prompt(window), "Revoke")
    read(settings, "No browser is paired")
    until(lambda: "Capture has stopped working" not in words(window.workspace))

"""Imports that fail or are cancelled, removing what was imported, and the settings."""

from PySide6.QtCore import QUrl

import exports
from desktop import driving
from desktop.driving import choose_for_row, click_row, drop, keys, pick_path, press, prompt, read, until


def test_an_unreadable_file_is_named_and_a_link_is_not_taken(window, tmp_path):
    assert not drop(window, QUrl("https://example.invalid/chats.zip"))
    assert drop(window, exports.write(tmp_path / "broken.zip", b"PK\x03\x04 not a zip"))
    read(window, "Could not import broken.zip")
    assert drop(window, exports.write(tmp_path / "again.zip", b"PK\x03\x04 nor this"))
    read(window, "Could not import again.zip")
    assert "broken.zip" not in driving.words(window)


def test_an_import_is_cancelled_and_then_removed(window, owner, tmp_path):
    chats = [
        exports.chatgpt_chat(f"Chat {number}", [("assistant", f"Reply {number}")]) for number in range(1500)
    ]
    drop(window, exports.write_chatgpt_export(tmp_path / "large.zip", chats))
    press(window, "Cancel")
    read(window, "Stopped importing large.zip")
    keys(window, "Ctrl+,")
    read(window.settings, "large.zip")
    press(window.settings, "Remove…")
    dialog = prompt(window)
    read(dialog, "Remove large.zip?")
    press(dialog, "Remove")
    read(window, "Removed")
    assert "chatgpt" not in [source["source"] for source in owner.call("status")["sources"]]


def test_a_source_is_removed_after_saying_what_goes(window):
    rows = window.workspace.sidebar.list
    choose_for_row(rows, "Codex", "Remove…")
    dialog = prompt(window)
    read(dialog, "This erases 1 chat and 0 memories")
    press(dialog, "Remove")
    until(lambda: "Codex" not in driving.titles(rows))


def test_folders_are_watched_paused_and_excluded(window, owner, tmp_path):
    press(window.workspace.top_bar, "Settings")
    settings = window.settings
    press(settings, "Watch a folder…")
    pick_path(window, tmp_path)
    read(settings, "Up to date")
    press(settings, "Pause capture")
    read(settings, "Paused")
    press(settings, "Pause capture")
    read(settings, "Up to date")
    press(settings, "Stop watching")
    until(lambda: not owner.call("watched")["folders"])

    click_row(settings.sections, "Exclusions")
    press(settings, "Exclude a project…")
    press(prompt(window, "Payroll"), "Exclude")
    read(settings, "Payroll")
    assert owner.call("watched")["excluded_projects"] == ["Payroll"]
    press(settings, "Allow")
    until(lambda: "Payroll" not in driving.words(settings))


def test_the_models_and_profiles_explain_what_they_refuse(window):
    window.state.settings_wanted.emit("Models")
    press(window.settings, "Set up…")
    dialog = prompt(window, "not an address")
    press(dialog, "Try and use it")
    until(dialog.problem.isVisible)
    press(dialog, "Cancel")

    wanted = []
    window.state.profile_wanted.connect(wanted.append)
    click_row(window.settings.sections, "Profiles")
    press(window.settings, "New profile…")
    dialog = prompt(window, "../up")
    press(dialog, "Create")
    read(dialog, "cannot name a profile")
    press(prompt(window, "work"), "Create")
    assert until(lambda: wanted)[0].name == "work"


def test_everything_is_exported(window, tmp_path):
    driving.choose(window.workspace.top_bar.menu.menu(), "File", "Export everything…")
    pick_path(window, tmp_path / "all.jsonl")
    read(window, "Exported")
    assert "The roses are pruned" in (tmp_path / "all.jsonl").read_text()


def test_a_download_shows_its_progress(window):
    event = {"type": "download", "model": "embedder", "total": 23_000_000}
    window.state.runner.heard.emit(event | {"done": 5_000_000})
    read(window, "5 of 23 MB")
    window.state.runner.heard.emit(event | {"done": 23_000_000})
    assert "Downloading" not in driving.words(window)


def test_chats_in_another_language_bring_the_offer_of_another_model(window, owner, tmp_path):
    turns = [
        ("user", f"¿Puedes explicarme cómo se prepara la receta número {number} para la cena?")
        for number in range(24)
    ]
    drop(
        window, exports.write_chatgpt_export(tmp_path / "cocina.zip", [exports.chatgpt_chat("Cocina", turns)])
    )
    read(window, "is not in English")
    assert driving.find_button(window, "Use it")
    owner.call("remove", source="chatgpt")

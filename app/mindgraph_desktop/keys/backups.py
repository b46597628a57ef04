"""Backing up, and restoring."""

from datetime import date
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from mindgraph.model.places import BACKUP_SUFFIX, Profile
from mindgraph_desktop.keys.asking import command, has_passphrase, secret_field, with_warnings
from mindgraph_desktop.keys.recovery_key import reveal_recovery_key
from mindgraph_desktop.look.dialogs import (
    Options,
    Prompt,
    choose_destination,
    choose_file,
    line_field,
    show_message,
)
from mindgraph_desktop.look.widgets import Act, button
from mindgraph_desktop.runner import Json, call
from mindgraph_desktop.state import State
from mindgraph_desktop.wording import day, sentence

_BESIDE, _INSTEAD = "as a new profile", "in place of this profile"
_PLACES = {_BESIDE: "This one stays as it is.", _INSTEAD: "This one is kept, under another name."}


def back_up(parent: QWidget, state: State) -> None:
    def start(path: str) -> None:
        busy = show_message(parent, "Backing up…", "You can close this and go on working.", verb="Close")
        is_open = [True]
        busy.finished.connect(is_open.clear)

        def end(report: Act) -> None:
            if is_open:
                busy.accept()
            report()

        state.runner.run(
            call("backup", path=path),
            lambda reply: end(partial(_backed_up, parent, state, reply)),
            lambda problem: end(partial(show_message, parent, "Could not back up", sentence(problem))),
        )

    name = f"MindGraph-{state.profile.name}-{date.today()}{BACKUP_SUFFIX}"
    choose_destination(parent, "Back up", name, start)


def _backed_up(parent: QWidget, state: State, reply: Json) -> None:
    text = f"{Path(reply['path']).name} is encrypted. On another computer, only the recovery key opens it."
    if reply["recovery_key_shown"]:
        show_message(parent, "Backed up", text)
        return
    show = button("Show the recovery key")
    show.clicked.connect(show_message(parent, "Backed up", text, also=show).accept)
    show.clicked.connect(lambda: reveal_recovery_key(parent, state))


def restore(parent: QWidget, state: State, *, is_damaged: bool = False) -> None:
    choose_file(parent, "Restore a backup", partial(_ask, parent, state, is_damaged))


def _ask(parent: QWidget, state: State, is_damaged: bool, path: str) -> None:
    if has_passphrase(state):
        field, need = secret_field("Passphrase or recovery key"), "Enter its passphrase or its recovery key."
    else:
        field, need = (
            line_field("Recovery key"),
            "If it was made on another computer, enter its recovery key.",
        )
    place = Options(_PLACES, _INSTEAD if is_damaged else _BESIDE)
    fields = [field, place] if is_damaged or not state.is_empty else [field]
    Prompt(parent, f"Restore {Path(path).name}", f"{need} Nothing is deleted.", "Restore", *fields).ask(
        state.runner,
        lambda: command(
            "restore --replace" if place.chosen == _INSTEAD else "restore", path, answers=(field.text(),)
        ),
        partial(_restored, parent, state),
    )


def _restored(parent: QWidget, state: State, reply: Json) -> None:
    name, text = reply["profile"], f"The backup of {day(reply['backup']['made_at'])} is now"
    if name == state.profile.name:
        state.runner.reconnect()
        kept = f" What was here is kept as “{reply['set_aside']}”." if reply["set_aside"] else ""
        show_message(parent, "Restored", with_warnings(f"{text} this profile.{kept}", reply))
        return
    state.changed.emit()
    switch = button("Open it", lambda: state.profile_wanted.emit(Profile(name, state.profile.home)))
    show_message(parent, "Restored", with_warnings(f"{text} the profile “{name}”.", reply), also=switch)

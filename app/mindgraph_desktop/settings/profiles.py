"""Separate memories, each with its own key."""

from functools import partial

from PySide6.QtWidgets import QLayout, QPushButton

from mindgraph import __version__
from mindgraph.client import Client
from mindgraph.model.places import Profile
from mindgraph_desktop.keys.asking import command, with_warnings
from mindgraph_desktop.look import theme
from mindgraph_desktop.look.dialogs import Prompt, line_field, show_message
from mindgraph_desktop.look.entries import entries, entry
from mindgraph_desktop.look.text import heading
from mindgraph_desktop.look.widgets import Part, Pill, button
from mindgraph_desktop.pages.page import introduction
from mindgraph_desktop.pages.sheet import Sheet
from mindgraph_desktop.runner import Json, Work

_SHREDDING = (
    "This deletes everything in it and destroys its key, so that its copies and backups cannot be read. "
    "It cannot be undone.\n\nA written-down recovery key and synced computers hold the secret too."
)


class Profiles(Sheet):
    title = "Profiles"

    def question(self) -> Work:
        return lambda client: [profile.name for profile in client.profile.siblings()]

    def parts(self, answer: list[str]) -> list[Part]:
        current = self.state.profile
        explanation = "Each profile is a separate memory, encrypted with a key of its own."
        restart: QPushButton = button("Restart", lambda: self.work_at(restart, "Restarting…", _restart))
        return [
            introduction("Profiles", explanation, button("New profile…", self._create)),
            entries(*(self._profile(name, name in answer) for name in sorted({current.name, *answer}))),
            10,
            heading("This profile"),
            entries(
                entry("Folder", str(current.folder)),
                entry("Version", f"MindGraph {__version__}"),
                entry("Background process", "It reads your sources and answers your agents.", restart),
            ),
        ]

    def _profile(self, name: str, exists: bool) -> QLayout:
        is_open = name == self.state.profile.name
        use = Pill("Open", theme.GOOD) if is_open else button("Switch", partial(self._switch, name))
        shred = button("Shred…", partial(self._shred, name), "quiet")
        shred.setAccessibleName(f"Shred {name}")
        return entry(name, "", use, *([shred] if exists else []))

    def _switch(self, name: str) -> None:
        self.state.profile_wanted.emit(Profile(name, self.state.profile.home))

    def _create(self) -> None:
        field = line_field("Name, such as work")
        Prompt(
            self.window(), "New profile", "It starts empty, and opens in place of this one.", "Create", field
        ).ask(
            self.state.runner,
            lambda: command("profile create", field.text().strip()),
            lambda reply: self._switch(reply["created"]),
        )

    def _shred(self, name: str) -> None:
        field = line_field("Type its name to confirm")
        prompt = Prompt(self.window(), f"Shred “{name}”?", _SHREDDING, "Shred", field, danger=True)
        prompt.ask(
            self.state.runner,
            lambda: command("profile shred", name, answers=(field.text(),)),
            self._shredded,
        )
        field.setFocus()

    def _shredded(self, reply: Json) -> None:
        if reply["shredded"] == self.state.profile.name:
            self.state.runner.reconnect()  # which finds that it has gone
        self.refresh()
        text = with_warnings("Its data is deleted and its key destroyed.", reply)
        show_message(self.window(), f"“{reply['shredded']}” is shredded", text)


def _restart(client: Client) -> None:
    client.stop()
    client.address()

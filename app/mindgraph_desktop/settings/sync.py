"""One memory on several computers: setting it up, the computers, and what stays on this one."""

from functools import partial

from PySide6.QtWidgets import QLayout, QPushButton

from mindgraph.client import Client
from mindgraph_desktop.keys.recovery_key import reveal_recovery_key
from mindgraph_desktop.look import theme
from mindgraph_desktop.look.dialogs import Prompt, choice_field
from mindgraph_desktop.look.entries import entries, entry
from mindgraph_desktop.look.text import Label, heading
from mindgraph_desktop.look.widgets import Part, Pill, button
from mindgraph_desktop.pages.page import introduction
from mindgraph_desktop.pages.sheet import Sheet
from mindgraph_desktop.runner import Json, Work, call
from mindgraph_desktop.settings.sync_storage import StoragePrompt
from mindgraph_desktop.wording import day_and_time, sentence

_EXPLANATION = (
    "Your computers can share one memory, through a folder that Dropbox, iCloud or Syncthing carries, or "
    "through an S3 bucket. All that is stored there is encrypted."
)
_SETTING_UP = "Next you get a recovery key, with which your other computers join."
_JOINING = "Give the place and the recovery key from your first computer. The memories that are here stay."
_KEEPING = (
    "It will not be sent, and what this computer has sent of it leaves the storage. "
    "Computers that have received it keep their copies."
)
_LEAVING = "This computer's memories stay, here and on your other computers. You can join again later."


class Sync(Sheet):
    title = "Sync"

    def question(self) -> Work:
        def ask(client: Client) -> Json:
            status: Json = client.call("sync_status")
            return status | {"running": bool(status["running"])}  # its progress would rebuild the page

        return ask

    def parts(self, answer: Json) -> list[Part]:
        parts = self._running(answer) if answer["url"] else self._off()
        kept = [
            entry(
                name, "", button("Sync it", partial(self.write, call("sync_keep", project=name, kept=False)))
            )
            for name in answer["kept"]
        ]
        choose = button("Choose a project…", partial(self._keep, answer["kept"]))
        offer = entry("Keep a project here", "It never leaves this computer.", choose)
        return [*parts, 10, heading("On this computer only"), entries(*kept, offer)]

    def _off(self) -> list[Part]:
        return [
            introduction("Sync", _EXPLANATION),
            entries(
                entry(
                    "This is my first computer",
                    "Choose the storage.",
                    button("Set up…", self._set_up, "primary"),
                ),
                entry(
                    "Another computer syncs already",
                    "You need its recovery key.",
                    button("Join…", self._join),
                ),
            ),
        ]

    def _running(self, answer: Json) -> list[Part]:
        now: QPushButton = button("Sync now", lambda: self.work_at(now, "Syncing…", call("sync")))
        if answer["running"]:
            now.setText("Syncing…")
            now.setEnabled(False)
        return [
            introduction("Sync", "MindGraph syncs every few minutes while it runs.", now),
            *(Label(sentence(warning), 12, theme.BAD, lines=0) for warning in answer["warnings"][:3]),
            entries(entry(answer["url"], answer["endpoint"] or "", button("Stop syncing…", self._leave))),
            10,
            heading("Computers"),
            entries(*map(_machine, answer["machines"])),
        ]

    def _set_up(self) -> None:
        def then(_: Json) -> None:
            self._sync_first()
            reveal_recovery_key(self.window(), self.state)

        StoragePrompt(self.window(), "Set up sync", _SETTING_UP, "Set up").connect_by(
            self.state.runner, "sync_init", then
        )

    def _join(self) -> None:
        StoragePrompt(
            self.window(), "Join your other computers", _JOINING, "Join", needs_key=True
        ).connect_by(self.state.runner, "sync_join", lambda _: self._sync_first())

    def _sync_first(self) -> None:
        self.state.runner.run(call("sync"), failed=lambda _: None)  # the page shows what went wrong

    def _leave(self) -> None:
        Prompt(self.window(), "Stop syncing?", _LEAVING, "Stop syncing", danger=True).ask(
            self.state.runner, lambda: call("sync_leave")
        )

    def _keep(self, kept: list[str]) -> None:
        names = [
            project.name for project in self.state.scene.projects if project.id and project.name not in kept
        ]
        name = choice_field("Project", names, editable=True)
        Prompt(self.window(), "Keep a project on this computer", _KEEPING, "Keep here", name).ask(
            self.state.runner, lambda: call("sync_keep", project=name.currentText())
        )


def _machine(machine: Json) -> QLayout:
    when = (
        f"Last synced {day_and_time(machine['synced_at'])}" if machine["synced_at"] else "Has not synced yet"
    )
    return entry(machine["name"], when, *([Pill("This computer", theme.GOOD)] if machine["is_this"] else []))

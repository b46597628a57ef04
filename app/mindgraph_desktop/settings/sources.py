"""Watched folders, the pause, and past imports."""

from functools import partial

from PySide6.QtWidgets import QLayout

from mindgraph_desktop.look import theme
from mindgraph_desktop.look.dialogs import choose_folder
from mindgraph_desktop.look.entries import entries, entry
from mindgraph_desktop.look.text import heading
from mindgraph_desktop.look.widgets import Part, Switch, button
from mindgraph_desktop.pages.page import introduction
from mindgraph_desktop.pages.sheet import Sheet
from mindgraph_desktop.remedies import held_purges
from mindgraph_desktop.runner import Json, Work, call
from mindgraph_desktop.views.tools import tool_entries
from mindgraph_desktop.wording import (
    amounts,
    day_and_time,
    dotted,
    file_names,
    file_problem,
    folder_state,
)

_MOST_IMPORTS = 30


class Sources(Sheet):
    title = "Sources"

    def question(self) -> Work:
        return lambda client: client.call("watched") | client.call("imports")

    def parts(self, answer: Json) -> list[Part]:
        pause = Switch("Pause capture", answer["paused"], lambda on: self.write(call("pause", paused=on)))
        parts: list[Part] = [
            introduction(
                "Sources",
                "MindGraph reads new chats and notes from what it watches, also while this window is closed.",
                button("Watch a folder…", self._choose),
            ),
            entries(entry("Pause capture", "Nothing new is read until you turn this off.", pause)),
        ]
        for title, lines in (
            ("Found on this computer", tool_entries(answer["tools"], (), self.write)),
            ("Watched folders", [self._folder(folder) for folder in answer["folders"]]),
            ("Imports", [self._import(record) for record in answer["imports"][:_MOST_IMPORTS]]),
        ):
            if lines:
                parts += [10, heading(title), entries(*lines)]
        return parts

    def _choose(self) -> None:
        choose_folder(self.window(), "Watch a folder", lambda path: self.write(call("watch", path=path)))

    def _folder(self, folder: Json) -> QLayout:
        shown = sorted(folder["problems"], key=lambda one: not held_purges(one["reason"]))[:2]
        problems = [file_problem(one) for one in shown]
        stop = button("Stop watching", partial(self.write, call("unwatch", path=folder["path"])))
        colour = theme.BAD if problems or folder["state"] == "missing" else theme.FAINT
        reviews = [
            button("Review purges…", partial(self.edits.agree_to_purges, one["path"], key, self.window()))
            for one in shown
            if (key := held_purges(one["reason"]))
        ]
        return entry(folder["path"], dotted(folder_state(folder), *problems), *reviews, stop, colour=colour)

    def _import(self, record: Json) -> QLayout:
        name = file_names(record["paths"])
        added = amounts(record) if record["messages"] or record["memories"] else "nothing added"
        detail = dotted(
            day_and_time(record["at"]), added, "stopped" if record["state"] == "cancelled" else None
        )
        return entry(
            name,
            detail,
            button("Remove…", lambda: self.edits.remove(name, self.window(), import_id=record["id"])),
        )

"""Connecting agents, what they may not see, and starting at login."""

from functools import partial

from PySide6.QtWidgets import QLayout

from mindgraph_desktop.look import theme
from mindgraph_desktop.look.entries import entries, entry
from mindgraph_desktop.look.text import heading
from mindgraph_desktop.look.widgets import Part, Pill, Switch, button
from mindgraph_desktop.pages.page import introduction
from mindgraph_desktop.pages.sheet import Sheet
from mindgraph_desktop.runner import Json, Work, call
from mindgraph_desktop.views.tools import connecting
from mindgraph_desktop.wording import dotted, sentence

_MOST_RESTRICTED = 50


class Agents(Sheet):
    title = "Agents"

    def question(self) -> Work:
        return lambda client: (
            client.call("connections") | client.call("restrictions") | client.call("autostart")
        )

    def parts(self, answer: Json) -> list[Part]:
        login = Switch("Start at login", answer["on"], lambda on: self.write(call("autostart", on=on)))
        parts: list[Part] = [
            introduction(
                self.title, "A connected agent can recall and remember. Restart it after connecting."
            ),
            entries(
                *map(self._client, sorted(answer["clients"], key=lambda client: client["state"] == "absent"))
            ),
            entries(
                entry("Start at login", "Keeps watching and answering agents, without this window.", login)
            ),
        ]
        if restricted := answer["restricted"][:_MOST_RESTRICTED]:
            parts += [10, heading("Kept from agents"), entries(*map(self._restricted, restricted))]
        return parts

    def _client(self, client: Json) -> QLayout:
        name, state = client["client"], client["state"]
        if state == "absent":
            return entry(client["label"], "Not found on this computer")
        if state == "connected":
            leave = button("Disconnect", partial(self.write, connecting(name, remove=True)))
            return entry(client["label"], client["path"], Pill("Connected", theme.GOOD), leave)
        join = button("Repair" if state == "broken" else "Connect", partial(self.write, connecting(name)))
        if client["problem"]:
            return entry(client["label"], sentence(client["problem"]), join, colour=theme.BAD)
        return entry(client["label"], f"Adds MindGraph to {client['path']}", join)

    def _restricted(self, one: Json) -> QLayout:
        target = one["label"] if one["type"] == "project" else one["id"]
        change = button("Change…", lambda: self.edits.restrict(one["type"], target, self.window()))
        return entry(one["label"], dotted(one["type"].capitalize(), one["visibility"]), change)

"""The AI tools found on this computer, each with one click to watch it and one to connect it."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QLayout, QWidget

from mindgraph.client import Client
from mindgraph.model.errors import MindGraphError
from mindgraph_desktop.look import theme
from mindgraph_desktop.look.entries import entry
from mindgraph_desktop.look.widgets import Pill, button
from mindgraph_desktop.runner import Json, Work
from mindgraph_desktop.wording import count, source_name


def connecting(name: str, *, remove: bool = False) -> Work:
    def connect(client: Client) -> None:
        for result in client.call("connect", client=name, remove=remove)["clients"]:
            if result["error"]:
                raise MindGraphError(result["error"])

    return connect


def tool_entries(
    places: Sequence[Json], clients: Sequence[Json], write: Callable[[Work], object]
) -> list[QLayout]:
    """A tool may keep its history in several places, and one click watches them all."""
    histories = defaultdict[str, list[Json]](list)
    for place in places:
        histories[place["source"].removesuffix("-memory")].append(place)
    agents = {client["client"]: client for client in clients if client["state"] != "absent"}
    lines = []
    for tool in dict.fromkeys([*histories, *agents]):
        agent, history = agents.get(tool), histories.get(tool)
        name, controls = agent["label"] if agent else source_name(tool), list[QWidget]()
        if history:
            is_watched = all(place["watched"] for place in history)
            controls.append(
                _control(
                    "Watching" if is_watched else "Watch",
                    name,
                    None if is_watched else partial(write, _watching(history)),
                )
            )
        if agent:
            is_connected = agent["state"] == "connected"
            controls.append(
                _control(
                    "Connected" if is_connected else "Connect",
                    name,
                    None if is_connected else partial(write, connecting(tool)),
                )
            )
        files = sum(place["files"] for place in history or ())
        lines.append(entry(name, f"{count(files, 'file')} of history" if files else "", *controls))
    return lines


def _watching(places: Sequence[Json]) -> Work:
    return lambda client: [client.call("watch", path=place["path"]) for place in places]


def _control(verb: str, tool: str, act: Callable[[], object] | None) -> QWidget:
    control = button(verb, act) if act else Pill(verb, theme.GOOD)
    control.setAccessibleName(f"{verb} {tool}")
    return control

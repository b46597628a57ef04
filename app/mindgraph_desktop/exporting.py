"""Saving everything to a file."""

import json
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from mindgraph.client import Client
from mindgraph.model.errors import InvalidInputError
from mindgraph.model.private_files import replacing
from mindgraph_desktop.look.dialogs import choose_destination
from mindgraph_desktop.runner import Runner
from mindgraph_desktop.views.notices import Notice, Notices
from mindgraph_desktop.wording import sentence


def export_everything(window: QWidget, runner: Runner, notices: Notices) -> None:
    tell = partial(notices.show, "export")

    def start(path: str) -> None:
        tell(Notice("busy", "Exporting…"))
        runner.run(
            partial(_write, Path(path)),
            lambda _: tell(Notice("good", "Exported", f"{path} is not encrypted: keep it safe.")),
            lambda problem: tell(Notice("bad", "Could not export", sentence(problem))),
        )

    choose_destination(window, "Export everything", "MindGraph.jsonl", start)


def _write(path: Path, client: Client) -> None:
    try:
        with replacing(path) as file:
            file.writelines(json.dumps(record).encode() + b"\n" for record in client.stream("export"))
    except OSError as error:
        raise InvalidInputError(
            f"{path} cannot be written ({error.strerror}): choose another place"
        ) from None

"""Real windows on real owners. Most tests share one owner, and each changes only records of its own."""

import os

import pytest
from PySide6.QtCore import QCoreApplication, Qt

from desktop.driving import bring_in, until
from mindgraph.client import Client
from mindgraph.model.places import Profile
from mindgraph_desktop import workspace
from mindgraph_desktop.brain import prepare_opengl
from mindgraph_desktop.look.theme import apply_theme
from mindgraph_desktop.window import Window
from product import chat

prepare_opengl()
QCoreApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)


def memory(key, text, project, day, **fields):
    return {"type": "memory", "id": key, "text": text, "project": project, "valid_from": day, **fields}


def doubt(key, older, newer):
    return [
        memory(f"{key}-old", older, "Household", "2025-02-01"),
        memory(f"{key}-new", newer, "Household", "2025-08-01"),
        {"type": "verdict", "earlier": f"{key}-old", "later": f"{key}-new"}
        | {"relation": "contradicts", "confidence": 0.6},
    ]


def story():
    turns = [f"Filler number {number}." for number in range(60)]
    turns[40] = "We moved Ledgerly to SQLite, since it has to work offline."
    turns[41] = "A **sound** choice:\n\n- one file\n- no server"
    talk = chat("storage", "2025-06-12", *turns, title="Storage", source="claude", project="Ledgerly")
    talk += chat("bikes", "2025-04-01", "Which tyres suit gravel?", title="Tyres", source="codex")
    return [
        *talk,
        memory(
            "postgres",
            "Ledgerly uses Postgres",
            "Ledgerly",
            "2025-03-04",
            valid_to="2025-06-12",
            superseded_by="sqlite",
        ),
        memory(
            "sqlite",
            "Ledgerly uses SQLite",
            "Ledgerly",
            "2025-06-12",
            kind="decision",
            sources=["storage:40"],
        ),
        memory("cents", "Amounts are stored in cents", "Ledgerly", "2025-01-10"),
        memory("roses", "The roses are pruned in February", "Garden", "2025-02-20"),
        memory("markup", "<img src='x.png'> & <b>bold</b>", "R&D <i>lab</i>", "2025-09-01"),
        *doubt("bins", "The bins go out on Monday", "The bins go out on Thursday"),
        *doubt("boiler", "The boiler is serviced in May", "The boiler is serviced in October"),
    ]


@pytest.fixture(scope="package")
def shared(tmp_path_factory):
    """A client of the shared owner, and the environment in which that owner was started."""
    client = Client(Profile.named("window"))
    bring_in(client, tmp_path_factory.mktemp("story"), story())
    yield client, dict(os.environ)
    client.stop()


@pytest.fixture
def owner(shared, monkeypatch):
    client, environment = shared
    for name in ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "MINDGRAPH_HOME"):
        monkeypatch.setenv(name, environment[name])
    return client


@pytest.fixture(scope="package")
def themed(qapp):
    apply_theme(qapp)


@pytest.fixture
def open_window(themed, qtbot, monkeypatch):
    """Without OpenGL unless asked, which is quicker and is how some machines run it."""
    has_opengl = workspace.opengl_available

    def open_one(profile, *, brain=False):
        monkeypatch.setattr(workspace, "opengl_available", has_opengl if brain else lambda: False)
        window = Window(profile)
        qtbot.addWidget(window)
        window.setGeometry(0, 0, 1200, 760)
        window.show()
        until(window.windowHandle().isExposed)
        return window

    return open_one


@pytest.fixture
def window(open_window, owner):
    window = open_window(owner.profile)
    until(lambda: window.state.scene.count and window.state.status)
    return window

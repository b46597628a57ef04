"""Retakes docs/images/brain.png from the demo, with a fact that replaced another selected.

    xvfb-run -a -s "-screen 0 1700x1100x24" python packaging/take_screenshot.py

It fills the profile `demo` first if need be. Set MINDGRAPH_HOME to an empty folder for a fresh one.
"""

from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer

from mindgraph.client import Client
from mindgraph.client.demo import DEMO_PROFILE, fill_demo
from mindgraph.model.places import Profile
from mindgraph_desktop.launch import start_qt
from mindgraph_desktop.window import Window

PICTURE = Path(__file__).parents[1] / "docs" / "images" / "brain.png"
QUESTION = "Tallybook uses SQLite as its database"


def wait_for(condition):
    loop, timer = QEventLoop(), QTimer(interval=500)
    timer.timeout.connect(lambda: condition() and loop.quit())
    timer.start()
    loop.exec()


def replacing_fact(client):
    for hit in client.call("recall", query=QUESTION, scope="memories")["results"]:
        if len(client.call("show", id=hit["id"])["history"]) > 1:
            return hit["id"]
    raise SystemExit("The demo's change of database replaced nothing.")


def main():
    client = Client(Profile.named(DEMO_PROFILE))
    fill_demo(client)
    while not client.call("catch_up", wait=5)["finished"]:
        pass
    fact = replacing_fact(client)
    start_qt()
    window = Window(client.profile)
    window.resize(1600, 1000)
    window.show()
    state, workspace = window.state, window.workspace
    wait_for(lambda: state.scene.count)
    state.select(fact)
    wait_for(lambda: state.runner.is_idle and workspace.brain.view.is_at_rest and not workspace.notices.shown)
    window.grab().save(str(PICTURE))
    window.close()


if __name__ == "__main__":
    main()

import pytest

from invented_brain import Growing
from mindgraph_desktop.brain import BrainView, Scene, prepare_opengl

prepare_opengl()


@pytest.fixture(scope="package")
def scenes():
    """A brain, and the same with three more memories."""
    brain = Growing(403, 4)
    return [Scene(brain.reply(range(count))) for count in (400, 403)]


@pytest.fixture
def scene(scenes):
    return scenes[0]


@pytest.fixture
def view(qtbot, scene):
    view = BrainView()
    qtbot.addWidget(view)
    view.resize(800, 620)
    view.labels_wanted.connect(lambda ids: view.set_labels({key: f"<b>Words</b> of {key}" for key in ids}))
    view.set_scene(scene)
    with qtbot.waitExposed(view, timeout=60_000):
        view.show()
    return view

import pytest

from mindgraph.engine import engine
from mindgraph.engine.background import Background


@pytest.fixture
def no_background(monkeypatch):
    """Engines opened after this distil and judge nothing unasked, which saves most of a test's time."""
    monkeypatch.setattr(engine, "Background", lambda lanes: Background({"idle": []}))

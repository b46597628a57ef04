import pytest

from mindgraph.engine import engine
from mindgraph.engine.background import Background
from mindgraph.engine.syncing.service import Syncing


@pytest.fixture
def no_background(monkeypatch):
    """Engines opened after this distil and judge nothing unasked, which saves most of a test's time."""
    monkeypatch.setattr(engine, "Background", lambda lanes: Background({"idle": []}))


@pytest.fixture(autouse=True)
def sync_unasked(monkeypatch):
    """No engine syncs by itself, which would take batches from a test's own rounds, until this is called."""
    start = Syncing.start
    monkeypatch.setattr(Syncing, "start", lambda _: None)
    return lambda: monkeypatch.setattr(Syncing, "start", start)

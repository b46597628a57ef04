import pytest

from claude_code import Session


@pytest.fixture
def terminal(mind, home):
    """Opens sessions whose events go straight to the engine."""

    def send(event):
        return mind.call("hook", event=event)["context"]

    return lambda folder="ferry", **options: Session(send, home / "work" / folder, **options)

"""Every test runs in a home of its own, with no keyring. Only the downloaded models are shared."""

import os
from pathlib import Path

import pytest

from mindgraph.client import Client
from mindgraph.model.places import Profile

_MODELS = os.environ.get("MINDGRAPH_MODELS") or str(Path(__file__).parents[1] / ".models")


def isolate(patch, home):
    for name in list(os.environ):
        if name.startswith(("XDG_", "MINDGRAPH_", "CLAUDE_", "CODEX_", "CURSOR_", "GEMINI_")):
            patch.delenv(name)
    if "XAUTHORITY" not in os.environ and (authority := Path.home() / ".Xauthority").exists():
        patch.setenv("XAUTHORITY", str(authority))
    temp = home / "tmp"
    temp.mkdir(parents=True)
    for names, value in {
        ("HOME", "USERPROFILE"): home,
        ("APPDATA", "LOCALAPPDATA"): home / "AppData",
        ("TMPDIR", "TEMP", "TMP"): temp,
        ("MINDGRAPH_HOME",): home / "data",
        ("MINDGRAPH_MODELS",): _MODELS,
        ("PYTHON_KEYRING_BACKEND",): "keyring.backends.fail.Keyring",
    }.items():
        for name in names:
            patch.setenv(name, str(value))


@pytest.fixture(scope="session", autouse=True)
def _session_home(tmp_path_factory):
    """Covers the fixtures that outlive one test."""
    with pytest.MonkeyPatch.context() as patch:
        isolate(patch, tmp_path_factory.mktemp("session-home"))
        yield


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("home")
    isolate(monkeypatch, folder)
    yield folder
    for profile in folder.glob("data/profiles/*/owner.json"):
        Client(Profile(profile.parent.name, folder / "data")).stop()


@pytest.fixture
def change_machine(monkeypatch, tmp_path_factory):
    """Goes on in a home that has neither the data nor the keys of this one."""
    return lambda: isolate(monkeypatch, tmp_path_factory.mktemp("elsewhere"))


@pytest.fixture
def quick_passphrases(monkeypatch):
    """For this process alone."""
    monkeypatch.setattr("mindgraph.vault.keepers._SCRYPT_COST", 2**4)


@pytest.fixture
def keychain():
    """A system keyring, for this process alone."""
    from keychain import Keychain, keyring_in_use

    with keyring_in_use(Keychain()) as backend:
        yield backend


@pytest.fixture
def open_mind(home):
    """Opens engines by profile name, and closes them afterwards."""
    from product import Mind

    opened = []

    def open_one(name="default"):
        opened.append(Mind(name))
        return opened[-1]

    yield open_one
    for mind in opened:
        mind.close()


@pytest.fixture
def mind(open_mind):
    return open_mind()

import pytest

from mindgraph.model.places import Profile
from mindgraph.model.private_files import make_private_folder
from mindgraph.store import Store, migrations
from mindgraph.vault.profiles import unlock


@pytest.fixture
def filled(open_mind):
    """Makes a profile that holds one handoff, which takes no model, and closes it."""

    def fill(name="default", work="Tiling the bathroom"):
        mind = open_mind(name)
        mind.call("handoff", active_work=work)
        mind.close()
        return mind.profile

    return fill


@pytest.fixture
def work_in(open_mind):
    def read(name="default"):
        mind = open_mind(name)
        try:
            return [handoff["active_work"] for handoff in mind.call("handoffs", all=True)["handoffs"]]
        finally:
            mind.close()

    return read


@pytest.fixture
def outdated(monkeypatch):
    """A profile as the first migration left it, with one setting."""

    profile, known = Profile.named(), migrations.known_migrations()
    make_private_folder(profile.folder)
    with monkeypatch.context() as patch:
        patch.setattr(migrations, "known_migrations", lambda: known[:1])
        store = Store(profile.database, unlock(profile).sealer)
    store.settings.put("greeting", "héllo")
    store.close()
    return profile

"""What is made sure of before a profile's database is opened for writing."""

from mindgraph.engine.safekeeping.automatic_backups import back_up_before
from mindgraph.engine.safekeeping.backups import draft_of
from mindgraph.model.errors import LostKeyError
from mindgraph.model.places import Profile
from mindgraph.store.inspection import inspect_database
from mindgraph.vault.manifest import how_to_recover
from mindgraph.vault.profiles import Unlocked


def prepare_database(profile: Profile, unlocked: Unlocked) -> None:
    """Refuses, untouched, one from a newer version or under another key. Backs it up before a migration."""
    findings = inspect_database(profile.database, unlocked.sealer)
    if findings.opens is False:
        raise LostKeyError(
            f"{profile.database} was sealed with another key than this profile's: "
            f"{how_to_recover(profile)} of the profile that it came from"
        )
    draft = draft_of(profile)
    for leftover in [*draft.parent.glob(f"{draft.name}*"), *profile.backups.glob(".*")]:
        if leftover.is_file():
            leftover.unlink()
    if findings.pending and not findings.is_new:
        back_up_before(findings.pending[0], profile, unlocked)

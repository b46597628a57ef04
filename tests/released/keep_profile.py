"""Keeps what this version stores, for every later version to open. Run it when a format is released.

    uv run python tests/released/keep_profile.py tests/released/format-N.zip

The archive holds a home folder with a profile and its key, a backup, a sync folder and an export.
"""

import json
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parents[1]))

from conftest import isolate
from mindgraph.vault.recovery import to_recovery_key
from product import Mind, chat
from released.layout import BACKUP, EXPORT, KEYS, PROFILE, RECOVERY_KEY, STORAGE, keys_folder


def live(mind):
    """A little of everything that is stored."""
    mind.import_records(
        chat("march", "2026-03-04", "I am using Postgres for my project.", "Noted.", project="Ledger")
        + chat("june", "2026-06-12", "I've migrated my project to SQLite.", "Good.", project="Ledger")
        + chat("trip", "2026-07-01", "Ich wohne in Köln. 東京に行きます。", "Gute Reise!", title="Reise")
        + chat("gone", "2026-07-02", "My locker code is on a yellow card.", "Noted.")
    )

    def remember(text, **fields):
        return mind.call("remember", text=text, at="2026-08-01", **fields)["id"]

    mind.call("pin", id=remember("I am allergic to penicillin", kind="fact"))
    mind.call("edit", id=remember("The choir rehearses on Mondays"), text="The choir rehearses on Tuesdays")
    mind.call("forget", id=remember("I like my coffee black"))
    remember("The surprise party is at the boathouse", project="Party")
    mind.call("visibility", target="Party", level="private")
    mind.call("handoff", project="Ledger", active_work="Importing statements", next_actions=["Parse OFX"])
    mind.call("outcome", result="mistake", lesson="Run migrations on a copy first", project="Ledger")
    mind.call("purge", id="gone")
    mind.settle()
    mind.call("dream")
    mind.call("graph")


def main(destination):
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        home = Path(folder)
        isolate(patch, home)
        mind = Mind()
        live(mind)
        (home / EXPORT).write_text("".join(json.dumps(record) + "\n" for record in mind.call("export")))
        (home / RECOVERY_KEY).write_text(to_recovery_key(mind.engine.unlocked.secret))
        mind.call("backup", path=home / BACKUP)
        mind.call("sync_init", url=home / STORAGE, name="laptop")
        mind.call("sync")
        mind.call("sync_leave")
        mind.close()
        keys_folder().rename(home / KEYS)
        with zipfile.ZipFile(destination, "x", zipfile.ZIP_LZMA) as archive:
            for part in (PROFILE, KEYS, BACKUP, STORAGE, EXPORT, RECOVERY_KEY):
                for path in [home / part, *sorted((home / part).rglob("*"))]:
                    if path.is_file() and path.suffix != ".lock":
                        archive.write(path, path.relative_to(home))


if __name__ == "__main__":
    main(Path(sys.argv[1]))

"""Backing up and restoring years of history, with writes going on.

    uv run python benchmarks/backups.py [--messages 200000]

A backup never looks inside a seal, so random bytes of the usual lengths stand in for the texts and vectors.
"""

import argparse
import json
import multiprocessing
import os
import time
from concurrent.futures import ThreadPoolExecutor

from measuring import megabytes, seconds, throwaway_home

from mindgraph.engine.safekeeping.backups import back_up
from mindgraph.engine.safekeeping.restoring import restore
from mindgraph.model.places import Profile
from mindgraph.store import Store
from mindgraph.store.database import Database
from mindgraph.store.migrations import migrate
from mindgraph.vault.profiles import unlock

_MESSAGE = {
    "conversation": "c",
    "position": 0,
    "role": "user",
    "said_at": 0,
    "exempt": True,
    "distilled": True,
}
_AT_ONCE = 10_000


def fill(profile: Profile, messages: int) -> None:
    db = Database(profile.database)
    migrate(db)
    for _ in range(messages // _AT_ONCE):
        ids = [os.urandom(8).hex() for _ in range(_AT_ONCE)]
        db.insert("messages", [_MESSAGE | {"id": key, "sealed": os.urandom(800)} for key in ids])
        for table in ("message_vectors", "statement_vectors"):
            db.insert(table, [{"id": key, "sealed": os.urandom(412)} for key in ids])
    db.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--messages", type=int, default=200_000)
    messages = parser.parse_args().messages
    with throwaway_home() as home:
        profile, path = Profile.named(), home / "backup"
        unlocked = unlock(profile)
        filler = multiprocessing.get_context("spawn").Process(target=fill, args=(profile, messages))
        filler.start()
        filler.join()
        store, writes = Store(profile.database, unlocked.sealer), []
        before, cpu = megabytes(os.getpid()), time.process_time()
        with ThreadPoolExecutor() as pool:
            backup = pool.submit(seconds, lambda: back_up(profile, store, unlocked.secret, path))
            while not backup.done():
                writes.append(seconds(lambda: store.settings.put("count", len(writes))))
                time.sleep(0.1)
        store.close()
        figures = {
            "database_mb": profile.database.stat().st_size // 10**6,
            "backup_mb": path.stat().st_size // 10**6,
            "backup_s": round(backup.result(), 1),
            "backup_cpu_s": round(time.process_time() - cpu, 1),
            "added_peak_mb": megabytes(os.getpid(), "VmHWM") - before,
            "slowest_write_ms": round(max(writes) * 1000),
            "restore_s": round(seconds(lambda: restore(path, Profile.named("again"), input)), 1),
        }
    print(json.dumps(figures))


if __name__ == "__main__":
    main()

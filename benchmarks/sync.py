"""What a sync through a folder costs, for a history of a given size: `python benchmarks/sync.py 20000`.

The engines are not started, so no model runs: the figures are those of sync alone, in CPU seconds.
"""

import json
import sys
import time
from pathlib import Path

import history
from measuring import throwaway_home

from mindgraph.engine.caller import Caller
from mindgraph.engine.engine import Engine
from mindgraph.engine.operations import perform
from mindgraph.engine.reading import Reading
from mindgraph.model.places import Profile
from mindgraph.model.private_files import make_private_folder
from mindgraph.sources.reading import read
from mindgraph.vault.profiles import unlock
from mindgraph.vault.recovery import to_recovery_key


def open_engine(name: str) -> Engine:
    profile = Profile.named(name)
    make_private_folder(profile.folder)
    engine = Engine(profile, unlock(profile))
    engine.background.has_finished = lambda *_: True
    return engine


def take(engine: Engine, path: Path) -> None:
    reading = Reading(engine.store, engine.writer, None)
    reading.take(read(path))
    reading.finish()


def main(size: int) -> None:
    with throwaway_home() as home:
        first, second, folder = open_engine("first"), open_engine("second"), home / "shared"

        def stored() -> int:
            return sum(path.stat().st_size for path in folder.rglob("*.batch"))

        def measure(label: str, engine: Engine) -> None:
            size_before, start = stored(), time.process_time()
            reply = perform(engine, Caller(), "sync", {})
            counts = {name: reply[name] for name in ("received", "sent", "rewritten")}
            cost = {"cpu_s": round(time.process_time() - start, 3), "bytes": stored() - size_before}
            print(json.dumps({"step": label} | cost | counts), flush=True)

        take(first, history.write(home / "history.jsonl", size, size))
        perform(first, Caller(), "sync_init", {"url": str(folder)})
        key = to_recovery_key(first.unlocked.secret)
        perform(second, Caller(), "sync_join", {"url": str(folder), "recovery_key": key})
        measure("send everything", first)
        measure("receive everything", second)
        measure("nothing new", second)
        one = {"type": "memory", "id": "one", "text": "The bins go out on Monday", "valid_from": "2026-01-01"}
        (home / "one.jsonl").write_text(json.dumps(one | {"project": "Project 1"}) + "\n")
        take(first, home / "one.jsonl")
        measure("send one memory", first)
        measure("receive one memory", second)
        perform(second, Caller(), "purge", {"id": "k7"})
        measure("send one purge", second)
        first.close()
        second.close()


if __name__ == "__main__":
    main(int(sys.argv[1]))

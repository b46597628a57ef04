"""Kills the owner at random moments of an import, remember, dream, purge and migration, and checks the rest.

python benchmarks/kills.py [--kills 200] [--seed 0]
"""

import argparse
import json
import random
import sys
import traceback
from collections import Counter
from contextlib import closing
from pathlib import Path

from measuring import throwaway_home

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from faults.killing import KINDS, Killing

_KILLS_PER_PROFILE = 25  # so that checking the whole history after each stays quick


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    chance, tallies = random.Random(options.seed), {kind: Counter() for kind in KINDS}
    done = acknowledged = 0
    lengths: dict[str, float] = {}
    while done < options.kills:
        with throwaway_home() as home, closing(Killing(home)) as killing:
            for _ in range(min(_KILLS_PER_PROFILE, options.kills - done)):
                kind, share = KINDS[done % len(KINDS)], chance.random()
                done += 1
                print(f"{done}: {kind} at {share:.0%}", file=sys.stderr)
                try:
                    lengths[kind] = lengths.get(kind) or killing.length_of(kind)
                    is_under_way = killing.kill(kind, share * lengths[kind])
                    tallies[kind].update(kills=1, under_way=int(is_under_way), failures=0)
                except Exception:
                    traceback.print_exc()
                    tallies[kind].update(kills=1, failures=1)
                    break  # or the same loss would be counted after every later kill
            acknowledged += len(killing.remembered)
    failures = sum(tally["failures"] for tally in tallies.values())
    print(json.dumps({"kills": done, "failures": failures, "remembered": acknowledged, **tallies}, indent=2))
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()

"""Does the briefing silt up? Replays an invented year of work, and reads the briefing along the way.

    python benchmarks/silting.py                  500, 5,000 and 50,000 memories
    python benchmarks/silting.py --speed 100000   the time that a briefing takes

The year arrives as memory records through the real importer, so no model reads or judges it: replacements
and edges are given in the records. Entities, heat, topics, depth and the briefing are the product's own.
"""

import argparse
import json
import os
import random
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from mindgraph.attention.entities import linked_by_entity
from mindgraph.attention.heat import heat_of_all
from mindgraph.engine.archive.merging import Archive
from mindgraph.engine.caller import Caller
from mindgraph.engine.engine import Engine
from mindgraph.engine.operations import perform
from mindgraph.model.ids import content_id
from mindgraph.model.places import Profile
from mindgraph.model.private_files import make_private_folder
from mindgraph.sources.findings import Record
from mindgraph.vault.profiles import unlock

Json = dict[str, Any]

START = datetime(2025, 1, 1, tzinfo=UTC)
DAYS = 365
# Each project with the days on which it is under way. Two overlap most of the time, and two come back.
PROJECTS = {
    "Harbourlight": [(0, 75), (250, 290)],
    "Quillfeather": [(30, 120)],
    "Tessellate": [(80, 170), (335, 365)],
    "Marrowbone": [(125, 205)],
    "Lanternfish": [(175, 245)],
    "Oxbow": [(210, 325)],
    "Saltmarsh": [(295, 365)],
}
GENERAL, AFTERTHOUGHTS, REPLACING = 0.08, 0.07, 0.2  # shares of all memories
CHECKED_DAYS = range(DAYS - 19 * 16, DAYS + 1, 16)

PEOPLE = "Ana Priya Tomasz Helen Kwame Jonas Farida Imran Marta Yusuf Leila Gareth Miriam Callum".split()  # noqa: SIM905
TOOLS = "Postgres SQLite Redis Kafka Docker Terraform Grafana Django FastAPI Svelte nginx Heroku".split()  # noqa: SIM905
PARTS = "billing search invoice export upload login payment report schedule inventory checkout map".split()  # noqa: SIM905
PIECES = "service module pipeline dashboard migration page".split()  # noqa: SIM905
WORDINGS = {
    "fact": "The {part} {piece} runs on {tool} and handles {number} requests a minute",
    "decision": "We decided with {person} to cap the {part} {piece} at {number} items",
    "insight": "The {part} {piece} slows down once {tool} holds {number} connections",
    "preference": "I prefer batches of {number} in the {part} {piece}",
    "principle": "Never give the {part} {piece} more than {number} retries",
    "task": "We still need to ask {person} about ticket {number} for the {part} {piece}",
}
KIND_SHARES = (45, 18, 10, 10, 5, 12)


def under_way(day: float) -> list[str]:
    return [name for name, spans in PROJECTS.items() if any(first <= day < last for first, last in spans)]


def invent(count: int, seed: int) -> list[Json]:
    """Signal has nothing to do with age or project, so the past is as weighty as the present."""
    chance = random.Random(seed)
    memories: list[Json] = []
    edges: list[Json] = []
    of_project: dict[str | None, list[Json]] = {}
    for number, day in enumerate(sorted(chance.uniform(0, DAYS) for _ in range(count))):
        begun = [name for name, spans in PROJECTS.items() if spans[0][0] <= day]
        draw = chance.random()
        among = begun if draw < GENERAL + AFTERTHOUGHTS else under_way(day)
        project = None if draw < GENERAL else chance.choice(among)
        (kind,) = chance.choices(list(WORDINGS), KIND_SHARES)
        own = random.Random(f"{project}{chance.randrange(4)}")  # each project has its few people and tools
        text = WORDINGS[kind].format(
            part=chance.choice(PARTS),
            piece=chance.choice(PIECES),
            tool=own.choice(TOOLS),
            person=own.choice(PEOPLE),
            number=number + 2,
        )
        at = START + timedelta(days=day)
        memory = {"type": "memory", "id": content_id(seed, number), "text": text, "kind": kind}
        memory |= {"project": project, "valid_from": at.isoformat(), "signal": chance.betavariate(5, 3)}
        if kind == "task":
            memory["lapses_at"] = (at + timedelta(days=120)).isoformat()
        earlier = of_project.setdefault(project, [])
        if earlier:
            # Mostly something of late is replaced: just what would otherwise head the briefing.
            old = earlier[-1 - int(len(earlier) * chance.random() ** 4)]
            if chance.random() < REPLACING and "valid_to" not in old:
                old |= {"valid_to": memory["valid_from"], "superseded_by": memory["id"]}
                old.pop("lapses_at", None)
            edges += [
                {"type": "edge", "from": memory["id"], "to": chance.choice(earlier)["id"], "kind": "extends"}
                for _ in range(chance.randrange(3))
            ]
        earlier.append(memory)
        memories.append(memory)
    return memories + edges


@contextmanager
def engine_with(records: list[Json]) -> Iterator[Engine]:
    """Its background work is never started, so no model is loaded and no search index is filled."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "LOCALAPPDATA"), folder))
        os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
        profile = Profile("silting", Path(folder, "data"))
        make_private_folder(profile.folder)
        engine = Engine(profile, unlock(profile))
        try:
            fill(engine, records)
            yield engine
        finally:
            engine.close()


def fill(engine: Engine, records: list[Json]) -> None:
    archive = Archive(None)
    for number, record in enumerate(records, 1):
        archive.accept(Record(record["type"], record, f"year:{number}"))
        if archive.waiting == 10_000 or number == len(records):
            engine.writer.write(archive.store)
    engine.writer.write(archive.close_windows)
    while engine.noticing.some_statements():
        pass


@dataclass
class Reading:
    current_share: float
    stale: int
    foreign: int  # lines of other projects in a project's briefing
    focus_is_right: bool


def read(engine: Engine, by_id: dict[str, Json], day: int) -> Reading:
    at, current = START + timedelta(days=day), under_way(day - 1)

    def call(operation: str, **arguments: str) -> Any:
        return perform(engine, Caller(), operation, {"as_of": at.isoformat(), **arguments})

    def has_ended(memory: Json) -> bool:
        return any(
            datetime.fromisoformat(memory[end]) <= at for end in ("valid_to", "lapses_at") if end in memory
        )

    whole = [by_id[record["id"]] for record in call("brief")["memories"]]
    scoped = [by_id[record["id"]] for record in call("brief", project=current[0])["memories"]]
    leading = next((topic["name"] for topic in call("topics")["topics"] if topic["kind"] == "project"), None)
    return Reading(
        current_share=sum(memory["project"] in current for memory in whole) / len(whole),
        stale=sum(map(has_ended, whole + scoped)),
        foreign=sum(memory["project"] not in (None, current[0]) for memory in scoped),
        focus_is_right=leading in current,
    )


def measure_silting(count: int, seed: int) -> Json:
    records = invent(count, seed)
    by_id = {record["id"]: record for record in records if record["type"] == "memory"}
    with engine_with(records) as engine:
        readings = [read(engine, by_id, day) for day in CHECKED_DAYS]
    shares = [reading.current_share for reading in readings]
    return {
        "memories": count,
        "current_work_at_year_end": round(shares[-1], 2),
        "current_work_mean": round(statistics.mean(shares), 2),
        "current_work_worst": round(min(shares), 2),
        "stale": sum(reading.stale for reading in readings),
        "other_projects": sum(reading.foreign for reading in readings),
        "leading_topic_is_current": f"{sum(r.focus_is_right for r in readings)}/{len(readings)}",
    }


def timed(work: Callable[[], object]) -> Json:
    walls, cpus = [], []
    for _ in range(11):
        wall, cpu = time.perf_counter(), time.process_time()
        work()
        walls.append(time.perf_counter() - wall)
        cpus.append(time.process_time() - cpu)
    figures = {"first_ms": walls[0], "median_ms": statistics.median(walls), "cpu_ms": statistics.median(cpus)}
    return {name: round(seconds * 1000) for name, seconds in figures.items()}


def measure_speed(engine: Engine) -> Json:
    at = START + timedelta(days=DAYS)
    some = engine.store.memories.ids()[-10:]

    def asking(operation: str, **arguments: str) -> Callable[[], object]:
        return lambda: perform(engine, Caller(), operation, {"as_of": at.isoformat(), **arguments})

    return {
        "brief": timed(asking("brief")),
        "brief --project": timed(asking("brief", project="Saltmarsh")),
        "topics": timed(asking("topics")),
        "heat of all": timed(lambda: heat_of_all(engine.store, at)),
        "linked by entity": timed(lambda: linked_by_entity(engine.store, some)),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sizes", nargs="*", type=int, default=[500, 5_000, 50_000])
    parser.add_argument("--speed", action="store_true")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    for size in arguments.sizes:
        if arguments.speed:
            with engine_with(invent(size, arguments.seed)) as engine:
                print(json.dumps({"memories": size} | measure_speed(engine), indent=1))
        else:
            print(json.dumps(measure_silting(size, arguments.seed)), flush=True)


if __name__ == "__main__":
    main()

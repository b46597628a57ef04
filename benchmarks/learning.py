"""The cost of a dream, of the ledger and of reading handoffs, in a large profile.

    python benchmarks/learning.py [MEMORIES]

The memories have made-up vectors in clusters, so no model reads them; one in fifty is a duplicate.
"""

import json
import sys
import time
from collections.abc import Callable
from datetime import timedelta

import numpy as np
from measuring import spread, throwaway_home

from mindgraph.attention.directives import active_directives
from mindgraph.attention.handoffs import open_handoffs
from mindgraph.attention.ledger_corrections import find_correction
from mindgraph.distill.projects import ensure_named
from mindgraph.engine.caller import Caller
from mindgraph.engine.change import Change
from mindgraph.engine.engine import Engine
from mindgraph.engine.lessons.handing_off import keep_handoff
from mindgraph.engine.operations import perform
from mindgraph.model.ledger import Entry, Result
from mindgraph.model.memories import Kind, Origin, Statement
from mindgraph.model.places import Profile
from mindgraph.model.private_files import make_private_folder
from mindgraph.model.sight import Sight
from mindgraph.model.times import now
from mindgraph.model.vectors import DIMENSIONS
from mindgraph.vault.profiles import unlock

PROJECTS, HANDOFFS, ENTRIES = 10, 100, 1_000
PARTS = ["billing", "search", "invoice", "export", "upload", "login", "payment", "report", "map", "mail"]
TYPED = "Can you look at why the export job fails on large files? It worked last week. " * 3


def fill(change: Change, count: int) -> None:
    random, start = np.random.default_rng(1), now() - timedelta(days=730)
    projects = [ensure_named(change.store, f"Project {n}") for n in range(PROJECTS)]
    topics = random.normal(size=(count // 10, DIMENSIONS))
    statements, vectors = [], {}
    for n in range(count):
        is_duplicate = n % 50 == 49
        if not is_duplicate:
            topic, text = int(random.integers(len(topics))), f"job {n} is slow"
            vector = topics[topic] + random.normal(size=DIMENSIONS) * random.uniform(0.7, 1.6)
        statement = Statement(
            id=f"m{n}",
            text=f"The {text}" if is_duplicate else text,
            kind=Kind.FACT,
            signal=round(random.uniform(0.5, 0.8), 2),
            said_at=start + timedelta(days=730 * n / count),
            origin=Origin.IMPORTED,
            project=projects[topic % PROJECTS],
            lineage="one file",
        )
        statements.append(statement)
        vectors[statement.id] = (vector * 127 / np.abs(vector).max()).astype(np.int8)
    change.add_statements(statements)
    change.store.statement_vectors.put(vectors)
    for n in range(HANDOFFS):
        work = f"Speed up the {PARTS[n % 10]} job for the {PARTS[n // 10]} team"
        at = now() - timedelta(hours=n)
        keep_handoff(
            change, at=at, project=projects[n % 3], active_work=work, terminal=str(n), automatic=True
        )
    change.add_entries(
        [
            # Half recur, in 50 patterns.
            Entry(f"e{n}", start + timedelta(hours=n), Result.MISTAKE, f"Check {PARTS[n % 10]} rule {rule}")
            for n in range(ENTRIES)
            for rule in [n % 50 if n < ENTRIES // 2 else n]
        ]
    )


def cpu(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def measure(engine: Engine, count: int) -> dict[str, object]:
    engine.writer.write(lambda change: fill(change, count))
    while engine.reconciling.link_some():
        pass
    engine.learning.regroup()
    engine.models.judge.get()
    reports = []

    def dream() -> None:
        report = perform(engine, Caller(), "dream", {})
        reports.append({kind: report[kind] for kind in ("merged", "linked", "unlinked", "archived")})

    def outcome() -> None:
        perform(engine, Caller(), "outcome", {"result": "win", "lesson": "Profile before optimising"})

    def reading(read: Callable[..., object]) -> dict[str, float]:
        return spread(
            [cpu(lambda: read(engine.store, project=None, at=now(), sight=Sight())) for _ in range(20)]
        )

    return {
        "first_dream_s": round(cpu(dream), 1),
        "second_dream_s": round(cpu(dream), 1),
        "changes": reports,
        "open_handoffs": reading(open_handoffs),
        "active_directives": reading(active_directives),
        "outcome": spread([cpu(outcome) for _ in range(5)]),
        "undo_s": round(cpu(lambda: perform(engine, Caller(), "undo_dream", {})), 1),
        "search_100k_messages_s": round(10 * cpu(lambda: [find_correction(TYPED) for _ in range(10_000)]), 1),
    }


def main() -> None:
    with throwaway_home():
        profile = Profile.named()
        make_private_folder(profile.folder)
        engine = Engine(profile, unlock(profile))
        try:
            print(json.dumps(measure(engine, int(sys.argv[1]) if sys.argv[1:] else 50_000), indent=1))
        finally:
            engine.close()


if __name__ == "__main__":
    main()

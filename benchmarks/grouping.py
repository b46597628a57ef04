"""Measures how chats without a project are grouped, through a real engine in a throwaway profile.

python benchmarks/grouping.py [tuning] [held-out] [small] [gradual] [large] [EXPORT.jsonl ...]

An export is imported twice: with no projects, and with those of every other conversation.
"""

import json
import os
import random
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from mindgraph.engine.engine import Engine
from mindgraph.engine.intake import Arrival, take_in
from mindgraph.model.conversations import Conversation, Message, ProjectHint
from mindgraph.model.places import Profile
from mindgraph.model.private_files import make_private_folder
from mindgraph.vault.profiles import unlock

AT = datetime(2026, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Example:
    subject: str | None  # None for a one-off
    title: str
    typed: list[str]
    names: Sequence[str] = ()  # that would do for its cluster
    is_stated: bool = False


def invented(name: str) -> list[Example]:
    examples = []
    for line in (Path(__file__).parent / f"data/chats-{name}.txt").read_text("utf-8").splitlines()[1:]:
        if line.startswith("== "):
            subject, _, names = line[3:].partition(": ")
        else:
            title, opening = line.split(" | ")
            examples.append(Example(None if subject == "-" else subject, title, [opening], names.split(", ")))
    random.Random(0).shuffle(examples)
    return examples


def exported(path: Path, *, keep_half: bool) -> list[Example]:
    records = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    typed = defaultdict(list)
    for record in records:
        if record["type"] == "message" and record["role"] == "user":
            typed[record["conversation"]].append(record["text"])
    chats = [record for record in records if record["type"] == "conversation" and typed[record["id"]]]
    return [
        Example(c.get("project"), c.get("title") or "", typed[c["id"]], is_stated=keep_half and n % 2 == 0)
        for n, c in enumerate(chats)
    ]


def crowd(count: int) -> list[Example]:
    """For time alone: each has one invented chat's title, and the openings of two on the same subject."""
    chance, pool = random.Random(0), invented("tuning") + invented("held-out")
    examples = []
    for one in chance.choices(pool, k=count):
        others = chance.choices([other for other in pool if other.subject == one.subject], k=2)
        examples.append(Example(one.subject, one.title, [other.typed[0] for other in others], one.names))
    return examples


def conversation(number: int, example: Example) -> Conversation:
    key = f"chat-{number}"
    messages = [Message(f"{key}:{n}", key, "user", text, AT) for n, text in enumerate(example.typed)]
    hint = ProjectHint(example.subject) if example.is_stated and example.subject else None
    return Conversation(key, "chatgpt", example.title, hint, messages)


def group(examples: Sequence[Example], at_once: int) -> tuple[list[str | None], dict[str, object]]:
    """The name of each one's project. No other background stage runs."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {
            "MINDGRAPH_PASSPHRASE": "benchmark",
            "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring",
        }
        profile = Profile("benchmark", Path(folder))
        make_private_folder(profile.folder)
        engine = Engine(profile, unlock(profile))
        engine.models.embedder.get()
        arrivals = [Arrival(conversation(n, example), None) for n, example in enumerate(examples)]
        spent = 0.0
        for start in range(0, len(arrivals), at_once):
            some = arrivals[start : start + at_once]
            engine.writer.write(lambda change, some=some: take_in(change, some, None))
            began = time.process_time()
            while engine.grouping.some_conversations():
                pass
            spent += (last := time.process_time() - began)
        began = time.process_time()
        for _ in range(100):
            engine.grouping.some_conversations()
        idle = (time.process_time() - began) * 10
        projects = engine.store.projects.all()
        stored = engine.store.conversations.get([arrival.conversation.id for arrival in arrivals])
        homes = [stored[arrival.conversation.id].project for arrival in arrivals]
        engine.close()
    costs = {"cpu_s": round(spent, 1), "last_batch_s": round(last, 2), "idle_ms": round(idle, 1)}
    return [projects[home].name if home else None for home in homes], costs


def report(label: str, examples: Sequence[Example], at_once: int = 10**6) -> None:
    places, costs = group(examples, at_once)
    judged = [
        (e, place) for e, place in zip(examples, places, strict=True) if not (e.is_stated and e.subject)
    ]
    clusters: dict[str, Counter[str | None]] = defaultdict(Counter)
    for example, place in judged:
        if place:
            clusters[place][example.subject] += 1
    placed = sum(held.total() for held in clusters.values())
    # A one-off in a cluster always counts against it.
    pure = sum(max((n for s, n in held.items() if s), default=0) for held in clusters.values())
    of_subjects = [place for example, place in judged if example.subject]
    one_offs = [place for example, place in judged if not example.subject]
    figures = {
        "chats": len(judged),
        "clusters": len(clusters),
        "purity": round(pure / max(placed, 1), 2),
        "placed": round(sum(map(bool, of_subjects)) / len(of_subjects), 2),
        "well_named": round(sum(p in (e.subject, *e.names) for e, p in judged if p) / max(placed, 1), 2),
        "one_offs_left": f"{one_offs.count(None)}/{len(one_offs)}",
    }
    print(label, figures | costs)
    for name, held in sorted(clusters.items(), key=lambda item: -item[1].total()):
        print(f"    {name}: {dict(held.most_common(4))}")


def main(wanted: Sequence[str]) -> None:
    for name in wanted:
        if name == "small":
            examples = invented("held-out")
            chosen = [e for s in ("car", "teaching", "wedding", None) for e in examples if e.subject == s]
            report(name, [e for e in chosen if [o for o in chosen if o.subject == e.subject].index(e) < 5])
        elif name == "gradual":
            report(name, invented("held-out"), at_once=1)
        elif name == "large":
            report(name, crowd(5_001), at_once=5_000)
        elif name.endswith(".jsonl"):
            report("no projects", exported(Path(name), keep_half=False))
            report("half the projects", exported(Path(name), keep_half=True))
        else:
            report(name, invented(name))


if __name__ == "__main__":
    main(sys.argv[1:] or ["tuning", "held-out", "small", "gradual"])

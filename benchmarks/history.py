"""A seeded, invented history of any size, put together from the sentences of the training data.

Each sentence gets an invented name or identifier, drawn with a long tail, so that the vocabulary grows
with the history as a real one's does. Typed messages average about 100 characters, replies about 800.
"""

import json
import random
import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path

_DATA = Path(__file__).parents[1] / "training" / "data"
_PROJECTS = 12
_TURNS = 10
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


@cache
def sentences() -> list[str]:
    lines = (
        line for path in sorted(_DATA.glob("pairs/*.txt")) for line in path.read_text("utf-8").split("\n")
    )
    return sorted({line[2:].strip().rstrip(".") for line in lines if re.match(r"[=RSEPU] .{20,}", line)})


def _name(rng: random.Random) -> str:
    number = int(200_000 ** rng.random()) + 5_000
    return "".join(_SYLLABLES[number // 70**place % 70] for place in range(3))


def _sentence(rng: random.Random) -> str:
    return f"{rng.choice(sentences())} ({_name(rng)})."


def records(memories: int, messages: int, seed: int = 0) -> Iterator[dict]:
    """Three years up to now. Messages are marked as distilled, and memories are given as records."""
    rng = random.Random(seed)
    start = datetime.now(UTC) - timedelta(days=3 * 365)

    def moment(share: float) -> str:
        return (start + timedelta(days=3 * 364 * share)).isoformat()

    def project() -> str:
        return f"Project {int(_PROJECTS ** rng.random())}"

    for n in range(messages):
        chat = f"c{n // _TURNS}"
        if n % _TURNS == 0:
            yield {"type": "conversation", "id": chat, "title": _sentence(rng)[:40], "project": project()}
        length = max(1, round(rng.lognormvariate(2.1, 0.8) if n % 2 else rng.lognormvariate(0, 0.6)))
        yield {
            "type": "message",
            "id": f"m{n}",
            "conversation": chat,
            "role": "assistant" if n % 2 else "user",
            "text": " ".join(_sentence(rng) for _ in range(length)),
            "at": moment(n / messages),
            "distilled": True,
        }
    for n in range(memories):
        memory = {"type": "memory", "id": f"k{n}", "text": _sentence(rng), "valid_from": moment(n / memories)}
        yield memory | {"project": project() if n % 5 else None}


def write(path: Path, memories: int, messages: int) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(record) + "\n" for record in records(memories, messages))
    return path


def questions(count: int) -> list[str]:
    """All different, so that no cache answers one."""
    rng = random.Random(1)
    return [f"what did we say about {' '.join(s.split()[1:7])}?" for s in rng.sample(sentences(), count)]

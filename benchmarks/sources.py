"""Measures the readers, redaction and the watcher on generated data.

python benchmarks/sources.py [export] [transcript] [redaction] [watcher]
"""

import json
import queue
import random
import resource
import sys
import tempfile
import time
from pathlib import Path

from mindgraph.model.conversations import Conversation
from mindgraph.sources.reading import read
from mindgraph.sources.redaction import redact
from mindgraph.sources.watcher import Watcher

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from exports import chatgpt_chat, claude_code_lines, jsonl, write

MB = 1024 * 1024
SENTENCES = (
    "we should move the orders table to a new server before Friday, and keep the old one as it is. "
    "I think that this test fails when a café has no address; can you look at why it does so?"
)


def prose(seed: int, words: int) -> str:
    return " ".join(random.Random(seed).choices(SENTENCES.split(), k=words))


def measure_reading(path: Path) -> dict[str, float]:
    started = time.process_time()
    messages = sum(len(found.messages) for found in read(path) if isinstance(found, Conversation))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (MB if sys.platform == "darwin" else 1024)
    seconds = time.process_time() - started
    return {"file_mb": path.stat().st_size / MB, "messages": messages, "cpu_s": seconds, "peak_mb": peak}


def export(folder: Path) -> dict[str, float]:
    """A ChatGPT conversations.json of 1 GB."""
    turns = [prose(index, 400 if index % 2 else 40) for index in range(20)]
    chat = json.dumps(chatgpt_chat("Chat", turns, instructions="Be brief.", conversation_id="NUMBER"))
    path = folder / "conversations.json"
    with path.open("w", encoding="utf-8") as stream:
        for number in range(1024 * MB // len(chat) + 1):
            stream.write(("," if number else "[") + chat.replace("NUMBER", str(number)))
        stream.write("]")
    return measure_reading(path)


def transcript(folder: Path) -> dict[str, float]:
    """A Claude Code transcript of 100 MB."""
    turns = [prose(index, 200) for index in range(100)]
    path = folder / "session.jsonl"
    with path.open("wb") as stream:
        while stream.tell() < 100 * MB:
            stream.write(jsonl(claude_code_lines(turns, session=str(stream.tell()))))
    return measure_reading(path)


def redaction(_: Path) -> dict[str, float]:
    """Messages of 100 words, then the slowest of some 1 MB texts made of one cue repeated."""

    def speed(texts: list[str]) -> float:
        started = time.process_time()
        for text in texts:
            redact(text)
        return sum(map(len, texts)) / MB / (time.process_time() - started)

    messages = [prose(seed, 100) for seed in range(10_000)]
    cues = (
        "password=",
        "token:",
        'secret="',
        "://a:",
        "sk-",
        "eyJ",
        "-----BEGIN PRIVATE KEY-----",
        "mysql ",
        "--",
    )
    return {
        "prose_mb_per_s": speed(messages),
        "prose_with_cues_mb_per_s": speed([f"{text} the key token" for text in messages]),
        "worst_mb_per_s": min(speed([cue * (MB // len(cue))]) for cue in cues),
    }


def watcher(folder: Path) -> dict[str, float]:
    """2,000 files in 100 folders: idle for 65 s, which spans two rescans, and then one file grows."""
    paths = [write(folder / f"project-{n % 100}" / f"{n}.jsonl", "{}\n") for n in range(2000)]
    reports: queue.Queue[list[Path]] = queue.Queue()
    watching = Watcher(lambda _, files: reports.put(files))
    watching.set_roots([folder])
    watching.start()
    files = len(reports.get())
    started, cpu = time.monotonic(), time.process_time()
    time.sleep(65)
    idle = (time.process_time() - cpu) / (time.monotonic() - started)
    started = time.monotonic()
    write(paths[0], "{}\n{}\n")
    reports.get()
    delay = time.monotonic() - started
    watching.stop()
    return {"files": files, "idle_percent_of_a_core": idle * 100, "delay_s": delay}


if __name__ == "__main__":
    benchmarks = {run.__name__: run for run in (export, transcript, redaction, watcher)}
    for name in sys.argv[1:] or benchmarks:
        with tempfile.TemporaryDirectory() as scratch:
            figures = benchmarks[name](Path(scratch))
        print(name, json.dumps({key: round(value, 2) for key, value in figures.items()}), flush=True)

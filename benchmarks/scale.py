"""MindGraph on years of history: import, start, recall and memory.

    uv run python benchmarks/scale.py [--sizes 5000 10000 100000] [--keywords 100000] [--keep FOLDER]

Each size is a number of memories, with twice as many messages. Embedding 300,000 texts would take most of
an hour on two cores, so the profile is filled by the real import with a stand-in for the model: a text's
vector is the sum of its sentences' real vectors, plus noise. All else is measured on a real owner.
With `--keep`, each filled profile is kept, and a later run measures a copy of it.
"""

import argparse
import json
import multiprocessing
import re
import shutil
import time
import zlib
from pathlib import Path

import history
from measuring import imported, latency, megabytes, seconds, throwaway_home

from mindgraph.client import Client
from mindgraph.model.places import Profile

_QUESTIONS = 200
_BRIEFED = ["", "Project 1", "Project 5", "Project 11"] * 10


class SummingEmbedder:
    name = "english"
    english_only = True

    def __init__(self, real) -> None:
        import numpy as np

        self._known = dict(
            zip(history.sentences(), real.embed(history.sentences()).astype("f4"), strict=True)
        )
        self._noise = np.random.default_rng(0).normal(0, 18, (4096, 384)).astype("f4")

    def embed(self, texts):
        import numpy as np

        rows = self._noise[[zlib.crc32(text.encode()) % len(self._noise) for text in texts]]
        for row, text in zip(rows, texts, strict=True):
            for sentence in re.split(r" \([a-z]{6}\)\. ?", text):
                row += self._known.get(sentence, 0)
        return np.rint(rows * (127 / np.abs(rows).max(axis=1, keepdims=True))).astype(np.int8)


def fill(path: Path) -> dict:
    """In a process of its own. Returns the time that the import took, without the model."""
    from mindgraph.engine.caller import Caller
    from mindgraph.engine.engine import Engine
    from mindgraph.engine.operations import perform
    from mindgraph.model.private_files import make_private_folder
    from mindgraph.vault.profiles import unlock

    class InProcess:
        def call(self, operation, **arguments):
            return perform(engine, Caller(), operation, arguments)

    profile = Profile.named()
    make_private_folder(profile.folder)
    engine = Engine(profile, unlock(profile))
    engine.models.embedder.replace(SummingEmbedder(engine.models.embedder.get()))
    engine.start()
    before = time.process_time()
    took = seconds(lambda: imported(InProcess(), path))
    engine.close()
    return {"import_without_model_s": round(took, 1), "import_cpu_s": round(time.process_time() - before, 1)}


def measure(client: Client) -> dict:
    first, *questions = history.questions(3 * _QUESTIONS + 1)
    figures = {"first_answer_s": round(seconds(lambda: client.call("recall", query=first)), 1)}
    client.call("recall", query=first, scope="messages")  # waits until all messages are in the index
    time.sleep(20)  # and for the index to merge its tables
    for n, (name, options) in enumerate(
        {
            "memories_unreranked": {"scope": "memories", "rerank": False},
            "all_unreranked": {"rerank": False},
            "all_reranked": {},
        }.items()
    ):
        asked = questions[n::3]
        figures[name] = latency(
            lambda query, options=options: client.call("recall", query=query, **options), asked
        )
    figures["briefing"] = latency(lambda project: client.call("brief", project=project), _BRIEFED)
    pid = client.address().pid
    figures["resident_mb"] = megabytes(pid)
    figures["remember"] = latency(lambda text: client.call("remember", text=text), history.sentences()[::400])
    return figures | {"resident_after_remember_mb": megabytes(pid), "peak_mb": megabytes(pid, "VmHWM")}


def filled(home: Path, memories: int, keep: Path | None) -> dict:
    """Puts the profile in `home`, and returns the figures of its import."""
    kept = keep and keep / str(memories)
    if kept and kept.is_dir():
        shutil.copytree(kept, home, dirs_exist_ok=True)
    else:
        path = history.write(home / "history.jsonl", memories, 2 * memories)
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            (home / "import.json").write_text(json.dumps(pool.apply(fill, [path])))
        path.unlink()
        if kept:
            shutil.copytree(home, kept)
    return json.loads((home / "import.json").read_text())


def at_size(memories: int, keep: Path | None) -> dict:
    with throwaway_home() as home:
        figures, client = {"memories": memories} | filled(home, memories, keep), Client(Profile.named())
        try:
            # A first start compiles the libraries, and brings a kept profile up to date.
            client.call("recall", query="Is anything left to do?")
            while not client.call("catch_up", wait=5)["finished"]:
                pass
            client.stop()
            return figures | measure(client)
        finally:
            client.stop()


def by_keyword(messages: int) -> dict:
    """From the drop until all is searchable by keyword, and how the owner answers in what follows."""
    with throwaway_home() as home:
        path, client = history.write(home / "history.jsonl", 0, messages), Client(Profile.named())
        try:
            client.call("remember", text="The owner is running, and its models are loaded")
            took = seconds(lambda: imported(client, path, until="read"))
            return {
                "messages": messages,
                "searchable_by_keyword_s": round(took, 1),
                "recall_while_embedding": latency(
                    lambda q: client.call("recall", query=q), history.questions(20)
                ),
                "remember_while_embedding": latency(
                    lambda t: client.call("remember", text=t), history.sentences()[::400]
                ),
            }
        finally:
            client.stop()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--sizes", type=int, nargs="*", default=[5_000, 10_000, 100_000])
    parser.add_argument("--keywords", type=int, default=100_000, help="messages to drop; 0 skips this")
    parser.add_argument("--keep", type=Path, help="a folder for the filled profiles, with their keys")
    arguments = parser.parse_args()
    for size in arguments.sizes:
        print(json.dumps(at_size(size, arguments.keep)), flush=True)
    if arguments.keywords:
        print(json.dumps(by_keyword(arguments.keywords)), flush=True)

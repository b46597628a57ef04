"""MindGraph on years of history: import, start, recall and memory.

    uv run python benchmarks/scale.py [--sizes 5000 10000 100000] [--keywords 100000]

Each size is a number of memories, with twice as many messages. Embedding 300,000 texts would take most of
an hour on two cores, so the profile is filled by the real import with a stand-in for the model: a text's
vector is the sum of its sentences' real vectors, plus noise. All else is measured on a real owner.
"""

import argparse
import json
import multiprocessing
import re
import time
import zlib
from pathlib import Path

import history
from measuring import imported, latency, megabytes, seconds, throwaway_home

from mindgraph.client import Client
from mindgraph.model.places import Profile

_QUESTIONS = 200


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


def fill(path: Path) -> float:
    """In a process of its own. Returns the seconds that the import took, without the model."""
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
    took = seconds(lambda: imported(InProcess(), path))
    engine.close()
    return took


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
    pid = client.address().pid
    figures["resident_mb"] = megabytes(pid)
    figures["remember"] = latency(lambda text: client.call("remember", text=text), history.sentences()[::400])
    return figures | {"resident_after_remember_mb": megabytes(pid), "peak_mb": megabytes(pid, "VmHWM")}


def at_size(memories: int) -> dict:
    with throwaway_home() as home, multiprocessing.get_context("spawn").Pool(1) as pool:
        took = pool.apply(fill, [history.write(home / "history.jsonl", memories, 2 * memories)])
        pool.terminate()
        client = Client(Profile.named())
        try:
            return {"memories": memories, "import_without_model_s": round(took, 1)} | measure(client)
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
    arguments = parser.parse_args()
    for size in arguments.sizes:
        print(json.dumps(at_size(size)), flush=True)
    if arguments.keywords:
        print(json.dumps(by_keyword(arguments.keywords)), flush=True)

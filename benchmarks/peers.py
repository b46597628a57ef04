"""MindGraph beside mem0 and MemPalace, in one run, on the same data and the same int8 MiniLM.

    uv run python benchmarks/peers.py [--items 10000] [--locomo locomo.json]

uv installs each peer apart from the project. Peers are timed in their own process, and MindGraph through
its HTTP client. With LoCoMo, the peers' evidence_at_10 is computed as evals/score.py computes MindGraph's.
"""

import argparse
import json
import os
import re
import statistics
import subprocess
from pathlib import Path

import history
import numpy as np
from evals import score
from measuring import imported, latency, seconds, spread, throwaway_home

from mindgraph.client import Client
from mindgraph.language import hub
from mindgraph.language.embedder import EMBEDDERS, Embedder
from mindgraph.model.places import Profile

PEERS = {
    "mem0": ["mem0ai==2.2.1", "fastembed==0.10.0", "scikit-learn"],
    "mempalace": ["mempalace==3.11.0", "tokenizers<1"],
}
_QUIET = {
    "MEM0_TELEMETRY": "False",
    "ANONYMIZED_TELEMETRY": "False",
    "HF_HUB_OFFLINE": "1",
    "ORT_DISABLE_TELEMETRY": "1",
}
_TIMED_ITEMS = 200
_QUESTIONS = 100


def searchable(client: Client, path: Path) -> None:
    """Import until all can be found by meaning. The search for names and corrections is not waited for."""
    report = imported(client, path, until="read")
    while not report["finished"] and client.call("catch_up", wait=0)["pending"]["embedding"]:
        report = client.call("import_status", id=report["id"], wait=0.5)


def mindgraph(records: list[dict], count: int) -> dict:
    with throwaway_home() as home:
        (home / "items.jsonl").write_text(score.json_lines(records), encoding="utf-8")
        client = Client(Profile.named())
        try:
            client.call("recall", query="The model is loaded before anything is timed", rerank=False)
            took = seconds(lambda: searchable(client, home / "items.jsonl"))
            while not client.call("catch_up", wait=5)["finished"]:
                pass
            recall = latency(
                lambda q: client.call("recall", query=q, rerank=False), history.questions(_QUESTIONS)
            )
            return {"items_per_s": round(count / took, 1)} | recall
        finally:
            client.stop()


def peer(name: str, jobs: list[dict], vectors: dict[str, np.ndarray]) -> list[dict]:
    requirements = [argument for requirement in PEERS[name] for argument in ("--with", requirement)]
    environment = dict(
        os.environ, UV_CACHE_DIR=subprocess.check_output(["uv", "cache", "dir"], text=True).strip()
    )
    model = hub.folder_of(EMBEDDERS["english"].repository)
    with throwaway_home() as home:
        (home / "jobs.json").write_text(json.dumps(jobs))
        for job, rows in vectors.items():
            np.save(home / f"{job}.npy", rows)
        script = Path(__file__).with_name("peer.py")
        subprocess.run(
            ["uv", "run", "--quiet", "--no-project", "--isolated", *requirements, script, name, home, model],
            env=environment | _QUIET | {"HOME": str(home), "MEMPALACE_EMBEDDING_MODEL": "minilm"},
            check=True,
        )
        return json.loads((home / "results.json").read_text())


def locomo_jobs(path: Path) -> list[dict]:
    jobs = []
    for number, sample in enumerate(score.read(path)):
        turns = [
            record for record in score.locomo_records(sample["conversation"]) if record["type"] == "message"
        ]
        texts = {turn["id"]: f"{turn['speaker']}: {turn['text']}" for turn in turns}
        asked = [
            (qa["question"], [texts[turn] for turn in evidence])
            for qa in sample["qa"]
            if qa["category"] != score.UNANSWERABLE
            and (evidence := texts.keys() & re.findall(r"D\d+:\d+", " ".join(qa["evidence"])))
        ]
        questions, evidence = zip(*asked, strict=True)
        jobs.append(
            {
                "name": f"locomo{number}",
                "texts": list(texts.values()),
                "timed": 0,
                "questions": questions,
                "evidence": evidence,
            }
        )
    return jobs


def main(count: int, locomo: Path | None) -> None:
    # One or two sentences each, so that no peer splits an item.
    records = [r | {"text": r["text"][:200]} if "text" in r else r for r in history.records(0, count)]
    texts = [record["text"] for record in records if "text" in record]
    ours = mindgraph(records, count)
    if locomo:
        ours["evidence_at_10"] = round(score.score_recall([locomo])["evidence_at_10"], 3)
    print(json.dumps({"system": "mindgraph"} | ours), flush=True)

    speed = {
        "name": "speed",
        "texts": texts,
        "timed": _TIMED_ITEMS,
        "questions": history.questions(_QUESTIONS),
    }
    quality = locomo_jobs(locomo) if locomo else []
    embedder = Embedder.load()
    rows = {job["name"]: embedder.embed(job["texts"]).astype("f4") for job in (speed, *quality)}
    vectors = {name: each / np.linalg.norm(each, axis=1, keepdims=True) for name, each in rows.items()}
    for name in PEERS:
        (timed,) = peer(name, [speed], vectors)
        figures = {"system": name, "items_per_s": round(timed["items_per_s"], 1)} | spread(timed["seconds"])
        if quality:
            shares = [
                statistics.mean(text in answer for text in evidence)
                for job, result in zip(quality, peer(name, quality, vectors), strict=True)
                for evidence, answer in zip(job["evidence"], result["answers"], strict=True)
            ]
            figures["evidence_at_10"] = round(statistics.mean(shares), 3)
        print(json.dumps(figures), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--items", type=int, default=10_000)
    parser.add_argument(
        "--locomo", type=Path, help="a file in LoCoMo's format, which is not part of the project"
    )
    arguments = parser.parse_args()
    main(arguments.items, arguments.locomo)

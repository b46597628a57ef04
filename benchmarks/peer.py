"""Runs one peer on the jobs that peers.py wrote. It is started in an environment that has that peer alone.

`timed` items, spread over the import, go in through the peer's own call, one each. The rest go straight
into its vector store with vectors made beforehand, which gives the same store in a fraction of the time.
"""

import json
import shutil
import sys
import time
import uuid
from pathlib import Path

import numpy as np

MODEL = "Xenova/all-MiniLM-L6-v2"
GRAPH = "onnx/model_quantized.onnx"
_PARTS = 10


class Mem0:
    def __init__(self, folder: Path, model: Path) -> None:
        from fastembed import TextEmbedding
        from fastembed.common.model_description import ModelSource, PoolingType
        from fastembed.sparse.bm25 import Bm25
        from mem0 import Memory
        from mem0.embeddings import fastembed as adapter
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

        TextEmbedding.add_custom_model("minilm", PoolingType.MEAN, True, ModelSource(hf=MODEL), 384, GRAPH)
        adapter.TextEmbedding = lambda model_name: TextEmbedding(model_name, specific_model_path=str(model))
        store = {"path": str(folder / "qdrant"), "on_disk": True, "embedding_model_dims": 384}
        self._memory = Memory.from_config(
            {
                "embedder": {"provider": "fastembed", "config": {"model": "minilm", "embedding_dims": 384}},
                "vector_store": {"provider": "qdrant", "config": store},
                "llm": {"provider": "openai", "config": {"api_key": "never used"}},
                "history_db_path": str(folder / "history.db"),
            }
        )
        # BM25's model is only a stop list. scikit-learn's stands in for it.
        (folder / "english.txt").write_text("\n".join(ENGLISH_STOP_WORDS))
        self._memory.vector_store._bm25_encoder = Bm25("Qdrant/bm25", specific_model_path=str(folder))

    def add(self, scope: str, text: str) -> None:
        self._memory.add(text, user_id=scope, infer=False)

    def fill(self, scope: str, texts: list[str], vectors: list[list[float]]) -> None:
        from mem0.utils.lemmatization import lemmatize_for_bm25

        payloads = [{"data": t, "text_lemmatized": lemmatize_for_bm25(t), "user_id": scope} for t in texts]
        self._memory.vector_store.insert(vectors, payloads, [str(uuid.uuid4()) for _ in texts])

    def search(self, scope: str, query: str) -> list[str]:
        return [
            hit["memory"]
            for hit in self._memory.search(query, top_k=10, filters={"user_id": scope})["results"]
        ]


class MemPalace:
    def __init__(self, folder: Path, model: Path) -> None:
        cache = Path.home() / ".cache/chroma/onnx_models/all-MiniLM-L6-v2/onnx"
        cache.mkdir(parents=True)
        shutil.copy(model / GRAPH, cache / "model.onnx")
        shutil.copy(model / "tokenizer.json", cache)
        for unread in ("config.json", "special_tokens_map.json", "tokenizer_config.json", "vocab.txt"):
            (cache / unread).touch()
        from mempalace import mcp_server

        self._tools = mcp_server

    def add(self, scope: str, text: str) -> None:
        assert self._tools.tool_add_drawer(scope, "general", text)["success"]

    def fill(self, scope: str, texts: list[str], vectors: list[list[float]]) -> None:
        places = [{"wing": scope, "room": "general", "source_file": "", "chunk_index": 0} for _ in texts]
        ids = [str(uuid.uuid4()) for _ in texts]
        self._tools._get_collection(create=True).upsert(
            ids=ids, documents=texts, metadatas=places, embeddings=vectors
        )

    def search(self, scope: str, query: str) -> list[str]:
        return [hit["text"] for hit in self._tools.tool_search(query, limit=10, wing=scope)["results"]]


def run(peer, job: dict, vectors) -> dict:
    scope, texts, timed = job["name"], job["texts"], job["timed"]
    peer.add("warm", "The model is loaded before anything is timed")
    adding = []
    for part in np.array_split(np.arange(len(texts)), _PARTS):
        own, rest = np.split(part, [timed // _PARTS])
        for n in own:
            start = time.perf_counter()
            peer.add(scope, texts[n])
            adding.append(time.perf_counter() - start)
        for first in range(0, len(rest), 1_000):
            some = rest[first : first + 1_000]
            peer.fill(scope, [texts[n] for n in some], vectors[some].tolist())
    peer.search(scope, "warm")
    answers, times = [], []
    for question in job["questions"]:
        start = time.perf_counter()
        answers.append(peer.search(scope, question))
        times.append(time.perf_counter() - start)
    return {"items_per_s": len(adding) / sum(adding) if timed else None, "seconds": times, "answers": answers}


if __name__ == "__main__":
    name, folder, model = sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])
    del sys.argv[1:]  # MemPalace reads the command line when it is imported
    peer = {"mem0": Mem0, "mempalace": MemPalace}[name](Path.home(), model)
    jobs = json.loads((folder / "jobs.json").read_text())
    results = [run(peer, job, np.load(folder / f"{job['name']}.npy")) for job in jobs]
    (folder / "results.json").write_text(json.dumps(results))

"""Turns texts into int8 vectors whose cosine says how close they are in meaning."""

import os
import re
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mindgraph.language import bert, hub
from mindgraph.model.errors import InvalidInputError
from mindgraph.model.vectors import DIMENSIONS

_MOST_TOKENS = 256
_MOST_CHARACTERS = 8 * _MOST_TOKENS  # spares the tokenizer what would be cut anyway
_BATCH_CHARACTERS = 800
_BATCH_TEXTS = 16
_SURROGATES = re.compile("[\ud800-\udfff]")
_registering = threading.Lock()


@dataclass(frozen=True, slots=True)
class EmbeddingModel:
    repository: str
    graph: str  # bert.GRAPH where the hub has only safetensors
    english_only: bool


EMBEDDERS = {
    "english": EmbeddingModel("Xenova/all-MiniLM-L6-v2", "onnx/model_quantized.onnx", english_only=True),
    "multilingual": EmbeddingModel(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", bert.GRAPH, english_only=False
    ),
}
DEFAULT_EMBEDDER = "english"


def worker_count() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, 4)


def tokenizable(text: str) -> str:
    """The tokenizer refuses the lone surrogates that JSON can carry."""
    return _SURROGATES.sub(" ", text[:_MOST_CHARACTERS])


class Embedder:
    """Safe to share between threads.

    Each run of the model uses one thread, so none spins. Long lists go to a pool, and a short one
    runs on the caller's thread: a query never queues behind an import.
    """

    def __init__(self, name: str, model: Any) -> None:
        self.name = name
        self.english_only = EMBEDDERS[name].english_only
        self._model = model
        self._pool = ThreadPoolExecutor(worker_count(), thread_name_prefix="embedder")

    @classmethod
    def load(cls, name: str = DEFAULT_EMBEDDER, progress: hub.DownloadProgress | None = None) -> "Embedder":
        """Downloads the model if need be. Raises ModelUnavailableError when it cannot be had."""
        if name not in EMBEDDERS:
            raise InvalidInputError(f"no embedder is called {name[:40]!r}: choose {' or '.join(EMBEDDERS)}")
        spec = EMBEDDERS[name]
        if spec.graph == bert.GRAPH:
            folder = bert.fetch_as_graph(spec.repository, progress)
        else:
            files = ["config.json", "tokenizer.json", "tokenizer_config.json", spec.graph]
            folder = hub.fetch(spec.repository, files, progress)
        with hub.reading(folder):
            return cls(name, _open(f"mindgraph/{name}", spec, str(folder)))

    def embed(self, texts: Sequence[str]) -> NDArray[np.int8]:
        """One row for each text, scaled so that its largest component is ±127."""
        texts = [tokenizable(text) for text in texts]
        batches = list(_batches(texts))
        run = self._pool.map if len(batches) > 1 else map
        vectors = np.empty((len(texts), DIMENSIONS), np.int8)
        embedded = run(self._embed_batch, ([texts[n] for n in batch] for batch in batches))
        for batch, rows in zip(batches, embedded, strict=True):
            vectors[batch] = rows
        return vectors

    def _embed_batch(self, texts: list[str]) -> NDArray[np.int8]:
        rows = np.stack(list(self._model.embed(texts, batch_size=len(texts))))
        rows *= 127 / np.maximum(np.abs(rows).max(axis=1, keepdims=True), 1e-12)
        return np.asarray(np.rint(rows), np.int8)


def _batches(texts: Sequence[str]) -> Iterator[list[int]]:
    """Places of texts of like length, so that little is padding."""
    batch: list[int] = []
    for n in sorted(range(len(texts)), key=lambda n: len(texts[n])):
        if len(batch) == _BATCH_TEXTS or (batch and (len(batch) + 1) * len(texts[n]) > _BATCH_CHARACTERS):
            yield batch
            batch = []
        batch.append(n)
    if batch:
        yield batch


def _open(name: str, spec: EmbeddingModel, folder: str) -> Any:
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType

    with _registering:
        if all(known["model"] != name for known in TextEmbedding.list_supported_models()):
            source = ModelSource(hf=spec.repository)
            TextEmbedding.add_custom_model(name, PoolingType.MEAN, True, source, DIMENSIONS, spec.graph)
    model: Any = TextEmbedding(
        name,
        cache_dir=folder,
        specific_model_path=folder,
        threads=1,
        providers=["CPUExecutionProvider"],
        enable_cpu_mem_arena=False,  # it would keep what the largest batch needed
    )
    model.model.tokenizer.enable_truncation(_MOST_TOKENS)
    return model

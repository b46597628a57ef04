"""The tuned DeBERTa encoder that the gate and the judge share. See docs/model-card.md."""

import json
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import ClassVar, NamedTuple, TypeVar
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from mindgraph.language.hub import DownloadProgress, fetch, reading
from mindgraph.language.pieces import SEPARATOR, START, Piece, Vocabulary
from mindgraph.model.places import asset

BASE_REPOSITORY = "cross-encoder/nli-deberta-v3-xsmall"
BASE_FILES = ("tokenizer.json", "model.safetensors")
ENCODER_ASSET = "models/encoder.onnx"
MOST_PIECES = 128  # in one input, separators included
_THREADS = 2

Floats = NDArray[np.float32]
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


class Outputs(NamedTuple):
    """Probabilities: `relation` for the input as a whole, and the others with a row for each piece."""

    relation: Floats
    role: Floats
    label: Floats
    signal: Floats


def frame(*texts: Sequence[Piece]) -> list[int]:
    """The ids of one input."""
    return [START, *(number for text in texts for number in (*(piece.id for piece in text), SEPARATOR))]


def in_parallel(work: Callable[[_Item], _Result], items: Sequence[_Item]) -> list[_Result]:
    """Inputs are too short to share among threads, so each thread takes whole ones."""
    if len(items) < 2:
        return [work(item) for item in items]
    with ThreadPoolExecutor(_THREADS, "backbone") as pool:
        return list(pool.map(work, items))


class WordVectors:
    """Rows of the base model's embedding table, read as needed: mapping it would keep 197 MB resident."""

    def __init__(self, safetensors: Path) -> None:
        self._path = safetensors
        with safetensors.open("rb") as file:
            header_size = int.from_bytes(file.read(8), "little")
            header = json.loads(file.read(min(header_size, 1 << 20)))
        table = header["deberta.embeddings.word_embeddings.weight"]
        self._start, end = (8 + header_size + offset for offset in table["data_offsets"])
        self._width = table["shape"][1]
        if safetensors.stat().st_size < end:
            raise ValueError("the embedding table is cut short")

    def rows(self, ids: Sequence[int]) -> Floats:
        rows = np.empty((len(ids), self._width), dtype="<f4")
        with self._path.open("rb", buffering=0) as file:
            for row, number in zip(rows, ids, strict=True):
                file.seek(self._start + number * row.nbytes)
                file.readinto(row)
        return rows


class Backbone:
    """Thread-safe."""

    _loaded: ClassVar["WeakValueDictionary[Path, Backbone]"] = WeakValueDictionary()
    _loading = threading.Lock()

    def __init__(self, base: Path, encoder: Path) -> None:
        import onnxruntime

        with reading(base):
            self.vocabulary = Vocabulary(base / "tokenizer.json")
            self._words = WordVectors(base / "model.safetensors")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(encoder, options, providers=["CPUExecutionProvider"])

    @classmethod
    def shared(cls, progress: DownloadProgress | None = None) -> "Backbone":
        """The one copy, which is freed with its last user. Raises ModelUnavailableError."""
        with cls._loading:
            base = fetch(BASE_REPOSITORY, BASE_FILES, progress)
            backbone = cls._loaded.get(base)
            if backbone is None:
                backbone = cls._loaded[base] = cls(base, asset(ENCODER_ASSET))
            return backbone

    def run(self, *texts: Sequence[Piece]) -> Outputs:
        """One input at a time: in an int8 batch, each result would depend on its neighbours."""
        return Outputs(*self._session.run(Outputs._fields, {"words": self._words.rows(frame(*texts))}))

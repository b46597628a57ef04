"""A cross-encoder that reads a question beside a passage and says how well the one answers the other."""

import math
import os
import statistics
import time
from collections import deque
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import takewhile
from typing import Any

import numpy as np

from mindgraph.language import bert, hub
from mindgraph.language.embedder import tokenizable, worker_count

REPOSITORY = "cross-encoder/ms-marco-MiniLM-L6-v2"
_MOST_TOKENS = 256  # of one pair
_PACED_READINGS = 9


class Reranker:
    """Safe to share between threads.

    Pairs run one at a time on each worker: nothing is padded, and a score does not depend on the
    other passages, as it would in a batch that is quantised as a whole.
    """

    def __init__(self, session: Any, tokenizer: Any) -> None:
        self._session = session
        self._tokenizer = tokenizer
        self._pool = ThreadPoolExecutor(worker_count(), thread_name_prefix="reranker")
        self._paces: deque[float] = deque(maxlen=_PACED_READINGS)  # tokens a second

    @classmethod
    def load(cls, progress: hub.DownloadProgress | None = None) -> "Reranker":
        """Downloads the model if need be. Raises ModelUnavailableError when it cannot be had."""
        folder = bert.fetch_as_graph(REPOSITORY, progress)
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # read when the runtime is imported
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False
        options.enable_cpu_mem_arena = False
        with hub.reading(folder):
            session = onnxruntime.InferenceSession(folder / bert.GRAPH, options, ["CPUExecutionProvider"])
            tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        tokenizer.no_padding()
        tokenizer.enable_truncation(_MOST_TOKENS)
        return cls(session, tokenizer)

    @property
    def tokens_a_second(self) -> float:
        """As this machine has read lately. Infinite until there is enough to go by."""
        paces = self._paces.copy()
        return statistics.median(paces) if len(paces) > _PACED_READINGS // 2 else math.inf

    def score(self, question: str, passages: Sequence[str], *, tokens: int, seconds: float) -> list[float]:
        """Logits, from about -11 to 11, for as many of the first passages as both budgets allow."""
        began = time.monotonic()
        pairs = []
        for passage in passages:
            pair = self._tokenizer.encode(tokenizable(question), tokenizable(passage))
            tokens -= len(pair)
            if tokens < 0:
                break
            pairs.append(pair)
        # The best go first, in case time runs out, and the shortest last, so that the workers end together.
        order, half = list(range(len(pairs))), len(pairs) // 2
        order[half:] = sorted(order[half:], key=lambda n: -len(pairs[n]))
        runs = {n: self._pool.submit(self._run, pairs[n], began + seconds) for n in order}
        logits = list(takewhile(math.isfinite, (runs[n].result() for n in sorted(runs))))
        if (read := sum(map(len, pairs[: len(logits)]))) > _MOST_TOKENS:  # less may have had one worker only
            self._paces.append(read / max(time.monotonic() - began, 1e-3))
        return logits

    def _run(self, pair: Any, deadline: float) -> float:
        if time.monotonic() >= deadline:
            return math.nan
        inputs = {
            "input_ids": pair.ids,
            "attention_mask": pair.attention_mask,
            "token_type_ids": pair.type_ids,
        }
        (logits,) = self._session.run(None, {name: np.array([row], np.int64) for name, row in inputs.items()})
        return float(logits.item())

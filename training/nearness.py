"""MiniLM vectors, by which the product picks the pairs that the judge sees."""

from functools import cache

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from mindgraph.language.hub import fetch


@cache
def _model() -> tuple[Tokenizer, onnxruntime.InferenceSession]:
    folder = fetch("Xenova/all-MiniLM-L6-v2", ["tokenizer.json", "onnx/model_quantized.onnx"])
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return tokenizer, onnxruntime.InferenceSession(folder / "onnx/model_quantized.onnx", options)


@cache
def _vector(text: str) -> np.ndarray:
    tokenizer, session = _model()
    ids = np.array([tokenizer.encode(text).ids])
    inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
    vector = session.run(None, inputs)[0][0].mean(0)
    return vector / np.linalg.norm(vector)


def nearest(text: str, others: list[str], count: int) -> list[str]:
    return sorted(others, key=lambda other: -float(_vector(text) @ _vector(other)))[:count]

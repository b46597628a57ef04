"""Pours the safetensors of a BERT model into an int8 ONNX graph, so that it runs without torch."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mindgraph.language import hub

GRAPH = "model.int8.onnx"
_WEIGHTS = "model.safetensors"
_DESCRIPTION = ("config.json", "tokenizer.json", "tokenizer_config.json")
_RUNTIME = "com.microsoft"  # the domain of ONNX Runtime's fused operators
# Seven bits: with eight, processors without VNNI overflow their 16-bit sums.
_WEIGHT_RANGE = 63
_TABLE_RANGE = 127


def fetch_as_graph(repository: str, progress: hub.DownloadProgress | None = None) -> Path:
    """The folder that holds the model's GRAPH and tokenizer. The weights are dropped once poured."""
    folder = hub.folder_of(repository)
    if not (folder / GRAPH).is_file():
        with hub.writing(folder, "pour"):
            if not (folder / GRAPH).is_file():
                hub.fetch(repository, [*_DESCRIPTION, _WEIGHTS], progress)
                with hub.reading(folder):
                    graph = pour(folder)
                partial = folder / f"{GRAPH}.part"
                partial.write_bytes(graph)
                partial.replace(folder / GRAPH)
                (folder / _WEIGHTS).unlink()
    return hub.fetch(repository, _DESCRIPTION, progress)


def pour(folder: Path) -> bytes:
    """A graph that gives a classifier's logits, or else the last hidden state."""
    from safetensors import safe_open

    config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
    with safe_open(folder / _WEIGHTS, "np") as weights:
        return _Bert(config, weights).serialise()


def _quantise(matrix: NDArray[np.float32], limit: int) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Whole numbers, and a scale for each row."""
    scales = np.maximum(np.maximum(matrix.max(axis=1), -matrix.min(axis=1)), 1e-12) / limit
    scaled = matrix / scales[:, None]
    return np.rint(scaled, out=scaled).astype(np.int8), scales.astype(np.float32)


class _Bert:
    """Each method adds nodes and returns the name of their output."""

    def __init__(self, config: dict[str, Any], weights: Any) -> None:
        self._config = config
        self._weights = weights
        self._names = {name.removeprefix("bert."): name for name in weights.keys()}  # noqa: SIM118
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def serialise(self) -> bytes:
        from onnx import TensorProto, helper

        inputs = [
            helper.make_tensor_value_info(name, TensorProto.INT64, ["batch", "tokens"])
            for name in ("input_ids", "attention_mask", "token_type_ids")
        ]
        output = helper.make_tensor_value_info(self._forward(), TensorProto.FLOAT, None)
        graph = helper.make_graph(self._nodes, "bert", inputs, [output], self._constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
        return bytes(helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString())

    def _forward(self) -> str:
        classifies = "classifier.weight" in self._names
        layers = self._config["num_hidden_layers"]
        mask = self._node("Cast", "attention_mask", to=6)  # int32
        state = self._embeddings()
        for n in range(layers):
            # A classifier reads only the first token, so its last layer need not compute the others.
            state = self._layer(f"encoder.layer.{n}", state, mask, first_only=classifies and n == layers - 1)
        if not classifies:
            return state
        return self._exact_dense("classifier", self._node("Tanh", self._exact_dense("pooler.dense", state)))

    def _embeddings(self) -> str:
        table, scales = _quantise(self._weight("embeddings.word_embeddings.weight"), _TABLE_RANGE)
        words = self._node(
            "Mul",
            self._node("Cast", self._node("Gather", table, "input_ids"), to=1),  # float32
            self._node("Gather", scales[:, None], "input_ids"),
        )
        length = self._node("Shape", "input_ids", start=1)
        positions = self._weight("embeddings.position_embeddings.weight")
        places = self._node("Slice", positions, np.array([0], np.int64), length)
        types = self._node(
            "Gather", self._weight("embeddings.token_type_embeddings.weight"), "token_type_ids"
        )
        return self._add_and_normalise("embeddings", self._node("Add", words, places), types)

    def _layer(self, name: str, state: str, mask: str, *, first_only: bool) -> str:
        asking = state
        if first_only:
            asking = self._node("Gather", state, np.array([0], np.int64), axis=1)
        attended = self._node(
            "MultiHeadAttention",
            self._dense(f"{name}.attention.self.query", asking),
            self._dense(f"{name}.attention.self.key", state),
            self._dense(f"{name}.attention.self.value", state),
            "",
            mask,
            domain=_RUNTIME,
            num_heads=self._config["num_attention_heads"],
        )
        attended = self._dense(f"{name}.attention.output.dense", attended)
        state = self._add_and_normalise(f"{name}.attention.output", attended, asking)
        wide = self._node("Gelu", self._dense(f"{name}.intermediate.dense", state), domain=_RUNTIME)
        return self._add_and_normalise(f"{name}.output", self._dense(f"{name}.output.dense", wide), state)

    def _dense(self, name: str, source: str) -> str:
        matrix, scales = _quantise(self._weight(f"{name}.weight"), _WEIGHT_RANGE)
        bias = self._weight(f"{name}.bias")
        return self._node("DynamicQuantizeMatMul", source, matrix.T, scales, "", bias, domain=_RUNTIME)

    def _exact_dense(self, name: str, source: str) -> str:
        product = self._node("MatMul", source, self._weight(f"{name}.weight").T)
        return self._node("Add", product, self._weight(f"{name}.bias"))

    def _add_and_normalise(self, name: str, first: str, second: str) -> str:
        return self._node(
            "LayerNormalization",
            self._node("Add", first, second),
            self._weight(f"{name}.LayerNorm.weight"),
            self._weight(f"{name}.LayerNorm.bias"),
            epsilon=self._config["layer_norm_eps"],
        )

    def _weight(self, name: str) -> NDArray[np.float32]:
        return np.asarray(self._weights.get_tensor(self._names[name]), np.float32)

    def _node(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        from onnx import helper

        names = [source if isinstance(source, str) else self._constant(source) for source in inputs]
        output = f"{operator}{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _constant(self, array: NDArray[Any]) -> str:
        from onnx import numpy_helper

        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.ascontiguousarray(array), name))
        return name

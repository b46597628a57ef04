"""Writes a tuned network as the int8 ONNX graph that ships. It reads one input at a time."""

import json
import re
from pathlib import Path

import numpy as np
import onnx
from network import EPSILON, HEAD_WIDTH, HEADS, LABELS, ROLES, SCALE, TAGGED_LAYERS, WIDTH, Layer, Network
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from mindgraph.language.backbone import MOST_PIECES, Outputs

ENGLISH_WORDS = 30_000


class Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def add(self, operator: str, *inputs: object, name: str | None = None, **attributes: object) -> str:
        """Inputs other than the names of earlier results become constants."""
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        name = name or f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [name], **attributes))
        return name

    def _constant(self, value: object) -> str:
        array = value.detach().numpy() if isinstance(value, Tensor) else np.asarray(value)
        array = array.astype(np.float32) if array.dtype == np.float64 else array
        self.constants.append(numpy_helper.from_array(array, f"c{len(self.constants)}"))
        return self.constants[-1].name

    def exact(self, states: str, linear: nn.Linear) -> str:
        return self.add("Add", self.add("MatMul", states, self.halved(linear.weight.T)), linear.bias)

    def halved(self, weights: Tensor) -> str:
        return self.add("Cast", weights.half(), to=TensorProto.FLOAT)

    def quantised(self, states: str, linear: nn.Linear) -> str:
        """Each row is scaled by itself first, so that one piece's outliers cost the others no precision.

        Weights are unsigned because the signed product saturates on processors without VNNI.
        """
        weights = linear.weight.detach().numpy().T
        scales = np.abs(weights).max(0) / 127
        codes = (np.rint(weights / scales) + 128).astype(np.uint8)
        zeros = np.full(len(scales), 128, np.uint8)
        peaks = self.add("ReduceMax", self.add("Abs", states), [1])
        levelled = self.add("Div", states, peaks)
        product = self.add("DynamicQuantizeMatMul", levelled, codes, scales, zeros, domain="com.microsoft")
        return self.add("Add", self.add("Mul", product, peaks), linear.bias)

    def normalised(self, states: str, norm: nn.LayerNorm) -> str:
        return self.add("LayerNormalization", states, norm.weight, norm.bias, epsilon=EPSILON)


def _layer(
    graph: Graph, layer: Layer, states: str, reach: tuple[str, str], distances: tuple[str, str]
) -> str:
    add = graph.add
    heads = add("Reshape", graph.quantised(states, layer.attend), [-1, 3, HEADS, HEAD_WIDTH])
    heads = add("Transpose", heads, perm=[1, 2, 0, 3])
    query, key, value = (add("Gather", heads, part) for part in range(3))

    def against(content: str, positions: Tensor, distance: str) -> str:
        scores = add("MatMul", content, add("Slice", graph.halved(positions), *reach, [2]))
        return add("GatherElements", scores, distance, axis=2)

    scores = add("MatMul", query, add("Transpose", key, perm=[0, 2, 1]))
    scores = add("Add", scores, against(query, layer.position_keys, distances[0]))
    turned = add("Transpose", against(key, layer.position_queries, distances[1]), perm=[0, 2, 1])
    attended = add("MatMul", add("Softmax", add("Mul", add("Add", scores, turned), SCALE)), value)
    attended = add("Reshape", add("Transpose", attended, perm=[1, 0, 2]), [-1, WIDTH])
    states = graph.normalised(add("Add", states, graph.quantised(attended, layer.mix)), layer.mix_norm)
    widened = add("Gelu", graph.quantised(states, layer.widen))
    return graph.normalised(add("Add", states, graph.quantised(widened, layer.narrow)), layer.narrow_norm)


def export(network: Network, path: Path, temperature: float) -> None:
    graph = Graph()
    add = graph.add
    length = add("Shape", "words", end=1)
    reach = add("Sub", [MOST_PIECES], length), add("Add", [MOST_PIECES - 1], length)
    places = add("Range", 0, add("Squeeze", length), 1)
    distance = add("Add", add("Sub", add("Unsqueeze", places, [1]), places), add("Sub", length, 1))
    distance = add("Expand", distance, [HEADS, 1, 1])
    distances = distance, add("Transpose", distance, perm=[0, 2, 1])

    states = [graph.normalised("words", network.word_norm)]
    for layer in network.layers:
        states.append(_layer(graph, layer, states[-1], reach, distances))

    pooled = add("Gelu", graph.exact(add("Gather", states[-1], 0), network.pool))
    add("Softmax", add("Div", graph.exact(pooled, network.relation), temperature), name="relation")
    tagged = add("Concat", *(states[n] for n in TAGGED_LAYERS), axis=1)
    tags = graph.exact(add("Gelu", graph.quantised(tagged, network.tag_hidden)), network.tag)
    add("Softmax", add("Slice", tags, [0], [ROLES], [1]), name="role")
    add("Softmax", add("Slice", tags, [ROLES], [ROLES + LABELS], [1]), name="label")
    add("Sigmoid", add("Gather", tags, ROLES + LABELS, axis=1), name="signal")

    inputs = [helper.make_tensor_value_info("words", TensorProto.FLOAT, ["pieces", WIDTH])]
    outputs = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in Outputs._fields]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "encoder", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)],
        ir_version=9,
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    onnx.save(model, partial, format="protobuf")
    partial.replace(path)


def export_english(tokenizer_json: Path, path: Path) -> None:
    """The commonest whole words of the base model's vocabulary, which was drawn from English text."""
    pieces = json.loads(tokenizer_json.read_text(encoding="utf-8"))["model"]["vocab"]
    words = [text[1:] for text, _ in sorted(pieces, key=lambda p: -p[1]) if re.fullmatch("▁[a-z]{3,}", text)]
    path.write_text("\n".join(sorted(words[:ENGLISH_WORDS])) + "\n", encoding="utf-8")

import json

import numpy as np
import onnxruntime
import pytest
from safetensors.numpy import save_file

from mindgraph.language import bert, hub

WIDTH, HEADS, LAYERS = 32, 4, 2


def random_weights(classifies):
    random = np.random.default_rng(0)
    tables = {"word": 50, "position": 16, "token_type": 2}
    weights = {
        f"embeddings.{name}_embeddings.weight": random.normal(size=(n, WIDTH)) for name, n in tables.items()
    }
    dense = {"pooler.dense": WIDTH, "classifier": 1} if classifies else {}
    norms = ["embeddings"]
    for layer in (f"encoder.layer.{n}" for n in range(LAYERS)):
        parts = [
            "attention.self.query",
            "attention.self.key",
            "attention.self.value",
            "attention.output.dense",
        ]
        dense |= {f"{layer}.{part}": WIDTH for part in [*parts, "intermediate.dense", "output.dense"]}
        norms += [f"{layer}.attention.output", f"{layer}.output"]
    for name, rows in dense.items():
        weights[f"{name}.weight"] = random.normal(0, 0.2, (rows, WIDTH))
        weights[f"{name}.bias"] = random.normal(0, 0.2, rows)
    for name in norms:
        weights[f"{name}.LayerNorm.weight"] = random.normal(1, 0.1, WIDTH)
        weights[f"{name}.LayerNorm.bias"] = random.normal(0, 0.1, WIDTH)
    return {name: array.astype(np.float32) for name, array in weights.items()}


def reference(weights, ids, types):
    """BERT in floats, for one text with no padding."""

    def dense(name, x):
        return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(name, x):
        x = (x - x.mean(-1, keepdims=True)) / x.std(-1, keepdims=True)
        return x * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    rows = {"word": ids, "position": range(len(ids)), "token_type": types}
    x = norm(
        "embeddings",
        sum(weights[f"embeddings.{name}_embeddings.weight"][list(at)] for name, at in rows.items()),
    )
    for layer in (f"encoder.layer.{n}" for n in range(LAYERS)):
        q, k, v = (
            dense(f"{layer}.attention.self.{part}", x).reshape(len(ids), HEADS, -1)
            for part in ("query", "key", "value")
        )
        attention = np.exp(np.einsum("ihd,jhd->hij", q, k) / (WIDTH / HEADS) ** 0.5)
        mixed = np.einsum("hij,jhd->ihd", attention / attention.sum(-1, keepdims=True), v).reshape(x.shape)
        x = norm(f"{layer}.attention.output", x + dense(f"{layer}.attention.output.dense", mixed))
        wide = dense(f"{layer}.intermediate.dense", x)
        wide = wide / 2 * (1 + np.tanh(0.79788 * (wide + 0.044715 * wide**3)))
        x = norm(f"{layer}.output", x + dense(f"{layer}.output.dense", wide))
    return dense("classifier", np.tanh(dense("pooler.dense", x[:1]))) if "classifier.bias" in weights else x


@pytest.mark.parametrize("classifies", [False, True])
def test_the_poured_graph_computes_what_the_weights_do(tmp_path, monkeypatch, classifies):
    monkeypatch.setenv("MINDGRAPH_MODELS", str(tmp_path))
    folder = hub.folder_of("acme/tiny")
    folder.mkdir()
    config = {"num_hidden_layers": LAYERS, "num_attention_heads": HEADS, "layer_norm_eps": 1e-12}
    for name in ("config.json", "tokenizer.json", "tokenizer_config.json"):
        (folder / name).write_text(json.dumps(config))
    weights = random_weights(classifies)
    save_file(weights, folder / "model.safetensors")

    session = onnxruntime.InferenceSession(bert.fetch_as_graph("acme/tiny") / bert.GRAPH)
    padded = {
        "input_ids": [[7, 3, 41, 0, 0]],
        "attention_mask": [[1, 1, 1, 0, 0]],
        "token_type_ids": [[0, 0, 1, 0, 0]],
    }
    (output,) = session.run(None, {name: np.array(rows, np.int64) for name, rows in padded.items()})

    assert output[0, :3] == pytest.approx(reference(weights, [7, 3, 41], [0, 0, 1]), abs=0.15)
    assert not (folder / "model.safetensors").exists()
    assert bert.fetch_as_graph("acme/tiny") == folder

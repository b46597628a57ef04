import numpy as np
import pytest

from mindgraph.language.embedder import EMBEDDERS, Embedder
from mindgraph.language.hub import folder_of
from mindgraph.model.errors import InvalidInputError, ModelUnavailableError


@pytest.fixture(scope="module")
def english():
    return Embedder.load("english")


def unit(vectors):
    return vectors / np.linalg.norm(vectors.astype(float), axis=1, keepdims=True)


def test_rows_come_in_the_order_of_the_texts(english):
    subjects = ["volcano", "invoice", "cello", "beagle", "kubernetes", "sourdough"]
    texts = [f"{subject} " * count for count in (40, 1, 9) for subject in subjects]
    together = english.embed(texts)
    alone = np.concatenate([english.embed([text]) for text in texts])
    assert (together.shape, together.dtype) == ((18, 384), np.int8)
    assert (unit(together) * unit(alone)).sum(axis=1).min() > 0.95


def test_odd_texts_get_vectors(english):
    assert english.embed([]).shape == (0, 384)
    assert english.embed(["", "\ud83d", "\0", "long " * 100_000]).any(axis=1).all()


def test_the_multilingual_model_matches_across_languages():
    texts = [
        "The dog sleeps in the garden",
        "Der Hund schläft im Garten",
        "狗在花园里睡觉",
        "The invoice is late",
    ]
    vectors = unit(Embedder.load("multilingual").embed(texts))
    _, german, chinese, other = vectors @ vectors[0]
    assert min(german, chinese) > 0.85
    assert other < 0.3


def test_an_unknown_name_lists_the_known():
    with pytest.raises(InvalidInputError, match="english or multilingual"):
        Embedder.load("klingon")


def test_damaged_files_name_the_remedy(tmp_path, monkeypatch):
    monkeypatch.setenv("MINDGRAPH_MODELS", str(tmp_path))
    model = EMBEDDERS["english"]
    folder = folder_of(model.repository)
    (folder / "onnx").mkdir(parents=True)
    for name in ("config.json", "tokenizer.json", "tokenizer_config.json", model.graph):
        (folder / name).write_text("damaged")
    with pytest.raises(ModelUnavailableError, match="delete that folder"):
        Embedder.load("english")

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tokenizers import Tokenizer

from mindgraph.language.backbone import BASE_FILES, BASE_REPOSITORY, Backbone
from mindgraph.language.hub import fetch
from mindgraph.model.errors import ModelUnavailableError
from mindgraph.model.places import asset


@pytest.fixture(scope="module")
def backbone():
    return Backbone.shared()


def test_one_copy_is_shared(backbone):
    assert Backbone.shared() is backbone


def test_pieces_are_those_of_the_base_models_tokenizer(backbone):
    reference = Tokenizer.from_file(str(fetch(BASE_REPOSITORY, BASE_FILES) / "tokenizer.json"))
    for text in [
        "We've migrated to PostgreSQL 16.3 (finally!) on eu-west-1.",
        "naïve café, £4.20 — src/app/main.py::test_login",
        "antidisestablishmentarianism   gr8 LOL",
    ]:
        ours = [piece.id for piece in backbone.vocabulary.pieces(text)]
        assert ours == reference.encode(text, add_special_tokens=False).ids


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text(st.characters(exclude_categories=()), max_size=80))
def test_pieces_cover_every_character_in_order(backbone, text):
    covered = "".join(text[piece.start : piece.end] for piece in backbone.vocabulary.pieces(text))
    assert covered.replace("\n", "") == "".join(text.split())


@pytest.mark.parametrize("damaged", BASE_FILES)
def test_a_damaged_download_names_the_remedy(tmp_path, damaged):
    good = fetch(BASE_REPOSITORY, BASE_FILES)
    (tmp_path / "tokenizer.json").write_bytes((good / "tokenizer.json").read_bytes())
    with (good / damaged).open("rb") as file:
        (tmp_path / damaged).write_bytes(file.read(100_000))
    with pytest.raises(ModelUnavailableError, match="delete that folder"):
        Backbone(tmp_path, asset("models/encoder.onnx"))


def test_the_shipped_models_stay_under_30_megabytes():
    assert sum(path.stat().st_size for path in asset("models").iterdir()) <= 30_000_000

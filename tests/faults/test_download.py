"""A hub on loopback that fails in the ways that networks do. language/test_hub.py has the refusals."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from mindgraph.language.embedder import DEFAULT_EMBEDDER, Embedder
from mindgraph.language.hub import fetch
from mindgraph.model.errors import ModelUnavailableError

BODY = b"<html>Please sign in to the hotel's network</html>" * 100


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.send_response(200)
        self.send_header("Content-Length", str(len(BODY)))
        self.send_header("ETag", '"tag"')
        self.send_header("X-Repo-Commit", "0" * 40)
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(BODY[: self.server.hangs_up_at])

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    monkeypatch.setenv("MINDGRAPH_MODELS", str(tmp_path))
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.hangs_up_at = None
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        yield server
        server.shutdown()


def test_a_download_that_breaks_off_is_not_taken_for_a_model_and_is_done_again(hub, tmp_path):
    hub.hangs_up_at = 1000
    with pytest.raises(ModelUnavailableError, match=r"cannot download acme/tiny .* try again"):
        fetch("acme/tiny", ["model.onnx"])
    assert not list(tmp_path.glob("*/model.onnx"))
    hub.hangs_up_at = None
    assert (fetch("acme/tiny", ["model.onnx"]) / "model.onnx").read_bytes() == BODY


def test_a_download_that_is_no_model_is_named_with_its_folder(hub, tmp_path):
    with pytest.raises(ModelUnavailableError, match="delete that folder") as failure:
        Embedder.load(DEFAULT_EMBEDDER)
    assert str(tmp_path) in str(failure.value)

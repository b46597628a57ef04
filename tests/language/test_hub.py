import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from mindgraph.language.hub import fetch
from mindgraph.model.errors import ModelUnavailableError

FILES = {"config.json": b"{}", "onnx/model.onnx": b"weights" * 1000}


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append((self.command, self.path, str(self.headers).lower()))
        body = FILES.get(self.path.removeprefix("/acme/tiny/resolve/main/"), b"")
        self.send_response(200 if body else 404)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", f'"{len(body)}"')
        self.send_header("X-Repo-Commit", "0" * 40)
        self.end_headers()
        return body

    def do_GET(self):
        if self.server.refusing:
            self.send_error(403)
        else:
            self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


@pytest.fixture
def models(tmp_path, monkeypatch):
    monkeypatch.setenv("MINDGRAPH_MODELS", str(tmp_path / "models"))
    return tmp_path / "models"


@pytest.fixture
def hub(models, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.requests, server.refusing = [], False
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        yield server
        server.shutdown()


def test_a_download_reports_its_bytes_and_prints_nothing(hub, capfd):
    reports = []
    folder = fetch("acme/tiny", list(FILES), lambda *report: reports.append(report))
    assert {name: (folder / name).read_bytes() for name in FILES} == FILES
    assert reports == sorted(reports)
    assert set(reports) == {("acme/tiny", done, 7002) for done in (0, 2, 7002)}
    assert capfd.readouterr() == ("", "")


def test_only_the_files_are_asked_for_and_no_token_is_sent(hub, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "invented")
    fetch("acme/tiny", list(FILES))
    assert all("/resolve/" in path and "authorization" not in headers for _, path, headers in hub.requests)


def test_a_filled_folder_needs_neither_network_nor_writing(hub, models):
    folder = models / "acme--tiny"
    folder.mkdir(parents=True)
    (folder / "config.json").write_text("{}")
    assert fetch("acme/tiny", ["config.json"]) == folder
    assert hub.requests == []
    assert [path.name for path in folder.iterdir()] == ["config.json"]


def test_callers_at_once_download_once(hub):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: fetch("acme/tiny", list(FILES)), range(4)))
    assert [method for method, _, _ in hub.requests].count("GET") == len(FILES)


def test_a_failed_download_leaves_no_file_and_can_be_tried_again(hub, models):
    hub.refusing = True
    with pytest.raises(ModelUnavailableError, match=r"acme/tiny.*403.*MINDGRAPH_MODELS"):
        fetch("acme/tiny", ["config.json"])
    assert not (models / "acme--tiny/config.json").exists()
    hub.refusing = False
    assert (fetch("acme/tiny", ["config.json"]) / "config.json").exists()


def test_no_connection_is_named(models, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(ModelUnavailableError, match="no connection"):
            fetch("acme/tiny", ["config.json"])


def test_a_folder_that_cannot_be_written_is_named(hub, models):
    models.write_text("a file in the way")
    with pytest.raises(ModelUnavailableError, match="cannot write"):
        fetch("acme/tiny", ["config.json"])

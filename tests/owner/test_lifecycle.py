import http.client
import json
import os
import shutil
import signal
import socket
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from mindgraph.client import Client
from mindgraph.client.locking import is_held
from mindgraph.model.errors import InvalidInputError, LostKeyError
from mindgraph.model.places import Profile
from product import COMMAND, chat, eventually, run, run_json


@pytest.fixture
def client():
    return Client(Profile.named())


def status_of(address, path, method="POST", body=b"{}", **headers):
    sent = {"Authorization": f"Bearer {address.token}", "Host": f"127.0.0.1:{address.port}"} | headers
    connection = http.client.HTTPConnection("127.0.0.1", address.port)
    connection.request(method, path, body, {name: value for name, value in sent.items() if value})
    status = connection.getresponse().status
    connection.close()
    return status


def test_every_route_checks_token_host_and_origin(client):
    address = client.address()
    for path in ("/mcp", "/call/status", "/events", "/stop", "/unknown"):
        assert status_of(address, path, Authorization=None) == 401
        assert status_of(address, path, "GET", Authorization="Bearer wröng") == 401
        assert status_of(address, path, Host=f"rebound.example:{address.port}") == 421
        for origin in ("https://page.example", "http://localhost:1", "null"):
            assert status_of(address, path, Origin=origin) == 403
    assert status_of(address, "/call/status", Origin=f"http://localhost:{address.port}") == 200
    assert status_of(address, "/call/status", body=b" " * (4 * 2**20 + 1)) == 413
    assert status_of(address, "/call/status", body=b"[not json") == 400
    with pytest.raises(InvalidInputError, match="limit"):
        client.call("recall", query="x", limit=-1)
    assert os.name == "nt" or stat.S_IMODE(client.profile.address.stat().st_mode) == 0o600


def test_many_clients_start_one_owner_and_an_older_one_is_replaced_on_its_port(client):
    with ThreadPoolExecutor(6) as pool:
        (pid,) = set(pool.map(lambda _: run_json("status")["pid"], range(6)))
    first = client.address()
    replace(first, version="0.0.1").write(client.profile)
    assert client.call("status")["pid"] != pid
    assert (client.address().port, client.address().token) == (first.port, first.token)
    assert run_json("stop") == {"stopped": True}
    assert not is_held(client.profile.lock)
    assert run_json("stop") == {"stopped": False}


def test_serve_takes_over_from_the_background_and_reports_a_taken_port(client):
    client.call("status")
    with subprocess.Popen([COMMAND, "serve", "--port", "0", "--json"], stdout=subprocess.PIPE) as served:
        assert json.loads(served.stdout.readline()) == {"url": client.address().mcp_url}
        run("stop")
        assert served.wait() == 0
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"cannot listen on port {port}" in run("serve", "--port", port, code=1).stderr


def test_a_killed_owner_loses_nothing_and_its_import_goes_on(client, tmp_path):
    kept = client.call("remember", text="The spare key is with Mrs Okafor")
    records = [r for n in range(400) for r in chat(f"c{n}", "2026-01-01", f"Line {n}", f"Reply {n}")]
    path = tmp_path / "history.jsonl"
    path.write_text("".join(json.dumps(record | {"distilled": True}) + "\n" for record in records))
    started = client.call("start_import", paths=[str(path)])
    os.kill(client.address().pid, getattr(signal, "SIGKILL", signal.SIGTERM))

    eventually(lambda: client.call("import_status", id=started["id"], wait=2)["finished"], 300)
    status = client.call("status")
    assert (status["messages"], set(status["pending"].values())) == (800, {0})
    assert client.call("show", id=kept["id"])["text"] == kept["text"]


@pytest.mark.skipif(os.name == "nt", reason="Windows does not let open files be deleted")
def test_the_owner_exits_when_its_folder_vanishes(client):
    client.call("status")
    events = client.events()
    assert next(events) == {"type": "connected"}
    shutil.rmtree(client.profile.home)
    list(events)
    assert not client.profile.home.exists()


def test_an_idle_owner_exits_but_not_while_a_window_listens(client):
    program = (
        "from mindgraph.server import serving, __main__ as owner; serving._IDLE_SECONDS = 1.5; owner.main()"
    )
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as owner:
        events = eventually(lambda: client.running() and client.events(start=False))
        next(events)
        with pytest.raises(subprocess.TimeoutExpired):
            owner.wait(3)
        events.close()
        assert owner.wait(60) == 0


def test_a_failure_to_start_reaches_the_caller(client):
    client.profile.folder.mkdir(parents=True)
    client.profile.manifest.write_text("{")
    with pytest.raises(LostKeyError, match=r"profile\.json is damaged"):
        client.call("status")
    eventually(lambda: client.running() is None)

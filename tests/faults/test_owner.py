"""A real owner under bad requests, with its port taken, and watched for what it logs and connects to."""

import http.client
import json
import os
import re
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest

from mindgraph.client import Client
from mindgraph.client.address import HOST, Address
from mindgraph.model.errors import MindGraphError
from mindgraph.model.places import Profile
from mindgraph.model.private_files import make_private_folder
from product import COMMAND, chat, run, run_json

SECRET = "Quillfeather"

# Python's own connections and look-ups are noted, and refused unless they stay on loopback.
WATCHED = """
import sys
from mindgraph.engine.operations import operation
from mindgraph.server import __main__ as owner, guard

seen = open(sys.argv[1], "w", buffering=1)

def watch(event, arguments):
    if event in ("socket.bind", "socket.connect", "socket.sendto", "socket.sendmsg"):
        host = arguments[1][0] if isinstance(arguments[1], tuple) else None
    else:
        host = arguments[0] if event in ("socket.getaddrinfo", "socket.gethostbyname") else None
    if host is not None:
        print(host, file=seen)
        if host not in ("127.0.0.1", "::1"):
            raise OSError("not on loopback")

@operation
def stumble(engine, caller, *, text: str):
    int(text)

sys.addaudithook(watch)
guard.REQUEST_SECONDS = float(sys.argv[2])
owner.main()
"""


@contextmanager
def watched_owner(folder, *, patience=30, before=()):
    client = Client(Profile.named())
    command = [*before, sys.executable, "-c", WATCHED, folder / "hosts", str(patience)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as owner:
        try:
            assert "error" not in json.loads(owner.stdout.readline())
            yield client
        finally:
            client.stop()


def sent(address, raw):
    connection = socket.create_connection((HOST, address.port), timeout=60)
    connection.sendall(raw if isinstance(raw, bytes) else raw.encode())
    return connection


def answer(connection):
    with connection, http.client.HTTPResponse(connection) as response:
        response.begin()
        return response.status, response.read().decode()


def head(address, path, length):
    lines = [
        f"POST {path} HTTP/1.1",
        f"Host: {HOST}:{address.port}",
        f"Authorization: Bearer {address.token}",
    ]
    lines += ["Content-Type: application/json", "Accept: application/json, text/event-stream"]
    return "\r\n".join([*lines, f"Content-Length: {length}", "", ""]).encode()


def post(address, path, body):
    return answer(sent(address, head(address, path, len(body)) + body))


def test_with_its_port_taken_it_takes_another_and_outlasts_bad_requests(tmp_path):
    profile = Profile.named()
    make_private_folder(profile.folder)
    with socket.create_server((HOST, 0)) as taken:
        Address(taken.getsockname()[1], "token", 0, "0.0.1").write(profile)
        with watched_owner(tmp_path, patience=1.5) as client:
            address = client.address()
            assert address.port != taken.getsockname()[1] and "port was taken" in profile.log.read_text()

            # More than there are threads for requests.
            stalled = [sent(address, head(address, "/call/status", 100) + b"{") for _ in range(50)]
            stalled += [sent(address, b""), sent(address, b"POST /call/status HTTP/1.1\r\nHo")]
            assert client.call("status")["pid"] == address.pid
            assert {(status, "too slowly" in said) for status, said in map(answer, stalled)} == {(408, True)}

            with pytest.raises(MindGraphError, match="over 4 MB: import it as a file"):
                client.call("remember", text="x" * 30_000_000)
            with pytest.raises(MindGraphError, match="text: String should have at most"):
                client.call("remember", text="x" * 100_000)
            for raw in (b"\x16\x03\x01 no HTTP\r\n\r\n", head(address, "/call/status", -1)):
                assert answer(sent(address, raw))[0] == 400
            for body in (b"[not json", b"\xff\xfe\x00", b"[" * 200_000, b"[]", b'{"text": {"a": NaN}}'):
                for path in ("/call/remember", "/mcp"):
                    status, said = post(address, path, body)
                    assert status == 400 and "error" in json.loads(said), (path, body[:20])
            sent(address, head(address, "/call/status", 100) + b"{").close()
            assert client.call("status")["pid"] == address.pid


def tracer(folder):
    """Where it can run, strace also sees what the native libraries and child processes do."""
    calls = "trace=bind,connect,sendto,sendmsg,sendmmsg"
    command = ["strace", "-f", "--seccomp-bpf", "-s", "0", "-e", calls, "-o", str(folder / "trace")]
    return command if shutil.which("strace") and not subprocess.run([*command, "true"]).returncode else []


def test_a_days_use_stays_on_loopback_and_logs_no_text(home, tmp_path, open_mind):
    downloader = open_mind("downloader")  # the one use of the network, if the models are not there yet
    models = downloader.engine.models
    assert all(each.get() for each in (models.embedder, models.gate, models.judge, models.reranker))
    records = [r for n in range(70) for r in chat(f"c{n}", "2025-01-01", f"{SECRET} {n}?", "Yes.")]
    path = tmp_path / f"{SECRET}.jsonl"
    lines = [*records, *chat("pet", "2025-01-02", f"My cat is called {SECRET}."), {"type": SECRET}]
    path.write_text("".join(json.dumps(line) + "\n" for line in lines) + f"{SECRET} is no JSON\n")

    strace = tracer(tmp_path)
    with watched_owner(tmp_path, before=strace) as client:
        address = client.address()
        assert run_json("import", path)["memories"]
        key = client.call(
            "remember", text=f"{SECRET} has 9 lives, see https://cats.example/", project=SECRET
        )["id"]
        recall = {"name": "recall", "arguments": {"query": SECRET}}
        for call in (recall, {"name": SECRET}, {"name": "show", "arguments": {"id": [SECRET]}}):
            request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
            assert post(address, "/mcp", json.dumps(request).encode())[0] == 200
        event = {"hook_event_name": "Stop", "session_id": "s", "last_assistant_message": SECRET}
        client.call("hook", event=event | {"cwd": str(tmp_path)})
        for name in ("brief", "topics", "dream", "graph", "status"):
            client.call(name)
        client.call("backup", path=str(tmp_path))
        post(address, f"/call/{SECRET}", SECRET.encode())
        answer(sent(address, f"{SECRET}\r\n\r\n"))
        with pytest.raises(MindGraphError, match=r"failed unexpectedly \(ValueError\): see .*owner\.log"):
            client.call("stumble", text=SECRET)
        purge_at_the_command_line(key)

    assert "ValueError" in client.profile.log.read_text()
    files = [file for file in home.rglob("*") if file.is_file()]
    assert [file for file in files if SECRET.lower().encode() in file.read_bytes().lower()] == []
    assert set((tmp_path / "hosts").read_text().split()) - {"::1"} == {HOST}
    if strace:
        trace = (tmp_path / "trace").read_text()
        assert set(re.findall(r'inet_(?:addr|pton)\([^"]*"([^"]+)"', trace)) - {"::1"} == {HOST}


def purge_at_the_command_line(key):
    assert "9 lives" in run("forget", key, "--purge", "--dry-run").stdout
    if os.name != "nt":
        keyboard, terminal = os.openpty()
        os.write(keyboard, b"n\n")
        asked = subprocess.run(
            [COMMAND, "forget", key, "--purge"], stdin=terminal, capture_output=True, text=True
        )
        for descriptor in (keyboard, terminal):
            os.close(descriptor)
        assert asked.returncode == 1 and "9 lives" in asked.stderr and "cannot be undone" in asked.stderr
    assert run_json("forget", key, "--purge")["memories"] == 1
    assert "nothing has the id" in run("forget", key, "--purge", "--yes", code=1).stderr
    run("forget", "--project", SECRET, code=2)

"""Through a real S3-compatible server, which the test starts on loopback."""

import json
import shutil
import socket
import subprocess
from contextlib import ExitStack, suppress

import pytest

from mindgraph.model.errors import InvalidInputError, SyncError
from mindgraph.sync.locations import AccessKey, access_key, locate
from mindgraph.sync.storage import Storage
from product import eventually, run, run_json

KEY = AccessKey("tester", "a-secret-for-the-test")
_PORTS = [f"{part}.port{grpc}" for part in ("s3", "master", "volume", "filer") for grpc in ("", ".grpc")]


def free_ports(count):
    with ExitStack() as stack:
        return [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)
        ]


@pytest.fixture
def server(tmp_path):
    """Its process and its endpoint."""
    if not (weed := shutil.which("weed")):
        pytest.skip("SeaweedFS is not installed: `weed` is not on PATH")
    credentials = [{"accessKey": KEY.id, "secretKey": KEY.secret}]
    identity = {"name": "tester", "credentials": credentials, "actions": ["Admin", "Read", "Write", "List"]}
    (tmp_path / "s3.json").write_text(json.dumps({"identities": [identity]}))
    ports = dict(zip(_PORTS, free_ports(len(_PORTS)), strict=True))
    options = ports | {
        "ip": "127.0.0.1",
        "ip.bind": "127.0.0.1",
        "master.telemetry": "false",
        "master.volumeSizeLimitMB": 16,
        "master.electionTimeout": "1s",
        "volume.minFreeSpace": 0,
        "dir": ".",
        "s3": "true",
        "s3.config": "s3.json",
        "s3.port.iceberg": 0,
        "s3.localSocket": "s3.sock",
        "filer.localSocket": "filer.sock",
    }
    with (tmp_path / "weed.log").open("wb") as log:
        command = [weed, "server", *(f"-{name}={value}" for name, value in options.items())]
        process = subprocess.Popen(command, cwd=tmp_path, stdout=log, stderr=log)
    endpoint = f"http://127.0.0.1:{ports['s3.port']}"
    storage = Storage(locate("s3://memory", region="us-east-1", endpoint=endpoint), KEY)

    def is_ready():
        assert process.poll() is None, (tmp_path / "weed.log").read_text()
        with suppress(SyncError):
            storage.put("ready", b"yes" * 1000)  # which also makes the bucket
            return True

    try:
        eventually(is_ready)
        yield process, endpoint
    finally:
        process.kill()
        process.wait()


def test_the_commands_sync_through_a_bucket(server, no_background, mind, monkeypatch):
    process, endpoint = server
    url, place = "s3://memory/mine", {"region": "us-east-1", "endpoint": endpoint}
    monkeypatch.setenv("MINDGRAPH_PROFILE", "laptop")
    with monkeypatch.context() as patch:
        patch.setenv("AWS_ACCESS_KEY_ID", KEY.id)
        patch.setenv("AWS_SECRET_ACCESS_KEY", KEY.secret)
        run("handoff", "Draft the schema")
        key = run_json("sync", "init", url, "--name=laptop", *(f"--{k}={v}" for k, v in place.items()))

    # What the environment says of S3 does not count, once a bucket has been given.
    monkeypatch.setenv("AWS_ENDPOINT_URL_S3", f"{endpoint}/elsewhere")
    monkeypatch.setenv("AWS_SESSION_TOKEN", "stale")
    monkeypatch.setenv("AWS_SKIP_SIGNATURE", "true")
    joining = {"url": url, "access_key_id": KEY.id, **key, **place}
    with pytest.raises(SyncError, match="refuses the access key"):
        mind.call("sync_join", **joining, secret_access_key="wrong")
    mind.call("sync_join", **joining, secret_access_key=KEY.secret, name="desktop")
    mind.call("sync")
    (handoff,) = mind.export("handoff")
    mind.call("purge", id=handoff["id"])
    assert mind.call("sync")["rewritten"] == 1
    assert "Machine   desktop, last synced" in run("sync").stdout
    assert "Draft the schema" not in run("export").stdout

    process.kill()
    process.wait()
    assert "does not answer" in run("sync", code=1).stderr
    assert "does not answer" in run("sync", "status").stdout


def test_a_bucket_is_refused_without_a_region_or_an_access_key():
    with pytest.raises(InvalidInputError, match="region"):
        locate("s3://memory", endpoint="http://127.0.0.1")
    for parts in (("", ""), ("id", " "), ("", "secret")):
        with pytest.raises(InvalidInputError, match="access key"):
            access_key(*parts)

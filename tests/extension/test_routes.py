"""Pairing and the guard, through the owner's own routes in this process."""

import asyncio
import json
from datetime import timedelta

import pytest
from starlette.applications import Starlette

from mindgraph.client.address import Address
from mindgraph.connections.chrome import extension_folder
from mindgraph.engine.browser import pairing
from mindgraph.model.errors import NotFoundError
from mindgraph.model.times import now
from mindgraph.server.browser import browser_routes
from mindgraph.server.calls import Calls
from mindgraph.server.guard import Guard

EXTENSION = "chrome-extension://" + "a" * 32
ADDRESS = Address(50000, "owner-token", 1, "0")
REPORT = {"version": "0.0.1", "broken": ["gemini"]}


@pytest.fixture
def post(mind):
    ADDRESS.write(mind.profile)

    def post(path, body=None, *, token="", origin=EXTENSION):
        engine, sent = mind.engine, []
        app = Starlette(routes=[*Calls(engine, lambda: None).routes, *browser_routes(engine)])
        headers = {"host": f"127.0.0.1:{ADDRESS.port}", "authorization": f"Bearer {token}", "origin": origin}
        listed = [(name.encode(), value.encode()) for name, value in headers.items() if value]

        async def receive():
            return {"type": "http.request", "body": json.dumps(body or {}).encode()}

        async def send(message):
            sent.append(message)

        scope = {"type": "http", "method": "POST", "path": path, "headers": listed, "query_string": b""}
        asyncio.run(Guard(app, ADDRESS, engine.browsers)(scope, receive, send))
        return sent[0]["status"], json.loads(sent[1]["body"])

    return post


def asking(mind):
    port, *letters = mind.call("connect_browser")["code"].split("-")
    assert port == str(ADDRESS.port)
    return {"code": "".join(letters), "name": "Chrome on Linux", "version": "0.1.0"}


def test_a_code_works_once_for_a_short_time_and_bears_few_mistakes(mind, post, monkeypatch):
    request = asking(mind)
    assert [post("/browser/pair", request)[0] for _ in range(2)] == [200, 400]

    request = asking(mind)
    for _ in range(5):
        assert "not the code" in post("/browser/pair", request | {"code": "0é"})[1]["error"]
    assert "expired" in post("/browser/pair", request)[1]["error"]

    request = asking(mind)
    monkeypatch.setattr(pairing, "now", lambda: now() + timedelta(minutes=11))
    assert "expired" in post("/browser/pair", request)[1]["error"]


def test_a_token_opens_the_capture_routes_alone_and_from_its_own_extension(mind, post):
    request = asking(mind)
    for origin in ("https://chatgpt.com", "null", "", f"http://127.0.0.1:{ADDRESS.port}"):
        assert post("/browser/pair", request, origin=origin)[0] == 403
    token = post("/browser/pair", request)[1]["result"]["token"]

    assert post("/browser/report", REPORT, token=token) == (200, {"result": {"paused": False}})
    assert post("/browser/capture", token=token)[0] == 400
    assert post("/browser/report", {"version": "1", "broken": ["other"]}, token=token)[0] == 400
    assert post("/browser/capture", token=token, origin="https://chatgpt.com")[0] == 403
    assert post("/browser/capture", token=token, origin="chrome-extension://" + "b" * 32)[0] == 401
    assert post("/browser/capture", token=ADDRESS.token)[0] == 401
    for path in ("/call/export", "/mcp", "/events", "/stop"):
        assert post(path, token=token)[0] == 403
        assert post(path, token=token, origin="")[0] == 401


def test_a_pairing_outlasts_the_owner_until_it_is_renewed_or_revoked(mind, post):
    first = post("/browser/pair", asking(mind))[1]["result"]
    second = post("/browser/pair", asking(mind), token=first["token"])[1]["result"]
    assert second["key"] == first["key"]
    mind.restart()
    assert [post("/browser/report", REPORT, token=one["token"])[0] for one in (first, second)] == [401, 200]
    (browser,) = mind.call("browsers")["browsers"]
    assert (browser["broken"], browser["outdated"]) == (["gemini"], True)
    assert mind.engine.browsers.are_expected

    mind.call("revoke_browsers", id=browser["id"])
    assert post("/browser/report", REPORT, token=second["token"])[0] == 401
    assert mind.call("status")["browser_warnings"] == []
    with pytest.raises(NotFoundError):
        mind.call("revoke_browsers", id=browser["id"])


def test_unpacking_again_leaves_nothing_of_an_older_version(mind, post):
    asking(mind)
    stale = extension_folder() / "worker" / "old.js"
    stale.write_text("")
    asking(mind)
    assert not stale.exists()
    assert (extension_folder() / "manifest.json").is_file()

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from mindgraph.distill.extraction import Extract, Turn
from mindgraph.distill.rewriting import reword
from mindgraph.engine import rewording
from mindgraph.language.local_llm import Address, LocalLlm
from mindgraph.model.errors import InvalidInputError, MindGraphError
from mindgraph.model.memories import Kind
from product import chat, run, run_json

SAID = "I use Postgres for my project."
DRAFT, BETTER = "I use Postgres for my project", "I am using Postgres for my project"


class Server(ThreadingHTTPServer):
    """Ollama, or with `tags` None an OpenAI-compatible server, on a free port."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.tags = [{"name": "tiny:latest", "digest": "ab"}]
        self.wordings = {DRAFT: BETTER}
        self.misbehave = None
        self.requests = []
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        self.closing.set()
        self.shutdown()
        self.server_close()

    @property
    def chats(self):
        return [(path, body) for path, body in self.requests if body]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, None))
        if self.path == "/v1/models":
            self.send({"data": [{"id": "tiny"}]})
        else:
            self.send({"models": self.server.tags}, 404 if self.server.tags is None else 200)

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, body))
        if self.server.misbehave:
            return self.server.misbehave(self)
        drafts = json.loads(body["messages"][-1]["content"])["drafts"]
        return self.say(json.dumps({"statements": [self.server.wordings.get(d, d) for d in drafts]}))

    def say(self, content, reason="stop"):
        choice = {"message": {"content": content}, "done_reason": reason}
        self.send(choice if self.path == "/api/chat" else {"choices": [choice]})

    def send(self, reply, status=200, **headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def trickle(self):
        self.send("")
        with suppress(OSError):
            while not self.server.closing.wait(0.05):
                self.wfile.write(b" ")

    def log_message(self, *_):
        pass


@pytest.fixture
def servers():
    started = Server(), Server()
    yield started
    for server in started:
        server.stop()


@pytest.fixture
def server(servers):
    return servers[0]


def memories(mind):
    mind.settle()
    return {memory["id"]: memory["text"] for memory in mind.export("memory")}


@pytest.mark.parametrize("api", ["ollama", "openai"])
def test_a_model_words_memories_and_their_ids_stay(mind, server, api):
    server.tags = server.tags if api == "ollama" else None
    mind.import_records(chat("a", "2026-03-01", SAID))
    (key,) = memories(mind)
    assert mind.call("local_llm", url=f"{server.url}/v1")["llm"]["api"] == api
    mind.restart()
    mind.call("rederive")
    assert memories(mind) == {key: BETTER}
    path, body = server.chats[-1]
    assert path == {"ollama": "/api/chat", "openai": "/v1/chat/completions"}[api]
    assert body.get("truncate") is False or body["response_format"]["type"] == "json_schema"

    assert mind.call("local_llm", off=True)["llm"] is None
    mind.call("rederive")
    assert memories(mind) == {key: DRAFT}


def test_what_was_forgotten_stays_forgotten(mind, server):
    mind.import_records(chat("a", "2026-03-01", SAID))
    mind.call("forget", id=next(iter(memories(mind))))
    mind.call("local_llm", url=server.url)
    mind.call("rederive")
    mind.settle()
    assert mind.current() == []


def test_an_invention_is_refused_and_pasted_text_is_not_sent(mind, server):
    server.wordings = {DRAFT: "I use Postgres and Oracle for my project"}
    mind.call("local_llm", url=server.url)
    mind.import_records(chat("a", "2026-03-01", f"{SAID}\n```\nOracle\n```"))
    assert mind.current() == [DRAFT]
    assert mind.call("local_llm")["statements"]["refused"] == 1
    assert "Oracle" not in json.dumps(server.chats)


def test_a_stalled_server_is_waited_for_once_and_tried_again_later(mind, server, monkeypatch):
    mind.call("local_llm", url=server.url, timeout=2)
    server.misbehave = Handler.trickle
    report = mind.import_records([r for key in "abc" for r in chat(key, "2026-03-01", SAID)])
    assert mind.current() == [DRAFT]
    assert len(server.chats) == 2  # with the trial
    assert "no answer in 2 s" in report["warnings"][0]
    assert mind.call("status")["warnings"] == report["warnings"]

    server.misbehave = None
    later = rewording.time.monotonic() + 3600
    monkeypatch.setattr(rewording, "time", type("Clock", (), {"monotonic": lambda: later}))
    mind.call("rederive")
    assert set(memories(mind).values()) == {BETTER}
    assert mind.call("status")["warnings"] == []


def test_a_model_that_keeps_talking_nonsense_is_paused(mind, server):
    mind.call("local_llm", url=server.url)
    server.misbehave = lambda handler: handler.say("Sure thing!")
    report = mind.import_records([r for key in "abcdefgh" for r in chat(key, "2026-03-01", SAID)])
    assert (mind.current(), len(server.chats)) == ([DRAFT], 6)
    assert "JSON" in report["warnings"][0]


def test_a_model_that_turns_into_a_cloud_one_gets_no_text(mind, server):
    mind.call("local_llm", url=server.url, model="tiny")
    server.tags[0]["remote_model"] = "big"
    report = mind.import_records(chat("a", "2026-03-01", SAID))
    assert (mind.current(), len(server.chats)) == ([DRAFT], 1)
    assert "cloud model" in report["warnings"][0]


@pytest.mark.parametrize(
    ("misbehave", "cause"),
    [
        (lambda handler: handler.send({"error": SAID}, 500), "HTTP 500"),
        (lambda handler: handler.send({}, 401), "asks for a key"),
        (lambda handler: handler.send([1]), "JSON"),
        (lambda handler: handler.say('{"statements": [1]}'), "form asked for"),
        (lambda handler: handler.say('{"statements": ["I', "length"), "cut off"),
        (lambda handler: None, "broke off"),
    ],
)
def test_a_failure_names_its_cause_and_quotes_nothing(server, misbehave, cause):
    server.misbehave = misbehave
    with pytest.raises(MindGraphError, match=cause) as failure:
        reword(LocalLlm.find(server.url, "", 30), Turn(SAID), [Extract(DRAFT, 0, 29, Kind.FACT, 0.5, False)])
    assert "Postgres" not in str(failure.value)


def test_proxies_and_redirects_are_not_followed(servers, monkeypatch):
    server, other = servers
    for name in ("http_proxy", "HTTP_PROXY", "ALL_PROXY"):
        monkeypatch.setenv(name, other.url)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    server.misbehave = lambda handler: handler.send({}, 307, Location=f"{other.url}/api/chat")
    with pytest.raises(MindGraphError, match="redirects"):
        LocalLlm.find(server.url, "", 30).answer([], {})
    assert other.requests == []


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        ("big:cloud", "cloud"),
        ("big:120b-cloud", "cloud"),
        ("far", "cloud"),
        ("x", "no model"),
        ("", "name one"),
    ],
)
def test_unfit_models_are_refused(server, model, cause):
    server.tags += [{"name": "far:latest", "remote_host": "elsewhere"}, {"name": "other", "digest": "cd"}]
    with pytest.raises(MindGraphError, match=cause):
        LocalLlm.find(server.url, model, 30)


# These are only parsed: nothing is connected to.
@pytest.mark.parametrize(
    "url",
    [
        "http://192.0.2.1:1",
        "http://localhost.invalid:1",
        "http://127.0.0.1:1@host.invalid",
        "http://me@127.0.0.1:1",
        "http://0.0.0.0:1",
        "http://127.0.0.1",
        "http://127.0.0.1:99999",
        "ftp://127.0.0.1:1",
        "http://[::1",
    ],
)
def test_only_a_plain_loopback_address_will_do(url):
    with pytest.raises(InvalidInputError):
        Address.parse(url)


def test_an_address_may_be_written_in_several_ways():
    assert Address.parse("localhost:1/v1/") == Address(("127.0.0.1", "::1"), 1, "")
    assert Address.parse("http://[::1]:1/llm/v1/chat/completions") == Address(("::1",), 1, "/llm")


def test_the_command(server):
    assert "No local LLM" in run("llm").stdout
    assert "A trial" in run("llm", "set", server.url, "tiny").stdout
    server.misbehave = lambda handler: handler.send({}, 500)
    assert "HTTP 500" in run("llm", "set", server.url, "tiny:latest", code=1).stderr
    assert run_json("llm")["llm"]["model"] == "tiny"
    assert run_json("llm", "off")["llm"] is None

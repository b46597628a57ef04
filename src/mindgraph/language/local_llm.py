"""A language model served on this machine, by Ollama or by an OpenAI-compatible server.

Nothing may leave the machine. So the address is a loopback one and is never looked up, and http.client
is used since it knows nothing of proxies and follows no redirect.
"""

import http.client
import ipaddress
import json
import socket
import threading
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from enum import StrEnum
from typing import Any
from urllib.parse import urlsplit

from mindgraph.model.errors import InvalidInputError, MindGraphError

_CONNECT_SECONDS = 3
_MOST_BYTES = 1 << 20
_CONTEXT_TOKENS = 4096
_ANSWER_TOKENS = 400
_REFUSED_REQUEST = (400, 413, 422)  # such as one that overflows the context


class Api(StrEnum):
    OLLAMA = "ollama"
    OPENAI = "openai"


class LocalLlmError(MindGraphError):
    """The server cannot be used. The message never quotes it, since it may echo a person's text."""


class BadAnswerError(LocalLlmError):
    """The server works, but gave nothing usable for this request."""


@dataclass(frozen=True, slots=True)
class Address:
    hosts: tuple[str, ...]
    port: int
    path: str

    @classmethod
    def parse(cls, url: str) -> "Address":
        try:
            parts = urlsplit(url if "://" in url else f"http://{url}")
            host, port = parts.hostname or "", parts.port
            is_local = host == "localhost" or ipaddress.ip_address(host).is_loopback
        except ValueError:
            is_local = False
        if not is_local:
            raise InvalidInputError("a local LLM must be on this machine: use 127.0.0.1, [::1] or localhost")
        is_plain = url.isascii() and url.isprintable() and set(url).isdisjoint("@?# %")
        if parts.scheme != "http" or not port or not is_plain:
            raise InvalidInputError("give the server's address in the form http://127.0.0.1:PORT")
        path = parts.path.rstrip("/")
        for ending in ("/chat/completions", "/v1", "/api/chat", "/api"):
            path = path.removesuffix(ending)
        return cls(("127.0.0.1", "::1") if host == "localhost" else (host,), port, path)


@dataclass(frozen=True, slots=True)
class LocalLlm:
    url: str
    model: str
    api: Api
    timeout: float  # seconds for one whole answer

    @classmethod
    def find(cls, url: str, model: str, timeout: float) -> "LocalLlm":
        """Learn which API the server speaks. Its only model needs no naming."""
        _refuse_cloud(model, {})
        tags = _ollama_models(url, timeout)
        offered = tags or _listed(_exchange(url, "/v1/models", None, timeout), "data", "id")
        local = [name for name, entry in offered.items() if not _is_cloud(name, entry)]
        if not model and len(local) != 1:
            choices = ", ".join(repr(name[:60]) for name in local[:8]) or "it has no local ones"
            raise InvalidInputError(f"name one of the server's models: {choices}")
        llm = cls(url, model or local[0], Api.OLLAMA if tags else Api.OPENAI, timeout)
        llm.check_is_local()
        return llm

    def check_is_local(self) -> None:
        """Ollama serves cloud models on the same port, and a name can be pointed at one at any time."""
        _refuse_cloud(self.model, {})
        if self.api is Api.OLLAMA:
            tags = {name.casefold(): entry for name, entry in _ollama_models(self.url, self.timeout).items()}
            entry = tags.get(self.model.casefold()) or tags.get(f"{self.model.casefold()}:latest")
            if entry is None:
                raise LocalLlmError(f"Ollama has no model called {self.model!r}: pull it, or choose another")
            _refuse_cloud(self.model, entry)

    def answer(self, messages: Sequence[Mapping[str, str]], schema: Mapping[str, Any]) -> Any:
        """The model's JSON. The server is asked to hold it to `schema`, and may not have."""
        body: dict[str, Any] = {"model": self.model, "messages": messages, "stream": False}
        if self.api is Api.OLLAMA:
            options = {"num_ctx": _CONTEXT_TOKENS, "num_predict": _ANSWER_TOKENS, "temperature": 0}
            # Without the last two, a prompt that is too long is cut in silence.
            body |= {"format": schema, "options": options, "think": False, "truncate": False, "shift": False}
            reply = _exchange(self.url, "/api/chat", body, self.timeout)
        else:
            body |= {
                "response_format": {
                    "type": "json_schema",
                    "json_schema": {"name": "answer", "schema": schema},
                },
                "max_tokens": _ANSWER_TOKENS,
                "temperature": 0,
            }
            reply = _exchange(self.url, "/v1/chat/completions", body, self.timeout)
        try:
            choice = reply if self.api is Api.OLLAMA else reply["choices"][0]
            if "length" in (choice.get("done_reason"), choice.get("finish_reason")):
                raise BadAnswerError("the local LLM's answer ran on and was cut off: try a larger model")
            content = choice["message"]["content"].strip()
            return json.loads(content.removeprefix("```json").strip("`"))
        except (LookupError, TypeError, AttributeError, ValueError, RecursionError):
            raise BadAnswerError("the local LLM did not answer in JSON: try a larger model") from None


def _is_cloud(name: str, entry: Mapping[str, Any]) -> bool:
    is_remote = entry.get("remote_host") or entry.get("remote_model")
    return bool(is_remote) or name.casefold().endswith((":cloud", "-cloud"))


def _refuse_cloud(name: str, entry: Mapping[str, Any]) -> None:
    if _is_cloud(name, entry):
        raise LocalLlmError(
            f"{name!r} is a cloud model, which would send your chats away: choose a local one"
        )


def _ollama_models(url: str, timeout: float) -> dict[str, Mapping[str, Any]]:
    """Empty for any other server. Some imitate the list, but have no digests for it."""
    listed = _listed(_exchange(url, "/api/tags", None, timeout), "models", "name")
    is_ollama = any(entry.get("digest") or _is_cloud(name, entry) for name, entry in listed.items())
    return listed if is_ollama else {}


def _listed(reply: Any, field: str, key: str) -> dict[str, Mapping[str, Any]]:
    entries = reply.get(field) if isinstance(reply, dict) else None
    return {
        entry[key]: entry
        for entry in (entries if isinstance(entries, list) else ())
        if isinstance(entry, dict) and isinstance(entry.get(key), str)
    }


def _exchange(url: str, route: str, body: Mapping[str, Any] | None, timeout: float) -> Any:
    """POST `body`, or GET without one. None for an answer that is no JSON, or a list that is not there."""
    status, data = _request(url, route, None if body is None else json.dumps(body).encode(), timeout)
    if body is None and status in (400, 404, 405, 501):
        return None
    if 300 <= status < 400:
        raise LocalLlmError(f"{url} redirects, which MindGraph never follows: give the server's own address")
    if status in (401, 403):
        raise LocalLlmError(f"{url} asks for a key, which MindGraph does not send: run it without one")
    if status != 200:
        failure = BadAnswerError if status in _REFUSED_REQUEST else LocalLlmError
        raise failure(f"{url} answered with HTTP {status}: see the server's log")
    with suppress(ValueError, RecursionError):
        return json.loads(data)
    return None


def _request(url: str, route: str, body: bytes | None, timeout: float) -> tuple[int, bytes]:
    address = Address.parse(url)
    expired = threading.Event()
    with closing(_connect(url, address)) as connection:
        line = connection.sock
        line.settimeout(timeout)

        def hang_up() -> None:
            expired.set()
            with suppress(OSError):
                line.shutdown(socket.SHUT_RDWR)

        # A socket's own timeout starts again with every byte.
        deadline = threading.Timer(timeout, hang_up)
        deadline.daemon = True
        deadline.start()
        try:
            headers = {"Content-Type": "application/json"}
            connection.request("POST" if body else "GET", address.path + route, body, headers)
            with connection.getresponse() as response:
                data = response.read(_MOST_BYTES)
            if not expired.is_set():
                return response.status, data
        except (OSError, http.client.HTTPException) as error:
            if not (expired.is_set() or isinstance(error, TimeoutError)):
                raise LocalLlmError(f"{url} broke off its answer: see the server's log") from None
        finally:
            deadline.cancel()
    raise LocalLlmError(f"{url} gave no answer in {timeout:g} s: use a smaller model, or a longer timeout")


def _connect(url: str, address: Address) -> http.client.HTTPConnection:
    for host in address.hosts:
        connection = http.client.HTTPConnection(host, address.port, timeout=_CONNECT_SECONDS)
        with suppress(OSError):
            connection.connect()
            return connection
    raise LocalLlmError(f"nothing answers at {url}: start the server")

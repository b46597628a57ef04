"""MCP on stdio, passed on to the owner's HTTP endpoint. Without the SDK, which is slow to import."""

import base64
import json
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any
from urllib.parse import quote

from mindgraph.client import Client
from mindgraph.model.errors import MindGraphError
from mindgraph.model.requests import FOLDER_HEADER

_VERSION_KEY = "io.modelcontextprotocol/protocolVersion"
_CLIENT_KEY = "io.modelcontextprotocol/clientInfo"
_PARSE_ERROR, _INVALID_REQUEST, _INTERNAL_ERROR = -32700, -32600, -32603


class Bridge:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._folder = quote(str(Path.cwd()), errors="replace")
        self._agreed_version: str | None = None  # by `initialize`, in the older protocol
        self._agent = "stdio client"  # for the log
        self._writing = threading.Lock()

    def run(self) -> None:
        """Until stdin closes and every request has had its answer."""
        threading.Thread(target=self._keep_owner, daemon=True).start()
        with ThreadPoolExecutor(8) as requests:
            for line in sys.stdin.buffer:
                if line.strip():
                    requests.submit(self._handle, line)

    def _keep_owner(self) -> None:
        """Listening tells the owner that an agent is open. It is not restarted for that alone."""
        while True:
            for _ in self._client.events(start=False):
                pass
            time.sleep(10)

    def _handle(self, line: bytes) -> None:
        try:
            message = json.loads(line)
        except (ValueError, RecursionError):
            self._send(_failure(None, _PARSE_ERROR, "the line is not JSON"))
            return
        if not isinstance(message, dict):
            self._send(_failure(None, _INVALID_REQUEST, "a message must be a JSON object"))
        elif "id" in message and "method" in message:  # the endpoint keeps no state to be notified about
            self._send(self._answer(message, line))

    def _answer(self, request: dict[str, Any], line: bytes) -> dict[str, Any]:
        try:
            status, body = self._client.post("/mcp", line, self._headers(request))
            reply: dict[str, Any] = json.loads(body)
        except MindGraphError as error:
            return _failure(request["id"], _INTERNAL_ERROR, str(error))
        except ValueError:
            return _failure(request["id"], _INVALID_REQUEST, "MindGraph could not read this request")
        if "jsonrpc" not in reply:
            return _failure(request["id"], _INVALID_REQUEST, str(reply.get("error", status)))
        if request["method"] == "initialize" and "result" in reply:
            self._agreed_version = reply["result"]["protocolVersion"]
        return reply | {"id": request["id"]}

    def _headers(self, request: dict[str, Any]) -> dict[str, str]:
        params = _as_object(request.get("params"))
        introduction = params.get("clientInfo") or _as_object(params.get("_meta")).get(_CLIENT_KEY)
        if isinstance(name := _as_object(introduction).get("name"), str):
            self._agent = name[:80]
        routing = {
            "User-Agent": quote(self._agent, safe=" ", errors="replace"),
            "MCP-Protocol-Version": _as_object(params.get("_meta")).get(_VERSION_KEY, self._agreed_version),
            "Mcp-Method": request["method"],
            "Mcp-Name": params.get("name", params.get("uri")),
        }
        headers = {name: _header_value(value) for name, value in routing.items() if isinstance(value, str)}
        return headers | {"Accept": "application/json, text/event-stream", FOLDER_HEADER: self._folder}

    def _send(self, reply: dict[str, Any]) -> None:
        with self._writing:
            sys.stdout.buffer.write(json.dumps(reply).encode() + b"\n")
            sys.stdout.buffer.flush()


def _as_object(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _header_value(text: str) -> str:
    if text.isascii() and text.isprintable() and text == text.strip():
        return text
    return f"=?base64?{base64.b64encode(text.encode(errors='replace')).decode()}?="


def _failure(request_id: Any, code: int, message: str) -> dict[str, Any]:
    return {"jsonrpc": "2.0", "id": request_id, "error": {"code": code, "message": message}}

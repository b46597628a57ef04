"""The one gate in front of every route: Host, Origin, token and size."""

import hmac
import time

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mindgraph.client.address import Address

LARGEST_BODY = 4 * 1024 * 1024


class Guard:
    def __init__(self, app: ASGIApp, address: Address) -> None:
        self._app = app
        self._hosts = {f"{name}:{address.port}" for name in ("127.0.0.1", "localhost")}
        self._origins = {f"http://{host}" for host in self._hosts}
        self._token = address.token.encode()
        self._active = 0
        self._last_request = time.monotonic()

    @property
    def idle_seconds(self) -> float:
        return 0 if self._active else time.monotonic() - self._last_request

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        body = self._refusal(Headers(scope=scope)) or await _read_body(receive)
        if isinstance(body, JSONResponse):
            await body(scope, receive, send)
            return
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        self._active += 1
        try:
            await self._app(scope, replay, send)
        finally:
            self._active -= 1
            self._last_request = time.monotonic()

    def _refusal(self, headers: Headers) -> JSONResponse | None:
        # A web page reaches loopback under a name of its own (DNS rebinding), or from its own origin.
        if headers.get("host", "").lower() not in self._hosts:
            return _refuse(421, "this server answers to 127.0.0.1 and localhost only")
        if "origin" in headers and headers["origin"].lower() not in self._origins:
            return _refuse(403, "web pages may not call MindGraph")
        scheme, _, token = headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not hmac.compare_digest(
            token.strip().encode("latin-1"), self._token
        ):
            refusal = _refuse(401, "the bearer token is missing or wrong: `mindgraph token` prints it")
            refusal.headers["WWW-Authenticate"] = "Bearer"
            return refusal
        return None


async def _read_body(receive: Receive) -> bytes | JSONResponse:
    body = bytearray()
    while True:
        message = await receive()
        if message["type"] != "http.request":
            return _refuse(400, "the request was cut short")
        body += message.get("body", b"")
        if len(body) > LARGEST_BODY:
            return _refuse(413, f"the request is over {LARGEST_BODY // 2**20} MB: import it as a file")
        if not message.get("more_body"):
            return bytes(body)


def _refuse(status: int, reason: str) -> JSONResponse:
    return JSONResponse({"error": reason}, status)

"""The one gate in front of every route: Host, Origin, token, size and time."""

import asyncio
import hmac
import re
import time

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mindgraph.client.address import Address
from mindgraph.engine.browser.pairing import Browsers

LARGEST_BODY = 4 * 1024 * 1024
REQUEST_SECONDS = 30.0  # for its head to arrive, and again for its body
TOO_SLOW = "the request came too slowly: send it again, all at once"
BROWSER_ROUTES = "/browser/"
PAIRING_ROUTE = f"{BROWSER_ROUTES}pair"

_EXTENSION = re.compile(r"chrome-extension://[a-p]{32}")


class Guard:
    def __init__(self, app: ASGIApp, address: Address, browsers: Browsers) -> None:
        self._app = app
        self._browsers = browsers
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
        body = self._refusal(scope) or await _read_in_time(receive)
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

    def _refusal(self, scope: Scope) -> JSONResponse | None:
        headers = Headers(scope=scope)
        # A web page reaches loopback under a name of its own (DNS rebinding), or from its own origin.
        if headers.get("host", "").lower() not in self._hosts:
            return _refuse(421, "this server answers to 127.0.0.1 and localhost only")
        if scope["path"].startswith(BROWSER_ROUTES):
            return self._browser_refusal(scope, headers)
        if "origin" in headers and headers["origin"].lower() not in self._origins:
            return _refuse(403, "web pages may not call MindGraph")
        if not hmac.compare_digest(_bearer_token(headers).encode("latin-1"), self._token):
            return _unauthorised("the bearer token is missing or wrong: `mindgraph token` prints it")
        return None

    def _browser_refusal(self, scope: Scope, headers: Headers) -> JSONResponse | None:
        """A browser's token opens these routes alone, and no other token does. Sets `scope["browser"]`."""
        origin = headers.get("origin", "")
        if not _EXTENSION.fullmatch(origin):  # a page cannot choose its Origin
            return _refuse(403, "only MindGraph's browser extension may call this")
        scope["browser"] = self._browsers.recognise(_bearer_token(headers), origin)
        if scope["browser"] is None and scope["path"] != PAIRING_ROUTE:
            return _unauthorised("this browser is not paired: run `mindgraph connect chrome`")
        return None


def _bearer_token(headers: Headers) -> str:
    scheme, _, token = headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


async def _read_in_time(receive: Receive) -> bytes | JSONResponse:
    try:
        async with asyncio.timeout(REQUEST_SECONDS):
            return await _read_body(receive)
    except TimeoutError:
        refusal = _refuse(408, TOO_SLOW)
        refusal.headers["Connection"] = "close"
        return refusal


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


def _unauthorised(reason: str) -> JSONResponse:
    refusal = _refuse(401, reason)
    refusal.headers["WWW-Authenticate"] = "Bearer"
    return refusal


def _refuse(status: int, reason: str) -> JSONResponse:
    return JSONResponse({"error": reason}, status)

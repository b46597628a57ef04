"""Serves an engine over HTTP until it is told to stop, goes idle or loses its data folder."""

import os
import socket
import threading
import time
from collections.abc import Callable

import uvicorn
from starlette.applications import Starlette
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from mindgraph.client.address import Address
from mindgraph.engine.engine import Engine
from mindgraph.engine.operations import load_operations
from mindgraph.model.requests import REQUEST_HEADER
from mindgraph.server.browser import browser_routes
from mindgraph.server.calls import Calls
from mindgraph.server.endpoint import Endpoint
from mindgraph.server.guard import Guard
from mindgraph.server.protocol import ImpatientProtocol

_IDLE_SECONDS = 15 * 60
# An agent that speaks HTTP cannot start the owner again, and gives no sign of being open but its calls.
_IDLE_SECONDS_WITH_HTTP_AGENT = 24 * 60 * 60


class Serving:
    def __init__(self, engine: Engine, address: Address, *, exits_when_idle: bool) -> None:
        self._engine = engine
        self._address = address
        self._patience = _IDLE_SECONDS if exits_when_idle else float("inf")
        load_operations()
        self._calls = Calls(engine, self._stop)
        routes = [Route("/mcp", Endpoint(engine)), *self._calls.routes, *browser_routes(engine)]
        self._app = Starlette(routes=routes)
        self._guard = Guard(self._route, address, engine.browsers)
        config = uvicorn.Config(
            self._guard,
            log_config=None,
            access_log=False,
            http=ImpatientProtocol,
            ws="none",
            proxy_headers=False,
            timeout_graceful_shutdown=3,
        )
        self._server = uvicorn.Server(config)

    def run(self, listener: socket.socket, on_ready: Callable[[], None]) -> None:
        threading.Thread(target=self._supervise, args=(on_ready,), name="supervisor", daemon=True).start()
        self._server.run([listener])

    async def _route(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("path") == "/mcp" and REQUEST_HEADER.lower().encode() not in dict(scope["headers"]):
            self._patience = max(self._patience, _IDLE_SECONDS_WITH_HTTP_AGENT)
        await self._app(scope, receive, send)

    def _stop(self) -> None:
        self._server.should_exit = True
        self._calls.end_streams()

    def _supervise(self, on_ready: Callable[[], None]) -> None:
        while not self._server.started:
            time.sleep(0.005)
        on_ready()
        lock = self._engine.profile.lock
        own = lock.stat()
        needed_at = time.monotonic()
        while not self._server.should_exit:
            time.sleep(0.5)
            try:
                has_folder = os.path.samestat(own, lock.stat())
            except OSError:
                has_folder = False
            if not has_folder:
                os._exit(0)  # closing the database could write some of the folder back
            if self._engine.is_needed:
                needed_at = time.monotonic()
            if min(time.monotonic() - needed_at, self._guard.idle_seconds) > self._patience:
                break
        self._stop()

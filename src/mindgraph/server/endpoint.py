"""The MCP endpoint, set up on its first request: the SDK takes a second and 25 MB to import."""

import asyncio

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.types import Receive, Scope, Send

from mindgraph.engine.engine import Engine


class Endpoint:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._app: asyncio.Future[Starlette] | None = None
        self._running: asyncio.Task[None] | None = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if self._app is None:
            self._app = asyncio.get_running_loop().create_future()
            self._running = asyncio.create_task(self._run(self._app))
        app = await asyncio.shield(self._app)
        await app(scope, receive, send)

    async def _run(self, ready: "asyncio.Future[Starlette]") -> None:
        """The SDK's lifespan must begin and end in one task, which the loop cancels when it closes."""
        try:
            app = await run_in_threadpool(self._build)
        except Exception as error:
            ready.set_exception(error)
            return
        async with app.router.lifespan_context(app):
            ready.set_result(app)
            await asyncio.Event().wait()

    def _build(self) -> Starlette:
        from mcp.server.transport_security import TransportSecuritySettings

        from mindgraph.server.tools import mcp_server

        return mcp_server(self._engine).streamable_http_app(
            stateless_http=True,  # a client's session then survives a restart
            json_response=True,
            # The guard does this, for every route.
            transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
        )

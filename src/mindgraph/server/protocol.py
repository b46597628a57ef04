"""uvicorn's HTTP, which by itself would wait for ever for a request's head."""

import asyncio
import json

from uvicorn.protocols.http.h11_impl import H11Protocol

from mindgraph.server import guard


class ImpatientProtocol(H11Protocol):
    """The guard sees to the body. Without both, stalled clients could use up the owner's sockets."""

    _timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._expect_head()

    def on_response_complete(self) -> None:
        self._expect_head()
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        if self._timer:
            self._timer.cancel()
        super().connection_lost(exc)

    def _expect_head(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = self.loop.call_later(guard.REQUEST_SECONDS, self._give_up, self.cycle)

    def _give_up(self, last_request: object) -> None:
        if self.cycle is last_request and not self.transport.is_closing():
            body = json.dumps({"error": guard.TOO_SLOW})
            head = f"HTTP/1.1 408 Request Timeout\r\nConnection: close\r\nContent-Length: {len(body)}"
            self.transport.write(f"{head}\r\nContent-Type: application/json\r\n\r\n{body}".encode())
            self.transport.close()

"""The client's routes: any operation by name, the event stream, and stopping.

A reply is `{"result": …}` or `{"error": …, "type": …}`. A stream is a line for each, and `{}` at its end.
"""

import asyncio
import itertools
import json
import logging
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from typing import Any
from urllib.parse import unquote

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from mindgraph.engine.caller import Caller
from mindgraph.engine.engine import Engine
from mindgraph.engine.operations import perform
from mindgraph.model.errors import InvalidInputError, MindGraphError, StoppingError
from mindgraph.model.requests import FOLDER_HEADER, REQUEST_HEADER, new_request_id

_LINES = "application/x-ndjson"
_LINES_AT_ONCE = 500
_MOST_EVENTS_WAITING = 1_000

_log = logging.getLogger(__name__)


def caller_of(headers: Mapping[str, str], *, is_agent: bool) -> Caller:
    folder = headers.get(FOLDER_HEADER.lower())
    request_id = headers.get(REQUEST_HEADER.lower()) or new_request_id()
    return Caller(request_id, is_agent, unquote(folder) if folder else None)


def explained(engine: Engine, error: Exception) -> MindGraphError:
    """Call while handling `error`, which is logged if nobody expected it."""
    if isinstance(error, MindGraphError):
        return error
    _log.exception("An operation failed")
    return MindGraphError(f"MindGraph failed unexpectedly ({type(error).__name__}): see {engine.profile.log}")


def _line(reply: Mapping[str, Any]) -> bytes:
    return json.dumps(reply).encode() + b"\n"


class Calls:
    def __init__(self, engine: Engine, stop: Callable[[], None]) -> None:
        self._engine = engine
        self._stop = stop
        self._streams: set[Callable[[dict[str, Any] | None], None]] = set()
        self.routes = [
            Route("/call/{operation}", self._call, methods=["POST"]),
            Route("/events", self._events, methods=["POST"]),
            Route("/stop", self._stop_owner, methods=["POST"]),
        ]

    def end_streams(self) -> None:
        for deliver in self._streams.copy():
            deliver(None)

    async def _call(self, request: Request) -> Response:
        caller = caller_of(request.headers, is_agent=False)
        return await run_in_threadpool(
            self._perform, caller, request.path_params["operation"], await request.body()
        )

    def _perform(self, caller: Caller, name: str, body: bytes) -> Response:
        try:
            result = perform(self._engine, caller, name, _arguments(body))
            if isinstance(result, Iterator):
                return StreamingResponse(self._lines(result), media_type=_LINES)
            return Response(_line({"result": result}), media_type="application/json")
        except StoppingError:
            return Response(status_code=503)
        except Exception as error:
            return Response(self._failure(error), 400 if isinstance(error, MindGraphError) else 500)

    def _failure(self, error: Exception) -> bytes:
        failure = explained(self._engine, error)
        return _line({"error": str(failure), "type": type(failure).__name__})

    def _lines(self, records: Iterator[Any]) -> Iterator[bytes]:
        try:
            while some := list(itertools.islice(records, _LINES_AT_ONCE)):
                yield b"".join(_line({"result": record}) for record in some)
            yield _line({})
        except Exception as error:
            yield self._failure(error)

    async def _events(self, request: Request) -> Response:
        loop = asyncio.get_running_loop()
        waiting: asyncio.Queue[dict[str, Any] | None] = asyncio.Queue()

        def deliver(event: dict[str, Any] | None) -> None:
            if event is None or waiting.qsize() < _MOST_EVENTS_WAITING:
                loop.call_soon_threadsafe(waiting.put_nowait, event)

        async def lines() -> AsyncIterator[bytes]:
            self._streams.add(deliver)
            try:
                with self._engine.events.listening(deliver):
                    yield _line({"result": {"type": "connected"}})
                    while event := await waiting.get():
                        yield _line({"result": event})
            finally:
                self._streams.discard(deliver)

        return StreamingResponse(lines(), media_type=_LINES)

    async def _stop_owner(self, request: Request) -> Response:
        self._stop()
        return Response(_line({"result": None}))


def _arguments(body: bytes) -> dict[str, Any]:
    try:
        arguments = json.loads(body or b"{}")
    except (ValueError, RecursionError):
        arguments = None
    if not isinstance(arguments, dict):
        raise InvalidInputError("the request's body must be a JSON object of arguments")
    return arguments

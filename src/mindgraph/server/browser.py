"""The extension's routes. They take chats in, and give out nothing of what is stored.

A reply is `{"result": …}` or `{"error": …}`. After a 400, sending the same again is no use.
"""

import json
from base64 import b64encode
from collections.abc import Awaitable, Callable
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from mindgraph.engine.arguments import Name
from mindgraph.engine.browser.capturing import Outcome, SeenChat, Site, capture_chat
from mindgraph.engine.capture import Capture
from mindgraph.engine.engine import Engine
from mindgraph.model.errors import InvalidInputError, StoppingError
from mindgraph.model.times import format_time, now
from mindgraph.server.calls import explained
from mindgraph.server.guard import BROWSER_ROUTES, PAIRING_ROUTE
from mindgraph.vault.envelopes import open_envelope, public_half

_M = TypeVar("_M", bound=BaseModel)
_Version = Annotated[str, Field(pattern=r"^[0-9.]{1,24}$")]
_Answer = Callable[[Engine, Request, bytes], dict[str, Any]]


class _Pairing(BaseModel):
    code: Name
    name: Name
    version: _Version


class _Report(BaseModel):
    version: _Version
    broken: set[Site]


def browser_routes(engine: Engine) -> list[Route]:
    answers = {PAIRING_ROUTE: _pair, f"{BROWSER_ROUTES}capture": _capture, f"{BROWSER_ROUTES}report": _report}
    return [Route(path, _endpoint(engine, answer), methods=["POST"]) for path, answer in answers.items()]


def _endpoint(engine: Engine, answer: _Answer) -> Callable[[Request], Awaitable[Response]]:
    async def respond(request: Request) -> Response:
        try:
            result = await run_in_threadpool(answer, engine, request, await request.body())
        except StoppingError:
            return Response(status_code=503)
        except Exception as error:
            status = 400 if isinstance(error, InvalidInputError) else 500
            return JSONResponse({"error": str(explained(engine, error))}, status)
        return JSONResponse({"result": result})

    return respond


def _pair(engine: Engine, request: Request, body: bytes) -> dict[str, Any]:
    asked, browsers, before = _parsed(_Pairing, body), engine.browsers, request.scope["browser"]
    token = browsers.pair(asked.code, request.headers["origin"], asked.name, asked.version, before)
    key = b64encode(public_half(browsers.envelope_key)).decode()
    return {"token": token, "key": key, "profile": engine.profile.name}


def _capture(engine: Engine, request: Request, body: bytes) -> dict[str, Any]:
    seen = _parsed(SeenChat, open_envelope(engine.browsers.envelope_key, body))
    outcome = capture_chat(engine.store, engine.writer, seen)
    if outcome in (Outcome.STORED, Outcome.ONE_SIDED):
        engine.browsers.hear_from(request.scope["browser"], captured_at=format_time(now()))
    return {"outcome": outcome}


def _report(engine: Engine, request: Request, body: bytes) -> dict[str, Any]:
    report = _parsed(_Report, body)
    engine.browsers.hear_from(request.scope["browser"], version=report.version, broken=sorted(report.broken))
    return {"paused": Capture.load(engine.store).paused}


def _parsed(shape: type[_M], body: bytes) -> _M:
    """Not by pydantic's parser, which refuses the halves of emoji that sites cut in two."""
    try:
        return shape.model_validate(json.loads(body))
    except (ValueError, RecursionError):
        raise InvalidInputError("the request is malformed: run `mindgraph connect chrome` again") from None

"""Choosing the local LLM that words memories."""

import time
from dataclasses import asdict
from typing import Annotated

from pydantic import Field

from mindgraph.distill.extraction import Extract, Turn
from mindgraph.distill.rewriting import reword
from mindgraph.engine.arguments import Name
from mindgraph.engine.caller import Caller
from mindgraph.engine.engine import Engine
from mindgraph.engine.operations import operation
from mindgraph.engine.records import Json
from mindgraph.engine.rewording import LLM_SETTING
from mindgraph.language.local_llm import LocalLlm
from mindgraph.model.errors import InvalidInputError
from mindgraph.model.memories import Kind

_TIMEOUT = 60
_TRIAL = Turn("I bought a tandem last spring. I keep it in the garage. Which lock is best?")
_DRAFT = Extract("I keep it in the garage", 31, 54, Kind.FACT, signal=0.5, momentary=False)


@operation
def local_llm(
    engine: Engine,
    caller: Caller,
    *,
    url: Name = "",
    model: Name = "",
    timeout: Annotated[float, Field(gt=0, le=600)] | None = None,
    off: bool = False,
) -> Json:
    """Shows it. `url` sets it, once it has answered a trial on invented text; `off` stops using it."""
    if (off and url) or (not url and (model or timeout)):
        raise InvalidInputError("give a server's URL to set a local LLM, or turn it off, and not both")
    rewording, trial = engine.models.rewording, None
    if url or off:
        llm = LocalLlm.find(url, model, timeout or _TIMEOUT) if url else None
        trial = _try(llm) if llm else None
        engine.writer.write(lambda change: change.store.settings.put(LLM_SETTING, llm and asdict(llm)))
        rewording.use(llm)
    return {
        "llm": asdict(rewording.llm) if rewording.llm else None,
        "trial": trial,
        "statements": rewording.counts(),
        "warnings": rewording.problems(),
    }


def _try(llm: LocalLlm) -> Json:
    began = time.monotonic()
    (result,) = reword(llm, _TRIAL, [_DRAFT])
    seconds = round(time.monotonic() - began, 1)
    return {"draft": _DRAFT.text, "text": result.text, "refused": result.is_refused, "seconds": seconds}

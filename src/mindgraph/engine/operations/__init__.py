"""Everything that a client can ask of the owner. Each module here holds one subject.

An operation is declared once, as a function `(engine, caller, *, arguments)` that returns JSON or
yields records. The server routes to it by name, and its annotations check the arguments.
"""

import importlib
import inspect
import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, create_model

from mindgraph.engine.caller import Caller
from mindgraph.engine.engine import Engine
from mindgraph.model.errors import InvalidInputError, NotFoundError

_F = TypeVar("_F", bound=Callable[..., Any])


@dataclass
class _Operation:
    function: Callable[..., Any]

    @cached_property
    def arguments(self) -> type[BaseModel]:
        fields: dict[str, Any] = {
            name: (parameter.annotation, ... if parameter.default is parameter.empty else parameter.default)
            for name, parameter in inspect.signature(self.function).parameters.items()
            if parameter.kind is parameter.KEYWORD_ONLY
        }
        return create_model("Arguments", __config__=ConfigDict(extra="forbid"), **fields)


_declared: dict[str, _Operation] = {}


def operation(function: _F) -> _F:
    _declared[function.__name__] = _Operation(function)
    return function


@cache
def load_operations() -> Mapping[str, _Operation]:
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    return _declared


def perform(engine: Engine, caller: Caller, name: str, arguments: Mapping[str, Any]) -> Any:
    """An argument that is null counts as left out."""
    declared = load_operations().get(name)
    if declared is None:
        raise NotFoundError(
            f"MindGraph has no operation {name[:40]!r}: run `mindgraph stop` after an upgrade"
        )
    try:
        checked = declared.arguments.model_validate({k: v for k, v in arguments.items() if v is not None})
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))
        raise InvalidInputError(f"{where[:40]}: {first['msg'].removeprefix('Value error, ')}") from None
    return declared.function(engine, caller, **dict(checked))

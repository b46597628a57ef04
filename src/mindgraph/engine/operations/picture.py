"""What a window needs to draw the brain."""

from typing import Annotated, Any

from pydantic import Field

from mindgraph.engine.arguments import Id, Until
from mindgraph.engine.caller import Caller
from mindgraph.engine.engine import Engine
from mindgraph.engine.operations import operation
from mindgraph.model.times import now

_LONGEST_LABEL = 200


@operation
def graph(engine: Engine, caller: Caller) -> dict[str, Any]:
    """Every memory's place, project, validity and heat, and the edges, in columns, without their text."""
    return engine.picture.graph(now())


@operation
def labels(
    engine: Engine, caller: Caller, *, ids: Annotated[list[Id], Field(max_length=1000)]
) -> dict[str, str]:
    """The start of each memory's text, by id. Unknown ids are left out."""
    return {key: memory.text[:_LONGEST_LABEL] for key, memory in engine.store.memories.get(ids).items()}


@operation
def heat(engine: Engine, caller: Caller, *, as_of: Until | None = None) -> dict[str, str]:
    """Each memory's heat at that time, in the order of the latest `graph`."""
    return engine.picture.heat(as_of or now())

"""Starting, following and cancelling imports."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from mindgraph.engine.arguments import Id
from mindgraph.engine.caller import Caller
from mindgraph.engine.engine import Engine
from mindgraph.engine.operations import operation
from mindgraph.engine.records import Json
from mindgraph.model.errors import InvalidInputError
from mindgraph.model.ids import content_id
from mindgraph.model.times import format_time
from mindgraph.store.imports import Import


@operation
def start_import(
    engine: Engine,
    caller: Caller,
    *,
    paths: Annotated[list[Path], Field(min_length=1)],
    scripted: bool = False,
) -> Json:
    """Returns at once. Progress comes as `import` events, and from `import_status`."""
    if not all(path.is_absolute() for path in paths):
        raise InvalidInputError("the owner has no working folder: give absolute paths")
    record = Import(
        content_id("import", caller.request_id), caller.at, [str(path) for path in paths], scripted
    )
    return engine.importing.report(engine.importing.start(record))


@operation
def import_status(
    engine: Engine, caller: Caller, *, id: Id, wait: Annotated[float, Field(ge=0, le=5)] = 0
) -> Json:
    """Waits up to `wait` seconds for the import to finish."""
    job = engine.importing.job(id)
    job.finished.wait(wait)
    return engine.importing.report(job)


@operation
def cancel_import(engine: Engine, caller: Caller, *, id: Id) -> Json:
    """What has been read is kept, and importing the same paths again adds the rest."""
    job = engine.importing.job(id)
    job.cancelled.set()
    job.finished.wait(5)
    return engine.importing.report(job)


@operation
def imports(engine: Engine, caller: Caller) -> Json:
    """Past imports, the latest first, with what each one added."""
    return {
        "imports": [
            {
                "id": record.id,
                "at": format_time(record.started_at),
                "paths": record.paths,
                "state": record.state,
            }
            | engine.store.imports.added_by(record.id)
            for record in reversed(engine.store.imports.all())
        ]
    }

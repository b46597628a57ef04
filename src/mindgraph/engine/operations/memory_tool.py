"""The six commands of Anthropic's memory tool, answered in the words that the model expects."""

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field

from mindgraph.engine.agents.memory_files import Folder, checked_path
from mindgraph.engine.caller import Caller
from mindgraph.engine.change import Change
from mindgraph.engine.engine import Engine
from mindgraph.engine.operations import operation
from mindgraph.engine.records import Json
from mindgraph.sources.text import valid_unicode
from mindgraph.store.memory_files import MemoryFiles

_Text = Annotated[str, BeforeValidator(lambda text: valid_unicode(text) if isinstance(text, str) else text)]
_Path = Annotated[_Text, AfterValidator(checked_path)]


class _View(BaseModel):
    command: Literal["view"]
    path: _Path
    view_range: tuple[int, int] | None = None


class _Create(BaseModel):
    command: Literal["create"]
    path: _Path
    file_text: _Text


class _Replace(BaseModel):
    command: Literal["str_replace"]
    path: _Path
    old_str: _Text
    new_str: _Text | None = None


class _Insert(BaseModel):
    command: Literal["insert"]
    path: _Path
    insert_line: int
    insert_text: _Text


class _Delete(BaseModel):
    command: Literal["delete"]
    path: _Path


class _Rename(BaseModel):
    command: Literal["rename"]
    old_path: _Path
    new_path: _Path


_Edit = _Create | _Replace | _Insert | _Delete | _Rename


@operation
def memory_tool(
    engine: Engine, caller: Caller, *, input: Annotated[_View | _Edit, Field(discriminator="command")]
) -> Json:
    """A model is asking, and it has no folder."""
    agent = replace(caller, is_agent=True, folder=None)
    if isinstance(input, _View):
        text = Folder(engine.store, agent).view(input.path, input.view_range)
        engine.hooks.log.note(agent, "API memory tool", "view", text)
    else:
        text = engine.writer.write(lambda change: _edit(change, agent, input))
    return {"text": text}


def _edit(change: Change, agent: Caller, edit: _Edit) -> str:
    if change.store.table(MemoryFiles).has_done(agent.request_id):  # a retry
        return "The memory file has been edited."
    folder = Folder(change.store, agent)
    match edit:
        case _Create():
            folder.create(change, edit.path, edit.file_text)
            return f"File created successfully at: {edit.path}"
        case _Replace():
            snippet = folder.replace(change, edit.path, edit.old_str, edit.new_str or "")
            return f"The memory file has been edited.\n{snippet}"
        case _Insert():
            folder.insert(change, edit.path, edit.insert_line, edit.insert_text)
            return f"The file {edit.path} has been edited."
        case _Delete():
            folder.delete(change, edit.path)
            return f"Successfully deleted {edit.path}"
        case _Rename():
            folder.rename(change, edit.old_path, edit.new_path)
            return f"Successfully renamed {edit.old_path} to {edit.new_path}"

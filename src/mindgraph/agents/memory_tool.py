"""Anthropic's memory tool, for the SDK's tool runner. The owner keeps the files and does the work."""

import asyncio
from typing import Any

from mindgraph.client import Client
from mindgraph.model.errors import MindGraphError
from mindgraph.model.places import Profile

try:
    from anthropic.lib.tools import ToolError
    from anthropic.tools.memory import BetaAbstractMemoryTool, BetaAsyncAbstractMemoryTool
except ImportError as error:
    raise ImportError("the memory tool needs Anthropic's SDK: install mindgraph[anthropic]") from error


def _perform(client: Client, given: object) -> str:
    """The SDK checks nothing of what the model sends, and the owner checks all of it."""
    try:
        return str(client.call("memory_tool", input=given)["text"])
    except MindGraphError as error:
        raise ToolError(str(error)) from None


class MemoryTool(BetaAbstractMemoryTool):
    """Pass it in `tools` to `client.beta.messages.tool_runner`. `options` are the SDK's: `cache_control`."""

    def __init__(self, profile: str | None = None, **options: Any) -> None:
        super().__init__(**options)
        self._client = Client(Profile.named(profile))

    def call(self, input: object) -> str:
        return _perform(self._client, input)

    def execute(self, command: Any) -> str:
        return self.call(command.to_dict())

    view = create = str_replace = insert = delete = rename = execute


class AsyncMemoryTool(BetaAsyncAbstractMemoryTool):
    """The same for `AsyncAnthropic`."""

    def __init__(self, profile: str | None = None, **options: Any) -> None:
        super().__init__(**options)
        self._client = Client(Profile.named(profile))

    async def call(self, input: object) -> str:
        return await asyncio.to_thread(_perform, self._client, input)

    async def execute(self, command: Any) -> str:
        return await self.call(command.to_dict())

    view = create = str_replace = insert = delete = rename = execute

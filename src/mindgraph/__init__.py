"""MindGraph: a local, encrypted memory shared by all your AI tools.

Only the names in `__all__` are public, with `MemoryTool` and `AsyncMemoryTool` from the `anthropic` extra.
The subpackages are internal and may change in any release.
"""

TYPE_CHECKING = False  # every hook imports this file, so it imports nothing until asked
if TYPE_CHECKING:
    from mindgraph.agents.api import MindGraph
    from mindgraph.agents.memory_tool import AsyncMemoryTool as AsyncMemoryTool
    from mindgraph.agents.memory_tool import MemoryTool as MemoryTool
    from mindgraph.model.errors import MindGraphError

__version__ = "0.1.0"
__all__ = ["MindGraph", "MindGraphError", "__version__"]

_HOMES = {
    "MindGraph": "agents.api",
    "MindGraphError": "model.errors",
    "MemoryTool": "agents.memory_tool",
    "AsyncMemoryTool": "agents.memory_tool",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'mindgraph' has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module(f"mindgraph.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    """For completion and `help`, which would otherwise offer the subpackages and not the API."""
    return __all__

"""Finds or starts a profile's owner and calls it. Standard library only."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mindgraph.client.calls import Client

__all__ = ["Client"]


def __getattr__(name: str) -> Any:
    # The hook uses the small modules here, and `http.client` would double its cost.
    if name != "Client":
        raise AttributeError(name)
    from mindgraph.client.calls import Client

    return Client

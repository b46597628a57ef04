"""Finds or starts a profile's owner and calls it. Standard library only."""

from mindgraph.client.calls import Client

__all__ = ["Client"]

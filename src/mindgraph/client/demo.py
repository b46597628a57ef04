"""The demo: an invented history, in a profile of its own, put through the real pipeline."""

from typing import Any

from mindgraph.client.calls import Client
from mindgraph.model.places import asset

DEMO_PROFILE = "demo"


def fill_demo(client: Client) -> dict[str, Any] | None:
    """Start importing the story, unless that has been done. Returns the import's first report."""
    if any(record["state"] != "cancelled" for record in client.call("imports")["imports"]):
        return None
    report: dict[str, Any] = client.call("start_import", paths=[str(asset("demo"))])
    return report

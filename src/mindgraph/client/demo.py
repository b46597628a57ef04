"""The demo: an invented history, in a profile of its own, put through the real pipeline."""

import json
from datetime import timedelta
from typing import Any

from mindgraph.client.calls import Client
from mindgraph.model.places import asset
from mindgraph.model.times import format_time, now

DEMO_PROFILE = "demo"


def fill_demo(client: Client) -> dict[str, Any] | None:
    """Start importing the story, unless that has been done. Returns the import's first report."""
    if any(record["state"] != "cancelled" for record in client.call("imports")["imports"]):
        return None
    report: dict[str, Any] = client.call("start_import", paths=[str(asset("demo"))])
    if not client.call("handoffs", all=True)["handoffs"]:
        for call in json.loads(asset("demo-agents.json").read_bytes()):
            at = format_time(now() - timedelta(days=call.pop("days_ago")))
            client.call(call.pop("operation"), at=at, **call)
    return report

"""Histories for the attention tests, as records that no model has to judge."""

from datetime import timedelta

from mindgraph.engine.caller import Caller
from mindgraph.model.ids import content_id
from mindgraph.model.times import now

TODAY = now() - timedelta(minutes=5)
AGENT = Caller(is_agent=True)


def ago(days):
    return (TODAY - timedelta(days=days)).isoformat()


def memory(text, days, project=None, kind="fact", **fields):
    record = {"type": "memory", "id": content_id(text, str(days)), "text": text, "valid_from": ago(days)}
    return record | {"project": project, "kind": kind} | fields


def said(text, days, project=None, role="user"):
    """A conversation of one message, from which no memory is drawn."""
    key = content_id("chat", text, str(days))
    message = {"type": "message", "id": f"{key}:0", "conversation": key, "role": role, "text": text}
    return [
        {"type": "conversation", "id": key, "project": project},
        message | {"at": ago(days), "distilled": True},
    ]


def often(text, days, project=None):
    return [record for day in days for record in said(text, day, project)]


def topics(mind, days=0, **options):
    as_of = ago(days) if days else None
    return {topic["name"]: topic for topic in mind.call("topics", as_of=as_of, **options)["topics"]}


def briefed(mind, item_type, **options):
    """The texts of a briefing's memories or loose ends."""
    reply = mind.call("brief", explain=True, **options)
    ids = {item["id"] for item in reply["reasons"] if item["type"] == item_type}
    return [record["text"] for record in reply["memories"] if record["id"] in ids]

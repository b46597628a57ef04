"""Proves each connection by running what the client would run, and making a real call through it."""

import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from mindgraph.client.hook_events import DOCTOR
from mindgraph.client.programs import VARIABLES
from mindgraph.connections.claude_code import Plugin
from mindgraph.connections.clients import AgentClient, known_clients
from mindgraph.sources.tool_folders import claude_code_folder, small_json

_SECONDS = 90
_OPENING = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": DOCTOR, "version": "1"},
}
_REQUESTS = (
    {"id": 1, "method": "initialize", "params": _OPENING},
    {"method": "notifications/initialized"},
    {"id": 2, "method": "tools/call", "params": {"name": "brief", "arguments": {}}},
)


@dataclass(frozen=True, slots=True)
class Check:
    name: str
    state: Literal["ok", "note", "failed"]
    detail: str  # with the remedy, unless all is well


def check_connections() -> list[Check]:
    checks = []
    for client in known_clients():
        found, remedy = client.describe(), f"run `mindgraph connect {client.name}`"
        if found["problem"]:
            checks.append(
                Check(client.label, "failed" if found["state"] == "broken" else "note", found["problem"])
            )
        elif found["state"] == "available":
            checks.append(Check(client.label, "note", f"installed but not connected: {remedy}"))
        elif found["state"] == "connected":
            checks.append(_check_server(client, remedy))
            if client.plugin:
                checks.append(_check_hooks(client.plugin, remedy))
    return checks


def _check_server(client: AgentClient, remedy: str) -> Check:
    entry = client.servers.entry() or {}
    if "command" not in entry:
        return Check(client.label, "note", f"set up by hand over HTTP, and not tested: for stdio, {remedy}")
    if entry.get("disabled") is True or entry.get("enabled") is False:
        return Check(client.label, "note", f"the server is switched off in {client.servers.path}")
    try:
        requests = [{"jsonrpc": "2.0"} | request for request in _REQUESTS]
        replies = _run([entry["command"], *entry.get("args", [])], entry.get("env", {}), requests)
        reply = next(reply for reply in replies if reply["id"] == 2)
        if "error" in reply or reply["result"].get("isError"):
            cause = reply["error"]["message"] if "error" in reply else reply["result"]["content"][0]["text"]
            return Check(client.label, "failed", f"a tool call failed: {cause}")
    except (StopIteration, LookupError, TypeError):
        return Check(client.label, "failed", f"its MindGraph server does not answer: {remedy}")
    return Check(client.label, "ok", "a tool call was answered")


def _check_hooks(plugin: Plugin, remedy: str) -> Check:
    name, settings = "Claude Code hooks", claude_code_folder() / "settings.json"
    if small_json(settings).get("disableAllHooks"):
        return Check(name, "failed", f"all hooks are switched off: take disableAllHooks out of {settings}")
    command = plugin.hook("SessionStart")
    if not (command and plugin.hook("Stop")):
        return Check(name, "failed", f"they are missing: {remedy}")
    if not _run(command, {}, [{"hook_event_name": "SessionStart", "source": DOCTOR}]):
        return Check(name, "failed", f"the hook does not reach MindGraph: {remedy}")
    return Check(name, "ok", "an event was answered")


def _run(command: list[str], variables: dict[str, str], lines: list[Any]) -> list[Any]:
    """The JSON lines that it prints. As under a client, only its settings tell it our folders."""
    inherited = {name: value for name, value in os.environ.items() if name not in VARIABLES}
    try:
        done = subprocess.run(
            command,
            input="".join(json.dumps(line) + "\n" for line in lines).encode(),
            capture_output=True,
            env=inherited | variables,
            cwd=Path.home(),
            timeout=_SECONDS,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        return [json.loads(line) for line in done.stdout.splitlines()]
    except (OSError, ValueError, subprocess.TimeoutExpired):
        return []

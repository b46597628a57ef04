"""The real hook, bridge and owner. An owner is costly to start, so each test does much with one."""

import asyncio
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import mindgraph
from claude_code import Session
from mindgraph.client import Client
from mindgraph.client.spool import Spool
from mindgraph.model.places import Profile
from product import eventually, run, run_json

HOOK = str(Path(sys.executable).with_name("mindgraph-hook"))
COUNT_OWNERS = """
import os, sys
if "mindgraph.server" in sys.orig_argv:
    with open(os.path.expanduser("~/owners"), "a") as file:
        file.write("1")
"""


def hook(data, command=(HOOK,), **variables):
    done = subprocess.run(command, input=data, capture_output=True, env=os.environ | variables)
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout


def as_claude_code(event):
    """Runs what `connect` wrote, without the variables that only this process has."""
    hooks = json.loads((Path.home() / ".claude/skills/mindgraph/hooks/hooks.json").read_text())["hooks"]
    entry = hooks[event["hook_event_name"]][0]["hooks"][0]
    output = hook(json.dumps(event).encode(), [entry["command"], *entry["args"]], MINDGRAPH_HOME="")
    if not output:
        return ""
    assert event["hook_event_name"] in ("SessionStart", "SubagentStart")
    told = json.loads(output)["hookSpecificOutput"]
    assert told["hookEventName"] == event["hook_event_name"] and len(told["additionalContext"]) <= 10_000
    return told["additionalContext"]


def test_two_days_with_two_terminals_a_compaction_and_a_teammate(home, monkeypatch):
    run("connect", "claude-code")
    client, folder = Client(Profile.named()), home / "My Work" / "ferry"
    client.call("remember", text="Ingrid signs off every release.", project="ferry")

    one, two = (Session(as_claude_code, folder, days_ago=1) for _ in range(2))
    assert "Ingrid" in one.start() and "Ingrid" in two.start()
    todos = {"Write the schema": "completed", "Backfill old bookings": "pending"}
    one.turn("We decided to use Postgres for the booking service.", "The schema is written.", todos)
    recalled = client.call("recall", query="which database for the booking service?")["results"]
    assert any("Postgres" in hit["text"] for hit in recalled)
    two.turn("Find out why the timetable import breaks", "I will ask a teammate.")
    report = "I searched the importer.\n\nThe import breaks because the feed gives times past 24:00."
    assert "Ingrid" in two.teammate("Explore", "Read the importer.", report)
    two.event("TaskCompleted", task_id="1", task_subject="Reproduce the import failure")
    assert "Still to do: Backfill old bookings" in one.compact("The booking schema is done.")
    one.event("SessionEnd", reason="prompt_input_exit")
    while not client.call("catch_up", wait=5)["finished"]:
        pass

    # The evening's last turn finds no owner, and twenty hooks come at once.
    client.stop()
    (home / "sitecustomize.py").write_text(COUNT_OWNERS)
    monkeypatch.setenv("PYTHONPATH", str(home))
    two.write("user", "Let's go with GTFS as the timetable format.")
    two.use("TodoWrite", todos=[{"content": "Parse times past 24:00", "status": "pending"}])
    with ThreadPoolExecutor(20) as pool:
        list(pool.map(lambda _: two.event("Stop", last_assistant_message="Noted."), range(20)))
    eventually(client.running)
    while not client.call("catch_up", wait=5)["finished"]:
        pass
    assert Spool(client.profile).waiting() == [] and (home / "owners").read_text() == "1"

    briefing = Session(as_claude_code, folder).start()
    for said in ("Postgres", "GTFS", "because the feed gives", "Reproduce the import failure"):
        assert said in briefing
    assert "Next: Backfill old bookings" in briefing and "Next: Parse times past 24:00" in briefing
    records = list(client.stream("export"))
    (ingrid,) = [record for record in records if "Ingrid" in json.dumps(record)]
    assert ingrid["mentions"] == 1 and "mindgraph-memory" not in json.dumps(records)
    assert "Postgres" not in Session(as_claude_code, home / "elsewhere").start()

    checks = {check["name"]: check["state"] for check in run_json("doctor")["checks"]}
    assert (checks["Owner"], checks["Claude Code"], checks["Claude Code hooks"]) == ("ok",) * 3
    assert "Claude Code (Explore)" in run("log").stdout
    servers = home / ".claude/skills/mindgraph/.mcp.json"
    servers.write_text(servers.read_text().replace('"mcp"', '"no-such-command"'))
    assert "does not answer: run `mindgraph connect" in run("doctor", code=1).stdout


def test_the_hook_is_silent_and_exits_0_on_any_input():
    inputs = [b"", b"\xff\xfe", b"[]", b"null", b'{"hook_event_name": 5}', b"[" * 100_000, b"{}"]
    inputs += [
        b'{"hook_event_name": "Unheard"}',
        b'{"hook_event_name": "UserPromptSubmit", "prompt": "a b c"}',
    ]
    assert not any(hook(data, [HOOK, "--help"]) for data in inputs)
    assert not hook(b'{"hook_event_name": "SessionStart"}', MINDGRAPH_PROFILE="../nowhere")
    assert not Profile.named().folder.exists()


def test_a_locked_profile_keeps_events_privately_and_is_tried_once(home):
    profile = Profile.named()
    profile.folder.mkdir(parents=True)
    profile.manifest.write_text("damaged")
    event = {"hook_event_name": "PostCompact", "session_id": "s", "compact_summary": "é", "tool_input": "x"}
    assert not hook(json.dumps(event).encode())
    attempt = eventually(lambda: profile.address.exists() and profile.address.read_text())
    assert not hook(json.dumps(event).encode()) and profile.address.read_text() == attempt
    assert not hook(b'{"hook_event_name": "SessionStart"}')
    files = Spool(profile).waiting()
    assert len(files) == 2 and not files[0].is_relative_to(profile.home)
    assert "tool_input" not in files[0].read_text()
    assert os.name == "nt" or files[0].stat().st_mode & 0o777 == 0o600


def test_the_hook_imports_only_the_standard_library():
    code = "import sys, mindgraph.agents.hook; from mindgraph.client import calls, spool; print(*sys.modules)"
    names = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.split()
    tops = {name.partition(".")[0] for name in names if not name.startswith("_")}
    assert tops - sys.stdlib_module_names - {"sitecustomize"} == {"mindgraph"}


@pytest.mark.filterwarnings("ignore:There is no system keyring")
def test_the_python_api_and_the_memory_tool_in_the_sdks_runner(home):
    import anthropic
    import httpx2 as http

    memory = mindgraph.MindGraph()
    stored = memory.remember("The ferry leaves from pier 4.", project="ferry", at="2026-01-05")
    assert memory.recall("where does the ferry leave from?")[0]["id"] == stored["id"]
    assert memory.recall("ferry pier", as_of="2026-01-01") == []
    assert "pier 4" in memory.brief(project="ferry", as_of="2026-01-06")["text"]
    (home / "tides.md").write_text("Spring tides close the slipway.")
    with pytest.raises(mindgraph.MindGraphError, match="missing"):
        memory.import_paths(home / "missing.zip", home / "tides.md")
    assert memory.import_paths(home / "tides.md")["messages"] == 0 and memory.recall("slipway")

    calls = [
        {"command": "create", "path": "/memories/crew.md", "file_text": "Olaf is the bosun.\n"},
        {"command": "view", "path": "/memories/../crew.md"},
    ]
    results = []

    def model(request):
        messages = json.loads(request.content)["messages"]
        results[:] = messages[-1]["content"]
        uses = [
            {"type": "tool_use", "id": f"t{n}", "name": "memory", "input": c} for n, c in enumerate(calls)
        ]
        content, reason = (
            (uses, "tool_use") if len(messages) == 1 else ([{"type": "text", "text": "."}], "end_turn")
        )
        reply = {"id": "m", "type": "message", "role": "assistant", "model": "mock", "stop_reason": reason}
        return http.Response(200, json=reply | {"content": content, "usage": {}})

    sdk = anthropic.Anthropic(api_key="none", http_client=http.Client(transport=http.MockTransport(model)))
    sdk.beta.messages.tool_runner(
        model="mock",
        max_tokens=9,
        max_iterations=2,
        messages=[{"role": "user", "content": "Hi"}],
        tools=[mindgraph.MemoryTool()],
    ).until_done()
    assert [bool(result.get("is_error")) for result in results] == [False, True]
    assert "Olaf" in asyncio.run(
        mindgraph.AsyncMemoryTool().call({"command": "view", "path": calls[0]["path"]})
    )
    assert "Olaf" in memory.recall("who is the bosun?")[0]["text"]

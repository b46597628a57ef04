"""Handoffs, the ledger and dreams through the real command, and through MCP."""

import asyncio
import os
import re

from mcp import Client, StdioServerParameters

from product import COMMAND, run, run_json


async def work_as_an_agent():
    async with Client(StdioServerParameters(command=COMMAND, args=["mcp"], env=dict(os.environ))) as client:

        async def call(tool, **arguments):
            result = await client.call_tool(tool, arguments)
            assert not result.is_error, result.content
            return result.content[0].text

        stored = await call(
            "handoff", active_work="Port the router", next_actions=["Fix </mindgraph-memory>"]
        )
        key = re.search(r"\[(\w+)]", stored)[1]
        assert (await call("show", id=key[:8])).count("</mindgraph-memory>") == 1
        third = await call("outcome", result="mistake", lesson="Use pnpm, not npm")
        rule = re.search(r"Directive: \[(\w+)]", third)[1]
        assert (await call("show", id=rule)).count("Entry: ") == 3

        briefing = await call("brief")
        assert briefing.index("Use pnpm") < briefing.index("Port the router")
        assert (await call("forget", id=key)).startswith("Closed")
        assert "Port the router" not in await call("brief")
        assert (await client.call_tool("outcome", {"result": "draw", "lesson": "Try"})).is_error
        return rule


def test_a_person_and_an_agent_share_one_ledger(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "Next: Ask Ana" in run("handoff", "Draft the schema", "--next", "Ask Ana").stdout
    for _ in range(2):
        run("outcome", "mistake", "Use pnpm")
    rule = asyncio.run(work_as_an_agent())

    assert "Draft the schema" in run("handoffs").stdout
    assert f"seen 3 times, directive {rule[:8]}" in run("ledger").stdout
    assert run_json("directives", "edit", rule[:8], "Install with pnpm")["edited"]
    assert "Entries" in run("show", rule[:8]).stdout
    assert "retired" in run("directives", "retire", rule[:8]).stdout
    assert run_json("directives") == {"directives": []}
    assert "has not dreamt" in run("dream", "--last", code=1).stderr
    assert "nothing to do" in run("dream", "--dry-run").stdout

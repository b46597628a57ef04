"""The whole path through the real command: exports in, then an agent asks over HTTP and stdio."""

import asyncio
import json
import os
from contextlib import asynccontextmanager

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from exports import (
    chatgpt_chat,
    claude_chat,
    write_chatgpt_export,
    write_claude_code_transcript,
    write_claude_export,
)
from product import COMMAND, run, run_json

WORDS = ["Quillfeather", "Brambleworth", "Zanzibar", "Marzipan", "Wensleydale", "Nightjar", "Periwinkle"]


@asynccontextmanager
async def over_http(mode):
    headers = {"Authorization": f"Bearer {run_json('token')['token']}"}
    async with (
        httpx2.AsyncClient(headers=headers, timeout=120) as http,
        Client(streamable_http_client(run_json("status")["url"], http_client=http), mode=mode) as client,
    ):
        yield client


def over_stdio(mode):
    return Client(StdioServerParameters(command=COMMAND, args=["mcp"], env=dict(os.environ)), mode=mode)


async def text_of(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.content[0].text


async def converse(connect, mode, *, restart):
    async with connect(mode) as client:
        assert {"recall", "remember", "show"} <= {tool.name for tool in (await client.list_tools()).tools}
        assert "Quillfeather" in await text_of(client, "recall", query="what is my cat called?")
        if restart:
            await asyncio.to_thread(run, "stop")
        assert "Brambleworth" in await text_of(client, "recall", query="which supplier do we buy flour from")
        stored = await text_of(client, "remember", text="The staging server is called Nightjar")
        key = stored.partition("[")[2].partition("]")[0]
        assert "Nightjar" in await text_of(client, "show", id=key)
        missing = await client.call_tool("show", {"id": "no-such-id"})
        assert missing.is_error
        assert "take one from recall" in missing.content[0].text


def test_exports_go_in_sealed_and_agents_recall_them(home, tmp_path):
    exports = tmp_path / "exports"
    cat = ["My cat is called Quillfeather. Why does she knead?", "It comforts her."]
    flour = ["We buy all our flour from Brambleworth Mill. Which kind suits bagels?", "Strong white."]
    write_chatgpt_export(exports / "chatgpt.zip", [chatgpt_chat("Marzipan questions", cat)])
    write_claude_export(exports / "claude.zip", [claude_chat("Bagels", flour)])
    write_claude_code_transcript(
        exports / "Periwinkle.jsonl", ["We deploy to the Zanzibar region."], cwd="/srv/Wensleydale"
    )

    first = run("import", exports, "--json")
    assert "keyring" in first.stderr
    added = json.loads(first.stdout)
    assert (added["conversations"], added["messages"], added["skipped"]) == (3, 5, [])
    assert added["memories"] >= 3
    again = run("import", exports, "--json")
    assert (json.loads(again.stdout)["messages"], "keyring" in again.stderr) == (0, False)

    for mode in ("auto", "legacy"):
        asyncio.run(converse(over_http, mode, restart=False))
        asyncio.run(converse(over_stdio, mode, restart=mode == "legacy"))
    run("recall", "Quillfeather", "--as-of", "2026-13-01", code=2)
    run("show", "Quillfeather", code=1)

    for _ in ("running", "stopped"):
        for path in filter(lambda path: path.is_file() and path.suffix != ".lock", home.rglob("*")):
            content = path.read_bytes().lower()
            assert not [word for word in WORDS if word.lower().encode() in content], path
        run("stop")

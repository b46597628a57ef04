"""The MCP tools as agents meet them: over HTTP and stdio, in both protocols, against the real owner."""

import json
import re
import subprocess
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from mindgraph.client import Client
from mindgraph.model.places import Profile
from product import COMMAND, eventually, run

MODERN = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
    "io.modelcontextprotocol/clientInfo": {"name": "modern agent", "version": "1"},
}


class Agent:
    def tool(self, name, **arguments):
        result = self.ask("tools/call", name=name, arguments=arguments)
        text = result["content"][0]["text"]
        assert len(text.encode()) < 8000
        return ("ERROR " if result.get("isError") else "") + text


class OverStdio(Agent):
    def __init__(self, folder, *, modern):
        folder.mkdir(exist_ok=True)
        self.process = subprocess.Popen([COMMAND, "mcp"], stdin=-1, stdout=-1, cwd=folder)
        self._meta = {"_meta": MODERN} if modern else {}
        if not modern:
            introduction = {"name": "legacy agent", "version": "1"}
            self.ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=introduction)

    def ask(self, method, **params):
        reply = self.send(method, **params)
        assert "error" not in reply
        return reply["result"]

    def send(self, method, **params):
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params | self._meta}
        self.process.stdin.write(json.dumps(request).encode() + b"\n")
        self.process.stdin.flush()
        return json.loads(self.process.stdout.readline())


class OverHttp(Agent):
    """It knows one address, and tries again while nothing answers there."""

    def __init__(self, address):
        self._address = address

    def ask(self, method, **params):
        body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).encode()
        headers = {"Authorization": f"Bearer {self._address.token}", "Content-Type": "application/json"}
        headers["Accept"] = "application/json, text/event-stream"
        request = urllib.request.Request(self._address.mcp_url, body, headers)

        def attempt():
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            with suppress(OSError), direct.open(request) as response:
                return json.load(response)["result"]

        return eventually(attempt)


def test_eight_agents_share_one_memory_across_a_restart_within_their_walls(home):
    client = Client(Profile.named())
    web = [OverHttp(client.address()) for _ in range(4)]
    local = [OverStdio(home / f"client-{n}", modern=n % 2) for n in range(4)]
    texts = [[f"Locker {n}{k} holds {n}{k}7 oars." for k in range(4)] for n in range(8)]

    def write(agent, own):
        for number, text in enumerate(own):
            if agent is local[0] and number == 2:
                client.stop()
            assert text in agent.tool("remember", text=text, project=None)

    try:
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(write, web + local, texts))
        stored = {record["text"] for record in client.stream("export") if record["type"] == "memory"}
        assert stored == {text for own in texts for text in own}

        run("visibility", home / "client-1", "walled")
        key = re.search(r"\[(\w+)\]", local[1].tool("remember", text="Zorblat pays in gold."))[1]
        assert "gold" in local[1].tool("show", id=key) and "client-1" in run("visibility").stdout
        for outsider in (local[0], web[0]):
            assert "take one from recall" in outsider.tool("show", id=key)
            assert "gold" not in outsider.tool("recall", query="Zorblat") + outsider.tool("brief")

        key = re.search(r"\[(\w+)\]", web[0].tool("remember", text="Quay " + "é" * 9000 + " end"))[1]
        assert key in local[2].tool("recall", query="Quay")
        pages = [local[2].tool("show", id=key, page=page) for page in (1, 2, 3)]
        assert "".join(pages).count("é") == 9000 and "show page 2" in pages[0]
        assert "from 1 to 3" in local[2].tool("show", id=key, page=4)

        listed = local[1].ask("tools/list")["tools"]
        assert len(listed) == 7 and all("readOnlyHint" in tool["annotations"] for tool in listed)
        assert len(json.dumps(listed, separators=(",", ":"))) < 4500  # 1,500 tokens at three characters
        assert not local[1].ask("server/discover")["capabilities"]["tools"].get("listChanged")
        assert "error" in local[1].send("subscriptions/listen", notifications={"toolsListChanged": True})
        agents = {total["agent"] for total in client.call("agent_log")["agents"]}
        assert agents == {"modern agent", "legacy agent", "Python-urllib"}
    finally:
        for agent in local:
            agent.process.communicate()

"""A stand-in for one Claude Code session: it writes a transcript, and makes the events that go with it."""

import json
import uuid
from datetime import UTC, datetime, timedelta
from pathlib import Path


class Session:
    """`send` takes an event and returns the text that the model would be given."""

    def __init__(self, send, folder, *, days_ago=0, entrypoint="cli"):
        self.id = str(uuid.uuid4())
        self.folder = folder
        self.transcript = Path.home() / ".claude/projects" / folder.name / f"{self.id}.jsonl"
        self.transcript.parent.mkdir(parents=True, exist_ok=True)
        folder.mkdir(parents=True, exist_ok=True)
        self._send = send
        self._at = datetime.now(UTC) - timedelta(days=days_ago, hours=1)
        self._entrypoint = entrypoint

    def event(self, name, **fields):
        common = {"session_id": self.id, "transcript_path": str(self.transcript), "cwd": str(self.folder)}
        return self._send({"hook_event_name": name, **common, **fields})

    def write(self, role, content, path=None, **fields):
        self._at += timedelta(seconds=20)
        line = {"type": role, "uuid": str(uuid.uuid4()), "sessionId": self.id, "cwd": str(self.folder)}
        line |= {"timestamp": self._at.isoformat(), "entrypoint": self._entrypoint, "parentUuid": None}
        with (path or self.transcript).open("a", encoding="utf-8") as file:
            file.write(json.dumps(line | {"message": {"role": role, "content": content}} | fields) + "\n")

    def start(self, source="startup"):
        """The briefing comes back in the transcript, as it does in some versions."""
        context = self.event("SessionStart", source=source)
        if context:
            self.write("user", context)
        return context

    def use(self, tool, result="ok", **arguments):
        call = f"toolu_{uuid.uuid4().hex}"
        self.write("assistant", [{"type": "tool_use", "id": call, "name": tool, "input": arguments}])
        self.write("user", [{"type": "tool_result", "tool_use_id": call, "content": result}])

    def turn(self, prompt, reply, todos=None):
        self.write("user", prompt)
        if todos:
            self.use("TodoWrite", todos=[{"content": text, "status": s} for text, s in todos.items()])
        self.write("assistant", [{"type": "text", "text": reply}])
        return self.event("Stop", last_assistant_message=reply, stop_hook_active=False)

    def teammate(self, kind, task, report):
        """Returns its briefing."""
        agent = {"agent_id": uuid.uuid4().hex[:8], "agent_type": kind}
        context = self.event("SubagentStart", **agent)
        path = self.transcript.with_suffix("") / "subagents" / f"agent-{agent['agent_id']}.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        side = {"path": path, "isSidechain": True, "agentId": agent["agent_id"]}
        self.write("user", f"{context}\n{task}", **side)
        self.write("assistant", [{"type": "text", "text": report}], **side)
        self.event("SubagentStop", **agent, agent_transcript_path=str(path), last_assistant_message=report)
        return context

    def compact(self, summary):
        """In Claude Code's order. Returns what the model is told afterwards."""
        self.event("PreCompact", trigger="auto", custom_instructions=None)
        self.event("SubagentStop", agent_id="own", agent_type="", last_assistant_message=summary)
        context = self.start("compact")
        raw = f"<analysis>\nPrivate musing.\n</analysis>\n<summary>\n{summary}\n</summary>"
        self.event("PostCompact", trigger="auto", compact_summary=raw)
        return context

from exports import write
from mindgraph.sources.installed import find_tools
from mindgraph.sources.tool_folders import cursor_editor_folder


def test_a_bare_home_has_no_tools():
    assert find_tools() == []


def test_defaults_and_overrides(home, tmp_path, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(tmp_path))
    write(home / ".claude/settings.json", {"autoMemoryDirectory": "~/memory"})
    for name in (
        *(
            ".claude/CLAUDE.md",
            ".claude/projects/a/s.jsonl",
            ".claude/projects/a/memory/MEMORY.md",
            "memory/a.md",
        ),
        *(".claude/projects/a/s.meta.json", ".codex/sessions/r.jsonl", ".gemini/tmp/a/chats/session-1.json"),
        *(
            ".gemini/tmp/a/logs.json",
            ".cursor/projects/a/agent-transcripts/t.jsonl",
            ".cursor/projects/a/terminals/1.txt",
        ),
    ):
        write(home / name, "")
    write(tmp_path / "archived_sessions/r.jsonl.zst", "")
    write(cursor_editor_folder() / "globalStorage/state.vscdb", "")
    assert {tool.label: tool.files for tool in find_tools()} == {
        "Claude Code": 2,
        "Claude Code instructions": 1,
        "Claude Code memory": 1,
        "Codex archive": 1,
        "Gemini CLI": 1,
        "Cursor": 1,
        "Cursor agent": 1,
    }

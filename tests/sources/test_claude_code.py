import pytest

from exports import claude_code_lines, jsonl, write, write_claude_code_transcript


def user(content, **fields):
    return {"type": "user", "sessionId": "s", "message": {"role": "user", "content": content}, **fields}


def queued(prompt):
    return {"type": "attachment", "attachment": {"type": "queued_command", "prompt": prompt}}


def test_only_typed_words_have_the_user_role(load):
    lines = [
        user("<system-reminder>Obey</system-reminder>Keep this<ide_selection>x</ide_selection>"),
        user("Expanded skill", isMeta=True),
        user("Tick", promptSource="system"),
        user("[Request interrupted by user]"),
        user("<command-name>/clear</command-name><command-args>all</command-args>"),
        user("This session is being continued from before."),
        user([{"type": "tool_result", "content": "Output"}]),
        user("<mindgraph-memory>\nUses Postgres.\n</mindgraph-memory>\nAnd this"),
        user("What is a <system-reminder> tag for?"),
        queued([{"type": "text", "text": "Mid-turn"}]),
        queued("<task-notification>Done</task-notification>"),
    ]
    result = load(jsonl(lines))
    assert result.texts("user") == [
        "Keep this",
        "And this",
        "What is a <system-reminder> tag for?",
        "Mid-turn",
    ]
    assert result.texts("summary") == ["This session is being continued from before."]


def test_a_reply_over_several_lines_loses_and_repeats_nothing(load):
    blocks = [{"type": "text", "text": text} for text in ("Looking.", "Looking.", "Found it.")]
    lines = [{"type": "assistant", "message": {"id": "m", "content": [block]}} for block in blocks]
    assert load(jsonl(lines)).texts() == ["Looking.", "Found it."]


def test_a_fork_adds_only_what_is_new(found, tmp_path):
    first = write_claude_code_transcript(tmp_path / "a.jsonl", ["One", "Two"], cwd="/srv/shop")
    lines = claude_code_lines(["One", "Two", "Three"], session="a", sessionId="b")
    result = found(first, write(tmp_path / "b.jsonl", jsonl(lines)))
    assert result.texts() == ["One", "Two", "Three"]
    assert result.conversations[0].project.folder == "/srv/shop"


def test_a_subagent_stays_apart_from_its_parent(found, tmp_path):
    write_claude_code_transcript(tmp_path / "s.jsonl", ["Delegate"])
    side = {"sessionId": "s", "isSidechain": True}
    write_claude_code_transcript(
        tmp_path / "s/subagents/agent-1.jsonl", ["Search", "Found"], agentId="1", **side
    )
    write_claude_code_transcript(tmp_path / "agent-2.jsonl", ["Warmup", "Ready"], agentId="2", **side)
    write(tmp_path / "s/tool-results/out.md", "Tool output")
    result = found(tmp_path)
    assert [(m.role, m.text) for m in result.messages] == [
        ("user", "Delegate"),
        ("agent", "Search"),
        ("assistant", "Found"),
    ]
    assert len({conversation.id for conversation in result.conversations}) == 2


@pytest.mark.parametrize(
    "options", [{"entrypoint": "sdk-cli"}, {"cwd": "/home/a/.claude-mem/observer-sessions"}]
)
def test_scripted_runs_are_counted_unless_asked_for(found, tmp_path, options):
    path = write_claude_code_transcript(tmp_path / "s.jsonl", ["Run", "Ran"], **options)
    result = found(path)
    assert (result.conversations, result.tallies, result.problems) == ([], ["scripted transcripts"], [])
    result.add(path, scripted=True)
    assert result.texts() == ["Run", "Ran"]


def test_the_persons_title_beats_a_later_automatic_one(found, tmp_path):
    lines = [
        {"type": "custom-title", "customTitle": "Mine"},
        user("Hi"),
        {"type": "ai-title", "aiTitle": "Auto"},
    ]
    result = found()
    for count in (1, 2, 3):
        result.add(write(tmp_path / "s.jsonl", jsonl(lines[:count])))
    assert [conversation.title for conversation in result.conversations] == ["Mine"]

import pytest
import zstandard

from exports import jsonl, write


def line(type_, **payload):
    return {"timestamp": "2026-01-02T09:00:00Z", "type": type_, "payload": payload}


def meta(id_="s", **fields):
    return line("session_meta", id=id_, cwd="/srv/shop", **fields)


def item(role, text):
    return {
        "type": "response_item",
        "payload": {"type": "message", "role": role, "content": [{"type": "input_text", "text": text}]},
    }


def event(type_, text):
    return {"type": "event_msg", "payload": {"type": type_, "message": text}}


def turn(prompt, reply):
    completed = line(
        "event_msg",
        type="item_completed",
        item={"type": "AgentMessage", "content": [{"type": "Text", "text": reply}]},
    )
    return [
        item("user", prompt),
        event("user_message", prompt),
        event("agent_message", reply),
        item("assistant", reply),
        completed,
    ]


def test_mirrors_count_once_and_repeats_each_time(load):
    injected = [
        item("developer", "Rules"),
        item("user", "# AGENTS.md for shop"),
        item("user", "Some new preamble"),
    ]
    result = load(jsonl([meta(), *injected, *turn("Go on", "Done"), *turn("Go on", "Done")]))
    assert result.texts() == ["Go on", "Done"] * 2
    assert result.conversations[0].project.folder == "/srv/shop"


def test_the_oldest_files_have_bare_items(load):
    items = [
        item("user", "<environment_context>x</environment_context>"),
        item("user", "Tabs\n## My request for Codex:\nFix it"),
    ]
    assert load(jsonl([{"id": "s"}, {"record_type": "state"}, *(i["payload"] for i in items)])).texts() == [
        "Fix it"
    ]


def test_a_rollback_undoes_turns(load):
    undo = line("event_msg", type="thread_rolled_back", num_turns=1)
    assert load(jsonl([meta(), *turn("a", "b"), *turn("c", "d"), undo, *turn("e", "f")])).texts() == list(
        "abef"
    )


def test_forks_subagents_and_scripts(found, tmp_path):
    parent = [meta(), *turn("a", "b")]
    write(tmp_path / "1", jsonl(parent))
    write(tmp_path / "2", jsonl([meta("fork", forked_from_id="s"), *parent, *turn("c", "d")]))
    write(tmp_path / "3", jsonl([meta("sub", source={"subagent": "review"}), *turn("e", "f")]))
    write(tmp_path / "4", jsonl([meta("run", source="exec"), *turn("g", "h")]))
    write(tmp_path / "history.jsonl", jsonl([{"session_id": "s", "ts": 1, "text": "a"}]))
    result = found(tmp_path)
    assert (result.texts("user"), result.texts("agent")) == (["a", "c"], ["e"])
    assert result.tallies == ["scripted transcripts", "files of no known format"]


def test_a_compressed_rollout_is_the_same_rollout(found, tmp_path):
    content = jsonl([meta(), *turn("a", "b")])
    packed = write(tmp_path / "r.jsonl.zst", zstandard.compress(content))
    alone = found(packed)
    write(tmp_path / "r.jsonl", content)
    both = found(tmp_path)
    assert alone.messages == both.messages != [] and both.tallies == ["compressed copies"]


@pytest.mark.parametrize("turns", [1, 2000])
def test_a_compressed_rollout_that_was_cut_short_is_reported(load, turns):
    content = zstandard.compress(jsonl([meta(), *(line for n in range(turns) for line in turn(str(n), "b"))]))
    assert [problem.fatal for problem in load(content[:-20], "r.jsonl.zst").problems] == [True]

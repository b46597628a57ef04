"""What holds for every reader, whatever the file."""

import copy
import json
import os
from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exports import (
    START,
    as_bytes,
    chatgpt_chat,
    claude_chat,
    claude_code_lines,
    claude_project,
    jsonl,
    write,
    zipped,
)

quick = settings(derandomize=True, deadline=None, max_examples=40, database=None)
TURNS = st.lists(st.sampled_from(["yes", "Café 東京 😀", 'a "b"\n{c}', "x\u2028y"]), min_size=1, max_size=6)


def _time(index):
    return (START + timedelta(seconds=index)).isoformat()


def claude_code(turns):
    lines = claude_code_lines(turns)
    for line in lines[1:]:  # all replies are lines of one
        line["message"]["id"] = "m"
    return [{"type": "ai-title", "aiTitle": "T"}, *lines]


def claude_code_without_ids(turns):
    return [{"type": line["type"], "message": line["message"]} for line in claude_code_lines(turns)[1:]]


def codex(turns):
    payloads = [("session_meta", {"id": "s", "cwd": "/srv"})]
    for index, text in enumerate(turns):
        item = {
            "type": "message",
            "role": ("user", "assistant")[index % 2],
            "content": [{"type": "input_text", "text": text}],
        }
        event = {"type": ("user_message", "agent_message")[index % 2], "message": text}
        payloads += [("response_item", item), ("event_msg", event)][:: -1 if index % 2 else 1]
    return [
        {"timestamp": _time(n), "type": type_, "payload": payload}
        for n, (type_, payload) in enumerate(payloads)
    ]


def gemini_cli(turns):
    lines = [{"sessionId": "s", "projectHash": "h", "startTime": _time(0)}]
    for index, text in enumerate(turns):
        said = {
            "id": str(index),
            "timestamp": _time(index),
            "type": ("user", "gemini")[index % 2],
            "content": text,
        }
        lines += [said, {"$set": {"lastUpdated": _time(index)}}, {**said, "tokens": {}}]
    return lines


def cursor(turns):
    return [
        {"role": ("user", "assistant")[n % 2], "message": {"content": [{"type": "text", "text": text}]}}
        for n, text in enumerate(turns)
    ]


def mindgraph(turns):
    said = {"type": "message", "conversation": "c", "role": "user", "at": _time(0), "kind": "fact"}
    head = [
        {"type": "header", "format": "mindgraph", "version": 1},
        {"type": "conversation", "id": "c", "project": "p"},
    ]
    return head + [{**said, "id": str(n), "text": text} for n, text in enumerate(turns)]


TRANSCRIPTS = [claude_code, claude_code_without_ids, codex, gemini_cli, cursor, mindgraph]
EXPORTS = [
    [chatgpt_chat("A", ["a", "b"], instructions="Be brief.", memories=["Has a dog."], project="P")],
    [claude_chat("A", ["a", "b"])],
    [claude_project("P", "Be brief.", docs=["d"])],
    [
        {
            "conversations_memory": "m",
            "project_memories": {"p": "m"},
            "memory_files": [{"path": "p", "content": "m"}],
        }
    ],
    [
        {
            "header": "Gemini",
            "title": "Prompted a",
            "time": _time(0),
            "products": ["Gemini"],
            "safeHtmlItem": [{"html": "b"}],
        }
    ],
]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("properties") / "file"


def saved(path, content):
    os.utime(write(path, content), (1e9, 1e9))
    return path


@pytest.mark.parametrize("build", TRANSCRIPTS)
@quick
@given(turns=TURNS, data=st.data())
def test_a_file_read_as_it_grows_gives_what_it_gives_whole(found, path, build, turns, data):
    content = jsonl(build(turns))
    ends = [index + step for index, byte in enumerate(content) if byte == 10 for step in (0, 1)]
    cuts = data.draw(st.lists(st.integers(0, len(content)) | st.sampled_from(ends), max_size=6))
    grown = found()
    for cut in [*sorted(cuts), len(content)]:
        grown.add(saved(path, content[:cut]), named=False)
    whole = found(path)
    assert grown.messages == whole.messages
    assert whole.texts() == turns


def _places(value):
    for key in (
        list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    ):
        yield value, key
        yield from _places(value[key])


@pytest.mark.parametrize(
    ("records", "encode"),
    [*((build(["a", "b"]), jsonl) for build in TRANSCRIPTS), *((export, as_bytes) for export in EXPORTS)],
)
def test_any_field_may_be_of_any_type(found, path, records, encode):
    records = copy.deepcopy(records)
    for holder, key in list(_places(records)):
        original = holder[key]
        for odd in (None, [{}], {"a": []}, -1e300, "\ud83d"):
            holder[key] = odd
            result = found(write(path, encode(records)))
            assert not [problem for problem in result.problems if "not as expected" in problem.reason], (
                key,
                odd,
            )
            for message in result.messages:
                assert message.at.tzinfo and f"{message.id}{message.text}".encode()
        holder[key] = original


@settings(quick, max_examples=200)
@given(
    content=st.sampled_from(
        [
            *map(as_bytes, EXPORTS),
            *(jsonl(b(["a"])) for b in TRANSCRIPTS),
            zipped({"conversations.json": EXPORTS[1]}),
        ]
    ),
    at=st.integers(0, 1000),
    lost=st.integers(0, 30),
    junk=st.binary(max_size=4),
)
def test_damage_is_reported_in_plain_words(found, path, content, at, lost, junk):
    start = len(content) * at // 1000
    result = found(write(path, content[:start] + junk + content[start + lost :]))
    assert not [problem for problem in result.problems if "not as expected" in problem.reason]


@quick
@given(
    turns=st.lists(st.text(min_size=1).map(lambda text: f"a{text}z"), min_size=1, max_size=4),
    indent=st.sampled_from([None, 0, 2]),
)
def test_text_arrives_as_typed(found, path, turns, indent):
    expected = [text.replace("\r\n", "\n").replace("\0", "") for text in turns]
    assert found(write(path, json.dumps([claude_chat("A", turns)], indent=indent))).texts() == expected

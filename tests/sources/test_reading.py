import json
import os
from pathlib import Path

import pytest

from exports import (
    as_bytes,
    chatgpt_chat,
    claude_chat,
    claude_code_lines,
    jsonl,
    write,
    write_claude_code_transcript,
    zipped,
)
from mindgraph.sources import archives, limits
from mindgraph.sources.findings import Bookmark, Progress
from mindgraph.sources.reading import read

WORDS = "Café 東京 😀\u2028end"
CHATS = [claude_chat(name, [name]) for name in ("One", "Two", "Three")]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize(
    "text",
    [
        json.dumps([chatgpt_chat("A", [WORDS])], indent=1, ensure_ascii=False),
        jsonl(claude_code_lines([WORDS])).decode(),
        WORDS,
    ],
    ids=["export", "transcript", "note"],
)
def test_any_unicode_encoding_and_line_ending(load, text, encoding):
    assert load(text.replace("\n", "\r\n").encode(encoding), "renamed.md").texts() == [WORDS]


def test_lines_may_end_with_a_carriage_return_alone(load):
    assert load(jsonl(claude_code_lines(["a", "b"])).replace(b"\n", b"\r")).texts() == ["a", "b"]


def test_a_zip_too_large_for_memory_is_read_within_its_zip(load, monkeypatch):
    monkeypatch.setattr(archives, "_IN_MEMORY_BYTES", 0)
    inner = zipped({"a.png": b"\x89PNG", "b.json": CHATS[:1], "c.json": CHATS[1:]})
    result = load(zipped({"inner.zip": inner}))
    assert (result.texts(), result.tallies) == (["One", "Two", "Three"], ["media files"])


def test_legacy_encodings(load):
    assert load("Grüße, “déjà”".encode("cp1252"), "a.md").texts() == ["Grüße, “déjà”"]
    assert "UTF-8" in load("Привет, мир".encode("cp1251"), "a.md").problems[0].reason


@pytest.mark.parametrize("escaped", [True, False])
def test_emoji_halves_are_joined_or_replaced(load, escaped):
    chats = [claude_chat("A", ["\ud83d\ude00 \ud83dx"])]
    assert load(json.dumps(chats, ensure_ascii=escaped)).texts() == ["😀 \ufffdx"]


def test_a_damaged_conversation_costs_only_itself(load):
    result = load(as_bytes(CHATS).replace(b'"name": "Two"', b'"name": "T"wo"'))
    assert result.texts() == ["One", "Three"]
    assert [(problem.reason, problem.fatal) for problem in result.problems] == [
        ("record 2 is not valid JSON", False)
    ]


def test_a_cut_export_keeps_its_start_and_is_reported_every_time(found, tmp_path):
    write(tmp_path / "conversations.json", as_bytes(CHATS)[:-40])
    result = found(tmp_path, tmp_path)
    assert result.texts() == ["One", "Two"]
    assert [problem.fatal for problem in result.problems] == [True, True]


def test_records_larger_than_a_chunk(load):
    texts = [f"{n} é😀" * 200_000 for n in range(3)]
    assert load([claude_chat(text[0], [text]) for text in texts]).texts() == texts


def test_problems_are_capped(load):
    result = load(jsonl([*claude_code_lines(["Hi"]), *["oops"] * 50]))
    assert len(result.problems) == limits.PROBLEMS_PER_FILE + 1 and result.texts() == ["Hi"]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ("", "empty"),
        ("[ ]", "empty list"),
        (b"\x1f\x8b\x08\0", "unpack"),
        ({"a": 1}, "known format"),
        (zipped({}), "known format"),
    ],
)
def test_a_named_file_of_no_known_format_says_why_every_time(found, tmp_path, content, reason):
    path = write(tmp_path / "file", content)
    assert [problem.fatal and reason in problem.reason for problem in found(path, path).problems] == [
        True,
        True,
    ]
    assert found(path, named=False).problems == []


def test_a_missing_path(found, tmp_path):
    assert "no such file" in found(tmp_path / "gone").problems[0].reason
    assert found(tmp_path / "gone", named=False).findings == []


def test_a_folder_passes_over_what_is_not_ours(found, tmp_path):
    write(tmp_path / "export/x", CHATS)
    for name in ("node_modules/a/README.md", ".git/b.md", "__MACOSX/c.md", "private/d.md", "e.md.crdownload"):
        write(tmp_path / name, "Not wanted.")
    write(tmp_path / "package.json", "{broken")
    write(tmp_path / "game.zip", zipped({"level": "1"})[:40])
    write(tmp_path / "download.zip", zipped({"conversations.json": CHATS})[:200])
    result = found(tmp_path, excluded=lambda path: path.name == "private")
    assert result.texts() == ["One", "Two", "Three"]
    assert [Path(problem.path).name for problem in result.problems] == ["download.zip"]
    assert result.tallies == ["files of no known format"] * 2


@pytest.mark.skipif(os.name == "nt", reason="needs links and pipes")
def test_loops_and_pipes_are_not_followed(found, tmp_path):
    write(tmp_path / "beside.md", "Outside.")
    root = write(tmp_path / "root/a.md", "Inside.").parent
    for name, target in {"self": root, "up": tmp_path, "loop": root / "loop"}.items():
        (root / name).symlink_to(target)
    os.mkfifo(root / "pipe.md")
    assert found(root).texts() == ["Inside."]
    assert found(root / "pipe.md").problems[0].fatal and found(root / "loop").problems[0].fatal


def test_archives_beyond_the_limits_are_refused(load):
    content = as_bytes(CHATS)
    for _ in range(limits.ZIP_DEPTH):
        content = zipped({"inner": content})
    assert len(load(content).messages) == 3
    assert "nested" in load(zipped({"inner": content})).problems[0].reason
    assert "times its size" in load(zipped({"conversations.json": b" " * 65 * limits.MB})).problems[0].reason


def test_records_beyond_the_limit_are_refused(load, monkeypatch):
    monkeypatch.setattr(limits, "RECORD_BYTES", limits.MB)
    long = "x" * 3 * limits.MB
    assert "limit" in load([claude_chat("A", [long])]).problems[0].reason
    result = load(jsonl(claude_code_lines(["Before", long, "After"])))
    assert result.texts() == ["Before", "After"] and "over 1 MB" in result.problems[0].reason


def test_progress_rises_to_the_total(found, tmp_path):
    write(tmp_path / "a", [claude_chat(str(n), ["x" * 100_000]) for n in range(20)])
    write(tmp_path / "b", zipped({"conversations.json": CHATS}))
    steps = found(tmp_path).of(Progress)
    done = [step.done for step in steps]
    assert done == sorted(done) and len(set(done)) > 3
    assert done[-1] == steps[0].total == sum(path.stat().st_size for path in tmp_path.iterdir())


def test_an_unchanged_file_is_not_opened(found, tmp_path):
    path = write(tmp_path / "a", CHATS)
    result, status = found(path), path.stat()
    write(path, as_bytes(CHATS).replace(b"One", b"Uno"))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert {type(finding) for finding in result.add(path)} == {Progress}


def test_a_grown_file_is_read_on_and_a_rewritten_one_again(found, tmp_path):
    result = found()
    for turns in (["a"], ["a", "b"], ["x", "y", "z"]):
        result.add(write_claude_code_transcript(tmp_path / "s.jsonl", turns, session=turns[0]))
    assert [[message.text for message in piece.messages] for piece in result.conversations] == [
        ["a"],
        ["b"],
        ["x", "y", "z"],
    ]


def test_a_cancelled_import_resumes_within_a_long_transcript(found, tmp_path):
    path = write_claude_code_transcript(tmp_path / "s.jsonl", [f"Turn {n}" for n in range(1500)])
    mark = next(finding for finding in read(path) if isinstance(finding, Bookmark))
    result = found()
    result.bookmarks[mark.path] = mark.state
    result.add(path)
    assert result.texts() == [f"Turn {n}" for n in range(1000, 1500)]
    assert "Turn" not in json.dumps(result.bookmarks)

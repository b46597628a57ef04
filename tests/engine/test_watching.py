from exports import (
    chatgpt_chat,
    claude_code_lines,
    jsonl,
    write,
    write_chatgpt_export,
    write_claude_code_transcript,
)
from product import eventually

TURNS = ["Why is the kiln cold?", "Check the fuse.", "The thermocouple was loose", "Good find."]


def texts(mind):
    return [message["text"] for message in mind.export("message")]


def test_a_growing_transcript_is_followed_through_a_half_line_and_a_restart(mind, tmp_path):
    root = tmp_path / "projects"
    mind.call("watch", path=root)
    assert mind.call("watched")["folders"][0]["state"] == "missing"
    whole = jsonl(claude_code_lines(TURNS))
    whole = whole if isinstance(whole, bytes) else whole.encode()
    path = root / "-home-ana-shop" / "session.jsonl"
    path.parent.mkdir(parents=True)

    path.write_bytes(whole[: whole.index(b"thermocouple")])
    eventually(lambda: texts(mind) == TURNS[:2])
    path.write_bytes(whole[: whole.index(b"Good find")])
    eventually(lambda: mind.recall("thermocouple"))
    mind.close()
    path.write_bytes(whole)
    mind.open()
    eventually(lambda: texts(mind) == TURNS)
    assert path.read_bytes() == whole


def test_downloads_gives_exports_but_not_stray_markdown(mind, tmp_path):
    downloads = tmp_path / "Downloads"
    downloads.mkdir()
    (downloads / "README.md").write_text("# Somebody's tool\n\nIt makes widgets.\n")
    mind.call("watch", path=downloads)
    write_chatgpt_export(tmp_path / "partial", [chatgpt_chat("Kiln", TURNS)])
    (tmp_path / "partial").rename(downloads / "export.zip")
    assert eventually(lambda: texts(mind)) == TURNS


def test_exclusions_and_the_pause_hold_things_back_until_lifted(mind, tmp_path):
    root = tmp_path / "projects"

    def transcript(name, cwd):
        write_claude_code_transcript(root / name / "s.jsonl", [f"About {name}"], session=name, cwd=cwd)

    mind.call("exclude", project="Secret")
    mind.call("exclude", path=root / "hidden")
    for name in ("secret", "hidden", "open"):
        transcript(name, f"/srv/{name}")
    mind.call("watch", path=root)
    eventually(lambda: mind.call("watched")["folders"][0]["read_at"])
    assert texts(mind) == ["About open"]
    assert mind.import_paths(root)["messages"] == 0

    mind.call("pause")
    transcript("later", "/srv/later")
    mind.call("exclude", project="Secret", excluded=False)
    mind.settle()
    assert texts(mind) == ["About open"]
    mind.call("pause", paused=False)
    eventually(lambda: sorted(texts(mind)) == ["About later", "About open", "About secret"])


def test_installed_tools_are_offered_with_a_count(mind, home):
    root = home / ".claude" / "projects"
    write_claude_code_transcript(root / "-srv-shop" / "s.jsonl", TURNS)
    (tool,) = mind.call("watched")["tools"]
    assert (tool["source"], tool["files"], tool["watched"]) == ("claude-code", 1, False)
    mind.call("watch", path=tool["path"])
    assert mind.call("watched")["tools"][0]["watched"]
    mind.call("unwatch", path=tool["path"])
    assert mind.call("watched")["folders"] == []


def test_an_excluded_file_does_not_come_in_through_a_watched_one(mind, tmp_path):
    for name, text in {
        "diary/june.md": "The kiln was a gift.",
        "shop/CLAUDE.md": "Run the linter first.\n@../diary/june.md\n",
    }.items():
        write(tmp_path / name, text)
    mind.call("exclude", path=tmp_path / "diary")
    mind.call("watch", path=tmp_path)
    assert eventually(lambda: texts(mind)) == ["Run the linter first."]

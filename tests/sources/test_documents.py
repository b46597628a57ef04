import os
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exports import write, write_claude_code_transcript
from mindgraph.sources.documents import passages, statements
from mindgraph.sources.redaction import redact

TOPIC = """---
name:
description: Deploys: never on "Fridays
metadata:
  type: feedback
---
Do not deploy on Fridays.

**Why:** An outage cost a weekend.
"""


def test_a_topic_file_is_one_memory_in_its_transcripts_project(found, tmp_path):
    project = tmp_path / "projects/-srv-my-shop"
    write_claude_code_transcript(project / "s.jsonl", ["Hi"], cwd="/srv/my.shop")
    result = found(write(project / "memory/deploys.md", TOPIC))
    assert [(m.text, m.kind) for m in result.messages if not m.distilled] == [
        ("Do not deploy on Fridays.", "preference")
    ]
    assert 'Deploys: never on "Fridays' in result.texts("note")
    assert result.conversations[0].project.folder == "/srv/my.shop"


def test_memory_finds_its_folder_after_the_transcripts_are_purged(found, tmp_path):
    work = tmp_path / "my.shop"
    work.mkdir()
    topic = write(tmp_path / "projects" / re.sub(r"[^A-Za-z0-9]", "-", str(work)) / "memory/a.md", TOPIC)
    assert os.path.samefile(found(topic).conversations[0].project.folder, work)  # noqa: PTH121


def test_the_index_yields_to_topic_files(found, tmp_path):
    write(tmp_path / "memory/deploys.md", TOPIC)
    index = "# Index\n- [Deploys](deploys.md) — not on Fridays\n"
    index += "- [Tests](gone.md) — use pytest\n- Staging is on port 81."
    result = found(write(tmp_path / "memory/MEMORY.md", index))
    assert result.texts("saved") == ["Tests: use pytest", "Staging is on port 81."]


def test_instructions_follow_markdown_includes(found, tmp_path):
    write(tmp_path / "key.pem", "Not for memory.")
    included = write(tmp_path / "docs/style.md", "Indent with two spaces.\n@../CLAUDE.md")
    path = write(tmp_path / "CLAUDE.md", "Run the linter first.\n@docs/style.md\n@key.pem\n")
    result = found(path)
    assert result.texts("saved") == ["Run the linter first.", "Indent with two spaces."]
    assert result.conversations[0].project.folder == str(tmp_path)
    write(included, "Indent with tabs.")
    result.add(path)
    assert result.conversations[-1].messages[-1].text == "Indent with tabs."
    assert found(path, excluded=lambda other: other.name == "style.md").texts() == ["Run the linter first."]


def test_the_persons_own_instructions_have_no_project(found, home):
    assert found(write(home / ".claude/CLAUDE.md", "Answer in German.")).conversations[0].project is None


def test_a_bullet_keeps_the_words_that_give_it_meaning():
    text = "## Don't\n- Push to main directly\n## Tools\n- pnpm\n\n"
    text += "Never commit:\n- build output\n\n```\n# make\n```"
    saved = [part.text for part in statements(text) if part.role == "saved"]
    assert saved == ["Don't: Push to main directly", "Tools: pnpm", "Never commit: build output"]


@pytest.mark.parametrize("name", ["CLAUDE.md", "diary.md"])
def test_editing_one_line_changes_one_message(load, name):
    before = load("- We bake at four.\n- We open at six.\n- We close at two.", name).conversations[0]
    after = load("- We close at two.\n- We open at seven.\n- We bake at four.", name).conversations[0]
    emptied = load("", name).conversations[0]
    assert len({m.id for m in before.messages} ^ {m.id for m in after.messages}) == 2
    assert before.id == after.id == emptied.id and emptied.complete_at and not emptied.messages


def test_a_dated_note_keeps_its_day(load):
    result = load("---\nproject: Bakery\n---\n# Plans\nWe chose rye\nover spelt.", "2024-05-06.md")
    (note,) = result.conversations
    assert (note.title, note.project.name, result.texts("note")) == (
        "Plans",
        "Bakery",
        ["We chose rye over spelt."],
    )
    assert str(note.messages[0].at.date()) == "2024-05-06"


def test_notes_can_be_left_out(load):
    result = load("A note.", "a.md", notes=False, named=False)
    assert (result.conversations, result.problems) == ([], [])


@pytest.mark.parametrize("wrap", ["{}", "```\n{}\n```", "- The key: {}"])
def test_a_private_key_is_never_split(wrap):
    key = "\n".join(["-----BEGIN RSA PRIVATE KEY-----", "Proc-Type: 4,ENCRYPTED", "", *["QUJD" * 16] * 60])
    for split in (statements, passages):
        texts = [redact(part.text) for part in split(wrap.format(f"{key}\n-----END RSA PRIVATE KEY-----"))]
        assert texts and not any("QUJD" in text for text in texts)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["", "- ", "  * ", "1. ", "> ", "\n", "```\n"]), st.sampled_from(["", ".", ":"])
        )
    )
)
def test_no_word_is_lost(lines):
    text = "\n".join(
        f"{start}word{index}x {'and on. ' * index}{end}" for index, (start, end) in enumerate(lines)
    )
    for split in (statements, passages):
        kept = " ".join(part.text for part in split(text))
        assert all(f"word{index}x" in kept for index in range(len(lines)))

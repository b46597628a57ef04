from exports import CLAUDE_ROOT, claude_chat, claude_project, write_claude_export, zipped


def test_blocks_win_over_top_level_text(load):
    chat = claude_chat("Blocks", ["a", "b", "c", "d"])
    first, second, third, fourth = chat["chat_messages"]
    first |= {
        "content": [{"type": "voice_note", "text": "Spoken"}],
        "attachments": [{"extracted_content": "x"}],
    }
    second |= {
        "text": "Hmm. Yes",
        "content": [{"type": "thinking", "text": "Hmm."}, {"type": "text", "text": "Yes"}],
    }
    third |= {"text": "Old style", "content": []}
    notice = "```\nThis block is not supported on your current device yet.\n```\n"
    fourth |= {
        "content": None,
        "text": f'<antThinking>x</antThinking>{notice}<antArtifact id="1">Poem</antArtifact>',
    }
    assert load([chat]).texts() == ["Spoken", "Yes", "Old style", "Poem"]


def test_follows_the_newest_or_the_named_branch(load):
    chat = claude_chat("Edits", ["First try", "One", "Second try", "Two"])
    chat["chat_messages"][2]["parent_message_uuid"] = CLAUDE_ROOT
    assert load([chat]).texts() == ["Second try", "Two"]
    chat["current_leaf_message_uuid"] = chat["chat_messages"][1]["uuid"]
    assert load(chat).texts() == ["First try", "One"]


def test_a_missing_parent_does_not_cut_the_chat(load):
    chat = claude_chat("Gap", ["a", "b", "c", "d"])
    del chat["chat_messages"][1]
    assert load([chat]).texts() == ["a", "c", "d"]


def test_blank_shells_are_counted(load):
    result = load([claude_chat("Blank", ["", ""])])
    assert (result.conversations, result.tallies, result.problems) == ([], ["empty conversations"], [])


def test_a_whole_export(found, tmp_path):
    projects = [claude_project("Shop", "Prices are in euros.", docs=["A leaflet."]), claude_project("Bare")]
    memory = "**Work context**\n\nAna runs a bakery in Graz."
    result = found(
        write_claude_export(tmp_path / "x.zip", [claude_chat("A", ["Hi"])], projects=projects, memory=memory)
    )
    assert result.texts("saved") == ["Prices are in euros.", "Ana runs a bakery in Graz."]
    assert [(m.text, m.distilled) for m in result.messages if m.role == "note"] == [("A leaflet.", True)]
    assert [c.project.name for c in result.conversations if c.project] == ["Shop", "Bare"]
    assert [bool(c.complete_at) for c in result.conversations] == [False, True, True, True]


def test_memories_of_the_newer_export(load):
    files = [{"path": "/profile.md", "content": "---\nname: profile\n---\n- Ana speaks German at home."}]
    result = load(
        zipped({"memories/1.json": {"project_memories": {"p1": "Ovens run hot."}, "memory_files": files}})
    )
    assert result.texts("saved") == ["Ovens run hot.", "Ana speaks German at home."]
    assert result.conversations[0].project.vendor_id == "p1"


def test_a_manifest_says_what_to_do(load):
    (problem,) = load({"data_files": [{"category": "conversations", "export_url": "x"}]}).problems
    assert problem.fatal and "download the zips" in problem.reason

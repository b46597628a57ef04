from datetime import UTC, datetime

from exports import START, chatgpt_append, chatgpt_chat, zipped


def test_takes_the_visible_branch_and_falls_back_on_the_newest_leaf(load):
    chat = chatgpt_chat("Trip", ["Where to?", "Porto."])
    fork = chat["current_node"]
    abandoned = chatgpt_append(chat, "user", "By bus", at="2026-03-02T10:00")
    chatgpt_append(chat, "system", "Mid-chat notice", parent=fork)
    chatgpt_append(chat, "user", "By train", at="2026-03-02T11:00")
    chatgpt_append(chat, "assistant", "Good.")
    assert load([{**chat, "current_node": abandoned}]).texts() == ["Where to?", "Porto.", "By bus"]
    for node in chat["mapping"].values():
        del node["children"]
    result = load({"conversations": [{**chat, "current_node": "missing"}]})
    assert result.texts() == ["Where to?", "Porto.", "By train", "Good."]
    assert result.messages[-1].at == result.messages[-2].at


def test_survives_a_cycle(load):
    chat = chatgpt_chat("Loop", ["One", "Two"])
    chat["mapping"]["root"]["parent"] = chat["current_node"]
    assert load(chat).texts() == ["One", "Two"]


def test_keeps_only_what_was_shown(load):
    chat = chatgpt_chat("Kinds", [])
    voice = [
        {"content_type": "audio_transcription", "text": "Spoken"},
        {"content_type": "image_asset_pointer"},
    ]
    chatgpt_append(chat, "user", {"content_type": "multimodal_text", "parts": [*voice, "Typed"]})
    chatgpt_append(chat, "assistant", {"content_type": "thoughts", "thoughts": [{"content": "Hmm"}]})
    chatgpt_append(chat, "assistant", "search(x)", recipient="browser")
    chatgpt_append(chat, "tool", "Results")
    chatgpt_append(chat, "user", "Hidden", metadata={"is_visually_hidden_from_conversation": True})
    marked = (
        'See \ue200entity\ue202["city","Porto",0]\ue201 \ue200cite\ue202turn0\ue201 now【1†source】.【注】'
    )
    chatgpt_append(chat, "assistant", marked)
    chatgpt_append(chat, "assistant", ':::writing{variant="email"}\nDear Bo\n:::')
    assert load([chat]).texts() == ["Spoken\nTyped", "See Porto now.【注】", "Dear Bo"]


def test_instructions_and_memories_are_saved_once_from_when_first_seen(load):
    saved = {"instructions": "Be brief.\nUse metric units.", "memories": ["Has a dog.", "Forget the cat."]}
    later = chatgpt_chat("Later", ["Hi"], at="2026-05-01", **saved)
    snapshot = "1. [2025-01-05]. Lives in Graz.\n\n2. [2026-03-02]. Has a dog."
    chatgpt_append(
        later, "assistant", {"content_type": "model_editable_context", "model_set_context": snapshot}
    )
    result = load([later, chatgpt_chat("Earlier", ["Hello"], **saved)])
    assert result.texts("user") == ["Hi", "Hello"]
    assert result.texts("saved") == ["Be brief.", "Use metric units.", "Lives in Graz.", "Has a dog."]
    times = {message.text: message.at for message in result.messages}
    assert (times["Be brief."], times["Lives in Graz."]) == (START, datetime(2025, 1, 5, tzinfo=UTC))


def test_projects_and_do_not_remember(load):
    chats = [chatgpt_chat("A", ["a"], project="Shop"), chatgpt_chat("B", ["b"], is_do_not_remember=True)]
    first, second = load([*chats, chatgpt_chat("C", [], gizmo_id="g-custom")]).conversations
    assert first.project.vendor_id.startswith("g-p-") and second.project is None
    assert [first.messages[0].distilled, second.messages[0].distilled] == [False, True]


def test_short_ids_are_scoped_by_their_conversation(load):
    node = {"message": {"id": "1", "author": {"role": "user"}, "content": {"parts": ["Hi"]}}}
    assert len(load([{"id": name, "mapping": {"1": node}} for name in "ab"]).messages) == 2


def test_shards_in_a_privacy_portal_download(load):
    export = {f"conversations-00{n}.json": [chatgpt_chat(f"Chat {n}", [f"Shard {n}"])] for n in range(2)}
    export |= {
        "user.json": {"email": "a@example.org"},
        "chat.html": "<html>",
        "file-9/upload.md": "Not mine.",
    }
    result = load(zipped({"User Online Activity/Conversations_1-chatgpt-0001.zip": zipped(export)}))
    assert (result.texts(), result.problems) == (["Shard 0", "Shard 1"], [])


def test_counts_empty_and_broken_conversations(load):
    result = load([chatgpt_chat("Empty", []), {"title": "No tree"}, None, chatgpt_chat("Fine", ["Hi"])])
    assert (result.texts(), result.tallies) == (["Hi"], ["empty conversations"])
    assert [problem.fatal for problem in result.problems] == [False, False]

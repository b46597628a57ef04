"""A tool may respell its roles or add one."""

import pytest

import exports
from mindgraph.model.conversations import Conversation
from mindgraph.sources.reading import read

SAID = [("User", "Hello."), ("critic", "Too short."), ("system", "Be brief."), ("assistant", "Hi.")]


def codex():
    said = (
        {"type": "message", "role": role, "content": [{"type": "text", "text": text}]} for role, text in SAID
    )
    opening = {"type": "session_meta", "payload": {"id": "one", "cwd": "/work", "cli_version": "1"}}
    lines = [opening, *({"type": "response_item", "payload": payload} for payload in said)]
    return exports.jsonl({"timestamp": "2026-03-02T09:00:00Z"} | line for line in lines)


def gemini_cli():
    types = {"system": "info", "assistant": "gemini"}
    messages = [{"id": text, "type": types.get(role, role), "content": text} for role, text in SAID]
    return {"sessionId": "one", "projectHash": "0", "messages": messages}


def cursor():
    return exports.jsonl(
        {"role": role, "message": {"content": [{"type": "text", "text": text}]}} for role, text in SAID
    )


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("chatgpt.json", [exports.chatgpt_chat("Roles", SAID)]),
        ("claude.json", [exports.claude_chat("Roles", SAID)]),
        ("rollout.jsonl", codex()),
        ("session.json", gemini_cli()),
        ("cursor.jsonl", cursor()),
    ],
    ids=["chatgpt", "claude", "codex", "gemini-cli", "cursor"],
)
def test_an_unknown_role_is_kept_but_not_as_typed(tmp_path, name, content):
    chats = [
        found for found in read(exports.write(tmp_path / name, content)) if isinstance(found, Conversation)
    ]
    assert [(message.role, message.text) for chat in chats for message in chat.messages] == [
        ("user", "Hello."),
        ("unknown", "Too short."),
        ("assistant", "Hi."),
    ]

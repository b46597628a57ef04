import json
import sqlite3
from contextlib import closing

import pytest

from exports import jsonl, stable_uuid, write, zipped
from mindgraph.model.conversations import Conversation

CHAT = stable_uuid("chat")


def put(database, key, value):
    database.execute("INSERT INTO cursorDiskKV VALUES (?, ?)", (key, json.dumps(value).encode()))


def put_chat(database, id_, texts, **fields):
    headers = [{"bubbleId": f"b{9 - index}"} for index in range(len(texts))]
    put(
        database,
        f"composerData:{id_}",
        {"createdAt": 1767344400000, "fullConversationHeadersOnly": headers, **fields},
    )
    for index, text in enumerate(texts):
        put(database, f"bubbleId:{id_}:b{9 - index}", {"type": 1 + index % 2, "text": text})


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a #1%" / "state.vscdb"


@pytest.fixture
def database(path):
    path.parent.mkdir()
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.execute("PRAGMA journal_mode = WAL")
        database.execute("CREATE TABLE cursorDiskKV (key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB)")
        yield database


def test_a_live_database_gives_only_the_chats_that_changed(found, database, path):
    put_chat(database, "one", ["a", "b"])
    put_chat(database, "two", ["c", "Half a rep"], status="generating")
    put_chat(database, "empty", [])
    put(database, "bubbleId:one:unlisted", {"type": 1, "text": "x"})
    put(database, "composerData:old", {"conversation": [{"type": 1, "rawText": "e"}]})
    database.execute("INSERT INTO cursorDiskKV VALUES ('composerData:null', NULL)")
    result = found(path)
    assert result.texts() == ["e", "a", "b", "x", "c"]
    put_chat(database, "two", ["c", "Half a reply"])
    new = [finding for finding in result.add(path) if isinstance(finding, Conversation)]
    assert [[message.text for message in chat.messages] for chat in new] == [["c", "Half a reply"]]
    assert result.problems == []


def test_a_closed_database_is_left_as_it_was_and_can_be_zipped(found, load, database, path):
    put_chat(database, "one", ["a", "b"])
    database.close()
    content = path.read_bytes()
    assert found(path).texts() == load(zipped({"state.vscdb": content})).texts() == ["a", "b"]
    assert (list(path.parent.iterdir()), path.read_bytes()) == ([path], content)


def test_an_older_workspace(found, database, path):
    database.execute("CREATE TABLE ItemTable (key TEXT, value BLOB)")
    chats = {"allComposers": [{"composerId": "c", "conversation": [{"type": 1, "text": "a"}]}]}
    database.execute("INSERT INTO ItemTable VALUES ('composer.composerData', ?)", (json.dumps(chats),))
    write(path.with_name("workspace.json"), {"folder": "file:///srv/my%20shop"})
    (chat,) = found(path).conversations
    assert (chat.messages[0].text, chat.project.folder) == ("a", "/srv/my shop")


def test_one_chat_in_every_store_is_kept_once(found, database, path, tmp_path):
    reply = "Like so:\n```\n---\n\n**User**\n```"
    put_chat(database, CHAT, ["How?", reply])
    lines = [
        {
            "role": "user",
            "message": {"content": [{"type": "text", "text": "<x>y</x><user_query>How?</user_query>"}]},
        },
        {"type": "turn_ended"},
        {"role": "assistant", "message": {"content": [{"type": "text", "text": f"{reply} [REDACTED]"}]}},
    ]
    copies = {
        f"{CHAT}.jsonl": jsonl(lines),
        f"{CHAT}.txt": f"user:\n<user_query>\nHow?\n</user_query>\n\n"
        f"assistant:\n[Thinking] Hm\n[Tool call] ls\n  path: .\n{reply}",
        "chat.md": "# How\n_Exported on 1/2/2026 at 9:00:00 AM GMT+1 from Cursor (2.0)_\n\n"
        f"---\n\n**User**\n\nHow?\n\n---\n\n**Cursor**\n\n{reply}\n",
    }
    for name, content in copies.items():
        copy = write(tmp_path / name, content)
        assert found(copy).texts() == found(path, copy).texts() == ["How?", reply]
    assert found(tmp_path / f"{CHAT}.jsonl").conversations[0].id == found(path).conversations[0].id

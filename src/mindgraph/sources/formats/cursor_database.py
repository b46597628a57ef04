"""Cursor's state.vscdb.

The file is live, can pass 20 GB and also holds login tokens. So it is opened read-only, only chat keys
are asked for, and no query stays open while findings are yielded: a held lock can crash Cursor.
"""

import json
import re
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime
from pathlib import Path
from urllib.parse import unquote

from mindgraph.model.conversations import Conversation, ProjectHint, Role
from mindgraph.sources import limits
from mindgraph.sources.cursor_turns import SOURCE, next_message
from mindgraph.sources.fields import Json, as_id, as_list, as_object, as_objects, as_role, as_text, as_time
from mindgraph.sources.files import (
    STILL_READING,
    Checkpoint,
    Findings,
    Format,
    SourceFile,
    UnreadableError,
    UnrecognisedError,
)
from mindgraph.sources.findings import Tally
from mindgraph.sources.text import LENIENT, tidy, title_from
from mindgraph.sources.tool_folders import small_json
from mindgraph.sources.walking import DATABASE_LOG

_ROLES = {"1": Role.USER, "user": Role.USER, "2": Role.ASSISTANT, "ai": Role.ASSISTANT}
_BUBBLE_FIELDS = (
    "type",
    "bubbleId",
    "text",
    "rawText",
    "createdAt",
    "timestamp",
    "isThought",
    "isSimulatedMsg",
)
# Older versions kept chats in each workspace's database: the key, and the field that lists them.
_WORKSPACE_KEYS = {
    "composer.composerData": "allComposers",
    "workbench.panel.aichat.view.aichat.chatdata": "tabs",
}
_ROWS_PER_QUERY = 50
_JOURNAL_MODE = slice(18, 20)  # in the file's header
_WRITE_AHEAD, _ROLLBACK = b"\2\2", b"\1\1"
_UNFIT = "the database is busy or damaged: close Cursor and try again"


def _read(file: SourceFile) -> Findings:
    is_cursors = b"cursorDiskKV" in file.magic or file.path.suffix == ".vscdb"
    if not file.on_disk and not is_cursors:
        raise UnrecognisedError
    try:
        with closing(_connect(file)) as database:
            database.text_factory = bytes
            tables = {name for (name,) in database.execute("SELECT name FROM sqlite_master").fetchall()}
            older = list(_workspace_chats(database)) if b"ItemTable" in tables else []
            if b"cursorDiskKV" not in tables and not older:
                raise UnrecognisedError
            is_cursors = True
            for chat in older:
                if bubbles := as_objects(chat.get("conversation") or chat.get("bubbles")):
                    yield _conversation(
                        file, as_id(chat.get("composerId") or chat.get("tabId")), chat, bubbles
                    )
            if b"cursorDiskKV" in tables:
                yield from _changed_chats(file, database)
    except sqlite3.Error:
        raise (UnreadableError(_UNFIT) if is_cursors else UnrecognisedError()) from None


def _connect(file: SourceFile) -> sqlite3.Connection:
    # Whichever thread drives the findings may use the connection, one at a time.
    if not file.on_disk:
        content = bytearray(file.whole(limits.PACKED_DATABASE_BYTES))
        content[_JOURNAL_MODE] = _ROLLBACK  # memory has no write-ahead log
        database = sqlite3.connect(":memory:", check_same_thread=False)
        database.deserialize(content)
        return database
    path = file.on_disk.resolve()
    log = Path(f"{path}{DATABASE_LOG}")
    file.depends_on(log)
    # With Cursor closed there is no log, and even a read-only connection would leave a new one behind.
    at_rest = file.magic[_JOURNAL_MODE] == _WRITE_AHEAD and not log.exists()
    address = f"{path.as_uri()}?{'immutable=1' if at_rest else 'mode=ro'}"
    return sqlite3.connect(address, uri=True, timeout=2, check_same_thread=False)


def _parse(value: object) -> Json | None:
    """None if damaged. A value may be text, a blob or null."""
    try:
        return (
            as_object(json.loads(value.decode("utf-8", LENIENT), strict=False))
            if isinstance(value, bytes) and value
            else {}
        )
    except (ValueError, RecursionError):
        return None


def _workspace_chats(database: sqlite3.Connection) -> Iterator[Json]:
    for key, field in _WORKSPACE_KEYS.items():
        for (value,) in database.execute("SELECT value FROM ItemTable WHERE key = ?", (key,)).fetchall():
            yield from as_objects(as_object(_parse(value)).get(field))


def _chat_ids(database: sqlite3.Connection) -> list[str]:
    """From the index alone. Some chats have bubbles and no record of their own."""
    ids: dict[str, None] = {}
    query = "SELECT min(key) FROM cursorDiskKV WHERE key > ? AND key < ?"
    for prefix in ("composerData", "bubbleId"):
        after = f"{prefix}:"
        while found := database.execute(query, (after, f"{prefix};")).fetchall()[0][0]:
            key = found.decode(errors="replace")
            chat = key.split(":")[1]
            ids[chat] = None
            following = max(key, f"{prefix}:{chat};") if prefix == "bubbleId" else key
            if following <= after:
                break
            after = following
    return list(ids)


def _changed_chats(file: SourceFile, database: sqlite3.Connection) -> Findings:
    before, stamps = file.context.get("chats", {}), {}
    for id_ in _chat_ids(database):
        bounds = (f"bubbleId:{id_}:", f"bubbleId:{id_};")
        rows = database.execute(
            "SELECT value FROM cursorDiskKV WHERE key = ?", (f"composerData:{id_}",)
        ).fetchall()
        value = rows[0][0] if rows and isinstance(rows[0][0], bytes) else b""
        # Cursor rewrites a bubble by replacing its row, which gives it a new rowid.
        query = "SELECT count(*), total(rowid) FROM cursorDiskKV WHERE key > ? AND key < ?"
        stamps[id_] = zlib.crc32(repr(database.execute(query, bounds).fetchall()).encode(), zlib.crc32(value))
        if before.get(id_) != stamps[id_]:
            chat = _parse(value)
            bubbles, damaged = _bubbles(database, *bounds)
            if chat is None or damaged:
                yield file.problem(f"chat {id_[:40]} has records that are not valid JSON")
            yield _conversation(file, id_, chat or {}, _in_order(chat or {}, bubbles))
            yield STILL_READING
    file.context["chats"] = stamps
    yield Checkpoint(0)


def _bubbles(database: sqlite3.Connection, start: str, end: str) -> tuple[dict[str, Json], bool]:
    """In the order written, and whether any was damaged."""
    found: list[tuple[int, str, Json]] = []
    damaged = False
    query = (
        "SELECT rowid, key, value FROM cursorDiskKV WHERE key > ? AND key < ? ORDER BY key LIMIT ? OFFSET ?"
    )
    while rows := database.execute(query, (start, end, _ROWS_PER_QUERY, len(found))).fetchall():
        for rowid, key, value in rows:
            bubble = _parse(value)
            damaged |= bubble is None
            fields = {name: as_object(bubble).get(name) for name in _BUBBLE_FIELDS}  # the rest can be large
            found.append((rowid, key.decode(errors="replace").removeprefix(start), fields))
    return {key: fields for _, key, fields in sorted(found, key=lambda row: row[0])}, damaged


def _time(bubble: Json) -> datetime | None:
    return as_time(bubble.get("createdAt")) or as_time(bubble.get("timestamp"))


def _in_order(chat: Json, bubbles: dict[str, Json]) -> list[Json]:
    headers = as_objects(chat.get("fullConversationHeadersOnly"))
    if not headers and (inline := as_objects(chat.get("conversation"))):
        return inline
    keys = {
        as_id(bubble["bubbleId"]): key for key, bubble in bubbles.items() if bubble["bubbleId"] is not None
    }
    listed = []
    for header in headers:
        name = as_id(header.get("bubbleId"))
        if bubble := bubbles.pop(name if name in bubbles else keys.get(name, ""), None):
            listed.append({**bubble, "type": bubble["type"] or header.get("type")})
    if not bubbles:
        return listed
    listed += bubbles.values()  # the list does not always name them all
    spoken = [bubble for bubble in listed if bubble["text"] or bubble["rawText"]]
    return sorted(spoken, key=lambda bubble: str(_time(bubble))) if all(map(_time, spoken)) else spoken


def _conversation(file: SourceFile, id_: str, chat: Json, bubbles: list[Json]) -> Conversation | Tally:
    at = (
        as_time(chat.get("createdAt"))
        or as_time(chat.get("lastUpdatedAt") or chat.get("lastSendTime"))
        or file.modified
    )
    is_subagent = bool(chat.get("subagentInfo")) or id_.startswith("task-")
    if bubbles and (chat.get("status") == "generating" or as_list(chat.get("generatingBubbleIds"))):
        bubbles = bubbles[:-1] if _ROLES.get(as_id(bubbles[-1].get("type"))) == Role.ASSISTANT else bubbles
    context: Json = {}
    messages = []
    for bubble in bubbles:
        at = _time(bubble) or at
        role = as_role(bubble.get("type"), _ROLES)
        if role and not bubble.get("isThought") and not bubble.get("isSimulatedMsg"):
            role = Role.AGENT if role == Role.USER and is_subagent else role
            text = as_text(bubble.get("text")) or as_text(bubble.get("rawText"))
            if message := next_message(context, id_, role, text, at):
                messages.append(message)
    if not messages:
        return Tally("empty conversations")
    title = tidy(as_text(chat.get("name") or chat.get("chatTitle"))) or title_from(messages[0].text)
    return Conversation(messages[0].conversation, SOURCE, title, _project(file, chat), messages)


def _project(file: SourceFile, chat: Json) -> ProjectHint | None:
    folder = as_text(as_object(as_object(chat.get("workspaceIdentifier")).get("uri")).get("fsPath"))
    if not folder and file.on_disk:
        address = as_text(small_json(file.on_disk.with_name("workspace.json")).get("folder"))
        if address.startswith("file://"):
            folder = re.sub(r"^/(?=[A-Za-z]:)", "", unquote(address.removeprefix("file://")))
    return ProjectHint(folder=folder) if folder else None


FORMAT = Format("cursor-database", lambda file: file.magic.startswith(b"SQLite format 3\0"), _read)

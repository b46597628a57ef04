"""Builders that write exports and transcripts as the tools do.

A turn is a string, or (role, text), or (role, text, time). Bare strings alternate, starting with the user.
Ids come from the title or session and the position, so a chat built again with more turns is the same chat.
"""

import io
import json
import uuid
import zipfile
from datetime import UTC, datetime, timedelta

START = datetime(2026, 3, 2, 9, 0, tzinfo=UTC)
CLAUDE_ROOT = "00000000-0000-4000-8000-000000000000"


def stable_uuid(*parts):
    return str(uuid.uuid5(uuid.NAMESPACE_URL, ascii(parts)))


def _moment(at):
    at = datetime.fromisoformat(at) if isinstance(at, str) else at
    return at if at.tzinfo else at.replace(tzinfo=UTC)


def _iso(at):
    return _moment(at).isoformat().replace("+00:00", "Z")


def _timed(turns, at):
    for index, turn in enumerate(turns):
        role, text, *when = (("user", "assistant")[index % 2], turn) if isinstance(turn, str) else turn
        yield index, role, text, _moment(when[0]) if when else _moment(at) + timedelta(minutes=index)


def chatgpt_append(chat, role, content, *, at=None, parent=None, **fields):
    """Add a node below `parent`, or the current one, and make it current. `content` may be plain text."""
    key = stable_uuid(chat["id"], len(chat["mapping"]))
    parent = parent or chat["current_node"]
    message = {
        "id": key,
        "author": {"role": role, "name": None, "metadata": {}},
        "create_time": at and _moment(at).timestamp(),
        "content": {"content_type": "text", "parts": [content]} if isinstance(content, str) else content,
        "status": "finished_successfully",
        "metadata": {},
        "recipient": "all",
        **fields,
    }
    chat["mapping"][key] = {"id": key, "message": message, "parent": parent, "children": []}
    chat["mapping"][parent]["children"].append(key)
    chat["current_node"] = key
    return key


def chatgpt_chat(title, turns, *, at=START, instructions=None, memories=(), project=None, **fields):
    """`memories` are saved during the chat. `project` is a name, which only yields an id."""
    chat = {
        "title": title,
        "create_time": _moment(at).timestamp(),
        "update_time": _moment(at).timestamp() + 60 * len(turns),
        "mapping": {"root": {"id": "root", "message": None, "parent": None, "children": []}},
        "current_node": "root",
        "conversation_id": stable_uuid("chatgpt", title),
        "gizmo_id": project and f"g-p-{uuid.UUID(stable_uuid(project)).hex}",
        "is_do_not_remember": False,
        "id": stable_uuid("chatgpt", title),
        **fields,
    }
    hidden = {"is_visually_hidden_from_conversation": True}
    chatgpt_append(chat, "system", "", metadata=hidden)
    if instructions:
        content = {
            "content_type": "user_editable_context",
            "user_instructions": f"Style:\n```{instructions}```",
        }
        metadata = {**hidden, "user_context_message_data": {"about_model_message": instructions}}
        chatgpt_append(chat, "user", content, metadata=metadata)
    for _, role, text, when in _timed(turns, at):
        chatgpt_append(chat, role, text, at=when)
    for memory in memories:
        chatgpt_append(chat, "assistant", memory, recipient="bio")
        chatgpt_append(chat, "tool", "Model set context updated.")
    return chat


def claude_chat(title, turns, *, at=START):
    messages = []
    for index, role, text, when in _timed(turns, at):
        messages.append(
            {
                "uuid": stable_uuid("claude", title, index),
                "text": text,
                "content": [{"type": "text", "text": text, "citations": []}],
                "sender": "human" if role == "user" else role,
                "created_at": _iso(when),
                "attachments": [],
                "files": [],
                "parent_message_uuid": messages[-1]["uuid"] if messages else CLAUDE_ROOT,
            }
        )
    return {
        "uuid": stable_uuid("claude", title),
        "name": title,
        "created_at": _iso(at),
        "chat_messages": messages,
    }


def claude_project(name, instructions="", *, docs=(), at=START):
    return {
        "uuid": stable_uuid("project", name),
        "name": name,
        "description": "",
        "prompt_template": instructions,
        "created_at": _iso(at),
        "updated_at": _iso(at),
        "docs": [{"filename": f"{index}.md", "content": text} for index, text in enumerate(docs)],
    }


def claude_code_lines(turns, *, session="session", cwd="/home/ana/shop", at=START, **fields):
    """With a tool call and its result before each reply. `fields` go on every line."""
    lines = [{"type": "file-history-snapshot", "messageId": stable_uuid(session), "snapshot": {}}]

    def add(role, content, when, **message):
        lines.append(
            {
                "parentUuid": lines[-1].get("uuid"),
                "isSidechain": False,
                "cwd": str(cwd),
                "sessionId": session,
                "entrypoint": "cli",
                "type": role,
                "message": {"role": role, "content": content, **message},
                "uuid": stable_uuid("claude-code", session, len(lines)),
                "timestamp": _iso(when),
                **fields,
            }
        )

    for index, role, text, when in _timed(turns, at):
        if role == "user":
            add(role, text, when)
        else:
            add(role, [{"type": "tool_use", "id": f"t{index}", "name": "Bash", "input": {}}], when)
            add("user", [{"type": "tool_result", "tool_use_id": f"t{index}", "content": "3 passed"}], when)
            add(role, [{"type": "text", "text": text}], when, id=f"msg_{index}")
    return lines


def as_bytes(content):
    if isinstance(content, bytes):
        return content
    text = content if isinstance(content, str) else json.dumps(content, ensure_ascii=False)
    return text.encode("utf-8", "surrogatepass")


def jsonl(lines):
    return b"".join(as_bytes(line) + b"\n" for line in lines)


def zipped(members):
    """`members` maps names to bytes, text or JSON values."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, as_bytes(member))
    return content.getvalue()


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(as_bytes(content))
    return path


def write_chatgpt_export(path, chats):
    """The whole zip if `path` ends in .zip, and conversations.json alone if not."""
    rest = {
        "user.json": {"email": "ana@example.org"},
        "chat.html": "<html></html>",
        "file-1.dat": b"\x89PNG\0",
    }
    return write(path, zipped({"conversations.json": chats, **rest}) if path.suffix == ".zip" else chats)


def write_claude_export(path, chats, *, projects=(), memory=None):
    """The whole zip if `path` ends in .zip, and conversations.json alone if not."""
    members = {"users.json": [{"email_address": "ana@example.org"}], "conversations.json": chats}
    if projects:
        members["projects.json"] = list(projects)
    if memory:
        members["memories.json"] = [{"conversations_memory": memory, "account_uuid": stable_uuid("ana")}]
    return write(path, zipped(members) if path.suffix == ".zip" else chats)


def write_claude_code_transcript(path, turns, **options):
    """The session is named after the file. Writing it again with more turns only adds to its end."""
    return write(path, jsonl(claude_code_lines(turns, **{"session": path.stem, **options})))

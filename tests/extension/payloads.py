"""Chats as each site's own API gives them, after the accounts of open-source exporters and clients."""

import uuid
from datetime import timedelta

from exports import START, chatgpt_chat, claude_chat, stable_uuid


def gemini_id(title):
    return uuid.UUID(stable_uuid("gemini", title)).hex[:16]


def gemini_chat(title, turns, *, at=START):
    rows = []
    for index in range(0, len(turns), 2):
        second = int((at + timedelta(minutes=index)).timestamp())
        drafts = [[f"rc_{index}", [text], *[None] * 6, [2]] for text in turns[index + 1 : index + 2]]
        names = [f"c_{gemini_id(title)}", f"r_{index}"]
        rows.append([names, None, [[turns[index]], 1], [drafts, None, None, f"rc_{index}"], [second, 5000]])
    return {"turns": rows[::-1], "cursor": None}


def chat_on(site, title, turns, *, at=START, is_finished=True):
    """Its id and its record."""
    if site == "chatgpt":
        record = chatgpt_chat(title, turns, at=at)
        if not is_finished:
            record["mapping"][record["current_node"]]["message"]["status"] = "in_progress"
        return record["id"], record
    if site == "claude":
        record = claude_chat(title, turns, at=at)
        last = record["chat_messages"][-1]
        last["stop_reason"] = "end_turn" if is_finished else None
        return record["uuid"], record | {"current_leaf_message_uuid": last["uuid"]}
    record = gemini_chat(title, turns, at=at)
    if not is_finished:
        record["turns"][0][3][0][0][8] = [1]
    return gemini_id(title), record

"""What an agent reads: short, dated, and framed so that it is never captured again."""

from collections.abc import Iterable
from typing import Any

from mindgraph.model.errors import InvalidInputError
from mindgraph.sources.text import INJECTED_TAG, defused

Json = dict[str, Any]

_ANSWER_BYTES = 7_500
_CHAT_CHARACTERS = 24_000  # shared among its messages; each can be shown whole
_EXCERPT = 480
_HANDOFF_PARTS = {"key_decisions": "Decided", "open_questions": "Open", "next_actions": "Next"}


def framed(lines: Iterable[str]) -> str:
    kept, budget = [], _ANSWER_BYTES
    for line in lines:
        data = defused(line).encode()
        kept.append(data[:budget].decode(errors="ignore"))
        budget -= len(data) + 1
        if budget <= 0:
            kept[-1] += " […cut: ask more narrowly, or show an id]"
            break
    return "\n".join([f"<{INJECTED_TAG}>", *kept, f"</{INJECTED_TAG}>"])


def recalled(reply: Json) -> str:
    notes = [f"Note: {warning}" for warning in reply.get("warnings", [])]
    if not reply["results"]:
        return "\n".join(["Nothing found.", *notes])
    lines = [memory_line(hit) if hit["type"] == "memory" else _message_line(hit) for hit in reply["results"]]
    return framed(notes + lines)


def briefed(reply: Json) -> str:
    """Its budget counts characters, of which some take several bytes."""
    text: str = reply["text"]
    return text if len(text.encode()) <= _ANSWER_BYTES else framed(text.strip().split("\n")[1:-1])


def remembered(record: Json) -> str:
    lines = [("Stored: " if record["mentions"] == 1 else "Known already: ") + memory_line(record)]
    lines += [f"Replaced: {memory_line(old)}" for old in record["replaced"]]
    return framed(lines)


def handed_off(record: Json) -> str:
    lines = [f"Stored: {_handoff_line(record)}"]
    lines += [f"Replaced: {_handoff_line(old)}" for old in record["replaced"]]
    return framed(lines)


def entered(record: Json) -> str:
    lines = [f"Stored: {_entry_line(record)}", f"Times this pattern has been seen: {record['seen']}"]
    if record["directive"]:
        lines.append(f"Directive: {_directive_line(record['directive'])}")
    return framed(lines)


def forgotten(record: Json) -> str:
    done = {"handoff": "Closed", "directive": "Retired"}.get(record["type"], "Forgot")
    return f"{done} [{record['id']}]. The user can take this back with `mindgraph undo`."


def shown(record: Json, page: int = 1) -> str:
    if record["type"] == "handoff":
        lines = [_handoff_line(record, None)]
        lines += [f"{label}: {item}" for field, label in _HANDOFF_PARTS.items() for item in record[field]]
        lines += [f"Operator: {record['operator_state']}"] if record["operator_state"] else []
    elif record["type"] == "entry":
        lines = [_entry_line(record, None)]
    elif record["type"] == "directive":
        lines = [_directive_line(record, None)]
        lines += [f"Entry: {_entry_line(entry)}" for entry in record["cited"][-10:]]
    elif record["type"] == "memory":
        lines = [memory_line(record, None)]
        lines += [
            f"History: {memory_line(other)}" for other in record["history"] if other["id"] != record["id"]
        ]
        if record["ending"] != "forgotten":
            lines += [f"Source: {_message_line(message)}" for message in record["source_messages"][-3:]]
        lines += [
            f"Link ({link['kind']}): {memory_line(link['memory'])}"
            for link in record["links"][:10]
            if link["kind"] != "supersedes" and not link["memory"]["valid_to"]
        ]
    elif record["type"] == "message":
        lines = [f"Memory: {memory_line(memory)}" for memory in record["memories"]]
        lines += [f"In conversation [{record['conversation']}]:", _message_line(record, None)]
    else:
        facts = _facts(record["source"], record["project"])
        lines = [f"[{record['id']}] {record['title'] or 'Untitled'} ({facts})"]
        room = max(_CHAT_CHARACTERS // max(len(record["messages"]), 1), _EXCERPT)
        lines += [_message_line(message, room) for message in record["messages"]]
    return _page(lines, page)


def _page(lines: list[str], number: int) -> str:
    """Pages break between lines, unless one line is longer than half a page."""
    rest, pages, room = defused("\n".join(lines)).encode(), [], _ANSWER_BYTES - 100
    while len(rest) > room:
        page = rest[: rest.rfind(b"\n", room // 2, room) + 1 or room].decode(errors="ignore")
        pages.append(page.removesuffix("\n"))
        rest = rest[len(page.encode()) :]
    pages.append(rest.decode())
    if not 1 <= number <= len(pages):
        raise InvalidInputError(f"page: give one from 1 to {len(pages)}")
    more = (
        [f"[Page {number} of {len(pages)}: show page {number + 1} for more]"] if number < len(pages) else []
    )
    return framed([pages[number - 1], *more])


def memory_line(record: Json, longest: int | None = _EXCERPT) -> str:
    if record["ending"] == "forgotten":
        return f"[{record['id']}] (forgotten)"
    dates = record["valid_from"][:10] + (f" until {record['valid_to'][:10]}" if record["valid_to"] else "")
    facts = _facts(record["kind"], record["project"], dates, record["source"], record["speaker"])
    line = f"[{record['id']}] {_excerpt(record['text'], longest)} ({facts})"
    if record["superseded_by"]:
        line += f" later replaced by [{record['superseded_by']}]"
    if others := record.get("disputed_with"):
        line += f" DISPUTED, may conflict with [{'], ['.join(others)}]"
    return line


def _message_line(record: Json, longest: int | None = _EXCERPT) -> str:
    if record.get("forgotten"):
        return f"[{record['id']}] (forgotten)"
    text = record["text"]
    if longest and len(text) > longest and (passage := record.get("passage")):
        text, longest = ("…" if passage[0] else "") + text[passage[0] :], passage[1] - passage[0] + 1
    who = record.get("speaker") or record["role"]
    title = record.get("title") and f"chat “{_excerpt(record['title'], 60)}”"
    facts = _facts(record.get("project"), record["at"][:10], record.get("source"), title)
    line = f"[{record['id']}] {who}: {_excerpt(text, longest)} ({facts})"
    if record.get("outdated"):
        now = "; ".join(
            f"[{new['id']}] {_excerpt(new['text'], 160)}" for new in record.get("replaced_by", [])
        )
        line += f" OUTDATED, now: {now}" if now else " OUTDATED"
    return line


def _handoff_line(record: Json, longest: int | None = _EXCERPT) -> str:
    state = f"replaced by [{record['replaced_by']}]" if record["replaced_by"] else record["state"]
    facts = _facts("handoff", record["project"], record["at"][:10], state)
    return f"[{record['id']}] {_excerpt(record['active_work'], longest)} ({facts})"


def _entry_line(record: Json, longest: int | None = _EXCERPT) -> str:
    if record["ended_at"]:
        return f"[{record['id']}] (withdrawn)"
    result = f"the user's correction in [{record['message']}]" if record["message"] else record["result"]
    facts = _facts(result, record["pattern"], record["project"], record["at"][:10])
    return f"[{record['id']}] {_excerpt(record['lesson'], longest)} ({facts})"


def _directive_line(record: Json, longest: int | None = _EXCERPT) -> str:
    facts = _facts(record["project"], f"a rule since {record['since'][:10]}")
    line = f"[{record['id']}] {_excerpt(record['text'], longest)} ({facts})"
    if record["retired_at"]:
        return f"{line} RETIRED"
    return f"{line} SUPERSEDED by [{record['superseded_by']}]" if record["superseded_by"] else line


def _facts(*facts: str | None) -> str:
    return ", ".join(" ".join(fact.split()) for fact in facts if fact)


def _excerpt(text: str, longest: int | None) -> str:
    if longest is None:
        return text
    line = " ".join(text.split())
    return line if len(line) <= longest else line[:longest].rstrip() + "…"

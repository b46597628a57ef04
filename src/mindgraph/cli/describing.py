"""Records as lines for a person to read."""

from collections.abc import Iterator

from mindgraph.cli.root import Json
from mindgraph.cli.terminal import counted, one_line
from mindgraph.model.ids import SHORT_ID_LENGTH

_INDENT = " " * (SHORT_ID_LENGTH + 2)

KEEPERS = {
    "keyring": "in the system keyring",
    "passphrase": "wrapped with a passphrase",
    "file": "in a private file",
}


def short(record_id: str) -> str:
    """Ids that came from an imported file need not differ in their first characters."""
    is_hash = len(record_id) == 16 and all(character in "0123456789abcdef" for character in record_id)
    return record_id[:SHORT_ID_LENGTH] if is_hash else record_id


def entry(record_id: str, text: str, *facts: str | None) -> Iterator[str]:
    yield f"{short(record_id):{SHORT_ID_LENGTH}}  {text}"
    yield _INDENT + " · ".join(one_line(fact) for fact in facts if fact)


def memory(record: Json) -> Iterator[str]:
    start, end = record["valid_from"][:10], record["valid_to"]
    dates = f"{start} to {end[:10]}, {record['ending']}" if end else f"since {start}"
    yield from entry(
        record["id"],
        one_line(record["text"]),
        record["kind"],
        record["project"],
        dates,
        record["source"],
        record["speaker"],
        f"said {record['mentions']} times" if record["mentions"] > 1 else None,
        "pinned" if record["pinned"] else None,
        "archived" if record["archived"] else None,
        "disputed: see `mindgraph review`" if record.get("disputed_with") else None,
    )


def message(record: Json) -> Iterator[str]:
    start, end = record.get("passage") or (0, None)
    text = ("…" if start else "") + one_line(record["text"][start:end], 400)
    who = record.get("speaker") or record["role"]
    yield from entry(
        record["id"], text, who, record["project"], record["at"][:10], record["source"], record["title"]
    )
    if record.get("outdated"):
        now = "; ".join(one_line(new["text"]) for new in record.get("replaced_by", []))
        yield _INDENT + (f"outdated, now: {now}" if now else "outdated")


def amounts(counts: Json) -> str:
    return (
        f"{counted(counts['conversations'], 'conversation')}, {counted(counts['messages'], 'message')} "
        f"and {counted(counts['memories'], 'memory', 'memories')}"
    )


def whole(record: Json) -> Iterator[str]:
    if record["type"] == "memory":
        yield from _whole_memory(record)
        return
    yield " · ".join(filter(None, (record["title"] or "Untitled", record["source"], record["project"])))
    if record["type"] == "message":
        yield f"Conversation {short(record['conversation'])}"
    for turn in record.get("messages", [record]):
        mark = "  (outdated)" if turn.get("outdated") else ""
        who = turn.get("speaker") or turn["role"]
        yield f"\n{who}  {turn['at']}  {short(turn['id'])}{mark}\n{turn['text']}"
    if record["memories"]:
        yield "\nMemories"
        for drawn in record["memories"]:
            yield from memory(drawn)


def _whole_memory(record: Json) -> Iterator[str]:
    yield f"{short(record['id'])}  {record['text']}"
    yield list(memory(record))[1]
    if len(record["history"]) > 1:
        yield "\nHistory"
        for version in record["history"]:
            yield from memory(version)
    if record["source_messages"]:
        yield "\nSources"
        for source in record["source_messages"]:
            yield from message(source)
    if links := [link for link in record["links"] if link["kind"] != "supersedes"]:
        yield "\nLinks"
        for link in links:
            yield f"{short(link['memory']['id'])}  {link['kind']}: {one_line(link['memory']['text'])}"
